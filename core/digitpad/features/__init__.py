"""Step 3: a metric turns a bitmap into a vector."""
