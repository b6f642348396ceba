@echo off
rem Open the pad, or run any digitpad command: scripts\run predict photo.jpg
call "%~dp0setup.cmd"
if errorlevel 1 exit /b 1
"%~dp0..\.venv\Scripts\python.exe" -P -m digitpad_app %*
exit /b %errorlevel%
