"""Classifiers on points in a plane, where every decision can be drawn."""
