"""Step 2: ink becomes the 32x32 bitmap, which is all that the engine knows."""
