"""Marks become numbers, lines and tables, each with its confidence."""
