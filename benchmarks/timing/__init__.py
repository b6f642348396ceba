"""The subjects of `speed.py`, and what they share."""
