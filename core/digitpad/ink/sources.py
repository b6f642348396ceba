"""What a user can hand over, and the pages of a file."""

import io
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PIL import Image

from digitpad.arrays import Array
from digitpad.errors import InputError, system_cause
from digitpad.ink.decode import Pages
from digitpad.ink.strokes import Drawing

type FilePath = str | os.PathLike[str]
type Source = FilePath | Image.Image | Array | Drawing


def to_pixels(source: FilePath | Image.Image | Array) -> Image.Image | Array:
    """A file's first page, or the pixels that were given."""
    return load_page(source, 0) if isinstance(source, str | os.PathLike) else source


def load_page(path: FilePath, page: int) -> Image.Image:
    """One page, counted from 0."""
    with open_pages(path) as pages:
        return pages.load(page)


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
