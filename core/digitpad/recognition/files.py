"""The image files that a user names, and the ink of their pages."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from digitpad.arrays import Ink
from digitpad.datasets.formats.image_files import holds_image
from digitpad.datasets.listing import file_member, walk
from digitpad.errors import InputError
from digitpad.ink.sources import page_inks
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.jit import CORES

# A PDF is not read, but passing over a scanner's output in silence would mislead.
_ALWAYS_LISTED = (*IMAGE_SUFFIXES, ".pdf")
_READ_AHEAD = min(CORES, 4)  # each may hold a whole decoded photo
_BYTES_WORTH_A_THREAD = 40_000  # a smaller picture's time goes in Python, which threads only slow

Opened = tuple[str, Iterator[Ink]]
"""A file and its pages, which raise `InputError` if they cannot be read."""


def find_images(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """Files as they are given, and the images in folders and their subfolders.

    A folder that cannot be listed, or has no image, is given itself and so gets an error later.
    """
    for given in paths:
        path, found = os.fspath(given), False
        if _is_folder(path):
            refused: list[OSError] = []
            for name in filter(_is_image, walk(path, refused.append)):
                found = True
                yield name
            yield from (error.filename for error in refused if error.filename != path)
        if not found:
            yield path


def open_files(files: Iterable[str]) -> Iterator[Opened]:
    """In order. The first pages of the next few large files are read meanwhile, on other cores."""
    ahead: deque[Opened] = deque()
    with ThreadPoolExecutor(_READ_AHEAD, thread_name_prefix="digitpad-files") as threads:
        for file in files:
            pages = _inks(file)
            if _is_large(file):
                ahead.append((file, _after(threads.submit(_begin, pages), pages)))
                if len(ahead) > _READ_AHEAD:
                    yield ahead.popleft()
            else:
                while ahead:
                    yield ahead.popleft()
                yield file, pages
        yield from ahead


def _begin(pages: Iterator[Ink]) -> list[Ink | InputError]:
    """Asking for a second page closes a file of one, and so frees its decoded pixels."""
    begun: list[Ink | InputError] = []
    try:
        begun.extend(islice(pages, 2))
    except InputError as error:
        begun.append(error)
    return begun


def _after(begun: Future[list[Ink | InputError]], rest: Iterator[Ink]) -> Iterator[Ink]:
    for page in begun.result():
        if isinstance(page, InputError):
            raise page
        yield page
    yield from rest


def _is_large(file: str) -> bool:
    try:
        return Path(file).stat().st_size > _BYTES_WORTH_A_THREAD
    except (OSError, ValueError):
        return False


def _inks(file: str) -> Iterator[Ink]:
    if not file:
        raise InputError("a file's name is empty")
    if _is_folder(file) and os.access(file, os.R_OK):
        raise InputError(f"{file}: the folder holds no images")
    yield from page_inks(file)


def _is_folder(name: str) -> bool:
    # Path.is_dir raises for some bad names, and takes an empty one for the current folder.
    return os.path.isdir(name)  # noqa: PTH112


def _is_image(name: str) -> bool:
    path = Path(name)
    try:
        if not path.is_file():
            return name.lower().endswith(_ALWAYS_LISTED) and not path.exists()
        return name.lower().endswith(_ALWAYS_LISTED) or holds_image(file_member(path, path.name))
    except OSError:
        return True
