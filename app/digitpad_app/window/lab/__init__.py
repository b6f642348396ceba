"""The Evaluate, Map and Playground tabs."""
