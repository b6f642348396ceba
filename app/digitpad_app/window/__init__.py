"""The window. `state.Session` holds what is going on; the widgets show it."""
