"""Build and try the downloads. These tools need only the standard library, uv and micromamba."""
