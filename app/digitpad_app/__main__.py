from digitpad_app.cli import main

main()
