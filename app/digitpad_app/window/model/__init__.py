"""The window's state and its background work. No widgets: start at `session`."""
