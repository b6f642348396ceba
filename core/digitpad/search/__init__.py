"""Step 4: the k nearest vectors, and their vote."""
