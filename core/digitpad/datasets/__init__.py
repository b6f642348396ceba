"""Labelled sets of images, in the formats that people have."""
