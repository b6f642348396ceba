"""Whatever a user can hand over becomes ink."""

import io
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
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


def page_ink(path: FilePath, page: int) -> Ink:
    """The ink of one page, counted from 0."""
    with open_pages(path) as pages:
        return extract_ink(pages.load(page))


def page_count(path: FilePath) -> int:
    with open_pages(path) as pages:
        return len(pages)


@contextmanager
def open_pages(path: FilePath) -> Iterator[Pages]:
    """A file's pages, to load one at a time. Only a PDF or a TIFF has more than one."""
    name = os.fspath(path)
    if "\0" in name:
        raise InputError(f"{name}: cannot be read: no such file or directory")
    try:
        with (
            Path(name).open("rb") as file,
            closing(Pages(file if file.seekable() else io.BytesIO(file.read()), name)) as pages,
        ):
            yield pages
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {system_cause(error)}") from error
