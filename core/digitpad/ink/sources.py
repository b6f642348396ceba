"""Whatever a user can hand over becomes ink."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, takewhile
from pathlib import Path

from PIL import Image

from digitpad.arrays import Array, Ink
from digitpad.errors import InputError, system_cause
from digitpad.ink.decode import Pages
from digitpad.ink.extract import extract_ink
from digitpad.ink.raster import rasterise
from digitpad.ink.strokes import Drawing

FilePath = str | os.PathLike[str]
Source = FilePath | Image.Image | Array | Drawing


def to_ink(source: Source) -> Ink:
    """The ink of a drawing, an image, an array of pixels or a file's first page."""
    if isinstance(source, Drawing):
        return rasterise(source)
    if isinstance(source, str | os.PathLike):
        return page_ink(source, 0)
    return extract_ink(source)


def page_inks(path: FilePath) -> Iterator[Ink]:
    """The ink of each page in turn. Only a TIFF has more than one."""
    with _opened(path) as pages:
        for page in takewhile(pages.has, count()):
            yield extract_ink(pages.load(page))


def page_ink(path: FilePath, page: int) -> Ink:
    """The ink of one page, counted from 0."""
    with _opened(path) as pages:
        return extract_ink(pages.load(page))


def page_count(path: FilePath) -> int:
    with _opened(path) as pages:
        return next(page for page in count() if not pages.has(page))


@contextmanager
def _opened(path: FilePath) -> Iterator[Pages]:
    name = os.fspath(path)
    try:
        with Path(name).open("rb") as file:
            yield Pages(file if file.seekable() else io.BytesIO(file.read()), name)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {system_cause(error)}") from error
