"""The Draw tab: the pad, and what the engine makes of it."""
