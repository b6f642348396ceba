"""What is going on, and the work behind it. No widgets: start at `session`."""
