"""What image files are called. A light import: the window needs it before Pillow loads."""

IMAGE_SUFFIXES = frozenset(
    f".{suffix}"
    for suffixes in (
        "png jpg jpeg jpe jfif bmp dib gif tif tiff webp heic heif hif avif",
        "pbm pgm ppm pnm pdf",
    )
    for suffix in suffixes.split()
)
"""For picking images out of a folder. A file's format is judged by its content alone."""
