"""Rebuilds `digitpad_assets` from public packages: `python -m recipe`, run in `assets/`."""
