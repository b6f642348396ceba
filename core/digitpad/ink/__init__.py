"""Step 1: strokes and images become ink."""
