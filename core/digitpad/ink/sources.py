"""Whatever a user can hand over becomes ink."""

import os
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from PIL import Image

from digitpad.arrays import Array, Ink
from digitpad.errors import InputError
from digitpad.ink.decode import decode_pages
from digitpad.ink.extract import extract_ink
from digitpad.ink.strokes import Drawing, rasterise

Source = str | os.PathLike[str] | Image.Image | Array | Drawing


def to_ink(source: Source) -> Ink:
    """The ink of a drawing, an image, an array of pixels or a file's first page."""
    if isinstance(source, Drawing):
        return rasterise(source)
    if isinstance(source, str | os.PathLike):
        with closing(page_inks(source)) as pages:
            return next(pages)
    return extract_ink(source)


def page_inks(path: str | os.PathLike[str]) -> Generator[Ink]:
    """The ink of each page in turn. Only a TIFF has more than one."""
    name = os.fspath(path)
    try:
        with Path(name).open("rb") as file:
            for page in decode_pages(file, name):
                yield extract_ink(page)
    except OSError as error:
        raise InputError(
            f"{name}: cannot be read: {(error.strerror or str(error)).lower()}"
        ) from error
