"""One module a file format. `digitpad.datasets.readers` lists them."""
