"""Whole numbers, read one mark at a time."""
