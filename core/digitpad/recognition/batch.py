"""Many files at once, as a stream: memory stays flat and one bad file stops no other."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from digitpad.arrays import Ink
from digitpad.datasets.formats.image_files import holds_image
from digitpad.datasets.listing import file_member, walk
from digitpad.errors import InputError
from digitpad.ink.sources import page_inks
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.prediction import Prediction
from digitpad.recognition.recognizer import Recognizer

T = TypeVar("T")

_FILES_AT_ONCE = 512
_SECONDS_AT_ONCE = 0.3
# A PDF is not read, but passing over a scanner's output in silence would mislead.
_ALWAYS_LISTED = (*IMAGE_SUFFIXES, ".pdf")


@dataclass(frozen=True)
class Result(Generic[T]):
    """What became of one page: either `answer` or `error` is set."""

    file: str
    page: int | None = None
    """From 1, and only in a file of several pages."""
    answer: T | None = None
    error: str | None = None
    """One line that names the file and the cause."""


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


def predict_files(recognizer: Recognizer, files: Iterable[str]) -> Iterator[Result[Prediction]]:
    """One result a page, in order."""
    return _answer_in_batches(files, recognizer.predict_inks)


def map_pages(files: Iterable[str], work: Callable[[Ink], T]) -> Iterator[Result[T]]:
    """One result a page, in order, from any work on its ink, such as reading a whole number."""
    for file in files:
        yield from _answer_in_batches([file], lambda inks: list(map(work, inks)))


def _answer_in_batches(
    files: Iterable[str], answer: Callable[[Iterator[Ink]], Sequence[T]]
) -> Iterator[Result[T]]:
    waiting = iter(files)
    while True:
        results: list[Result[T]] = []
        answers = iter(answer(_next_inks(waiting, results)))
        if not results:
            return
        for result in results:
            yield result if result.error else replace(result, answer=next(answers))


def _next_inks(files: Iterator[str], results: list[Result[T]]) -> Iterator[Ink]:
    """Yield the inks of the next few files, and note in `results` where each one came from."""
    deadline = time.monotonic() + _SECONDS_AT_ONCE
    for file in files:
        first = len(results)
        try:
            for ink in _inks(file):
                results.append(Result(file))
                yield ink
        except InputError as error:
            named = str(error) if str(error).startswith(file) else f"{file}: {error}"
            results.append(Result(file, error=named))
        if len(results) - first > 1:
            results[first:] = [replace(one, page=n) for n, one in enumerate(results[first:], 1)]
        if len(results) >= _FILES_AT_ONCE or time.monotonic() > deadline:
            return


def _inks(file: str) -> Iterator[Ink]:
    if not file:
        raise InputError("a file's name is empty")
    if _is_folder(file) and os.access(file, os.R_OK):
        raise InputError(f"{file}: the folder holds no images")
    return page_inks(file)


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
