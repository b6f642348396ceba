"""Step 1: a segmentation network finds each mark on a picture, and gives it its own ink."""
