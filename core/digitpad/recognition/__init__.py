"""The steps put together: an image in, an answer and its neighbours out."""
