"""Descriptions of figures. The window, a notebook and an exported file all draw the same one."""
