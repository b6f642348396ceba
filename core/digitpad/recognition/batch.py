"""Many files at once, as a stream: memory stays flat and one bad file stops no other."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from digitpad.arrays import Ink
from digitpad.errors import InputError
from digitpad.ink.extract import extract_ink
from digitpad.prediction import Prediction
from digitpad.recognition.files import Result, load_pages
from digitpad.recognition.recognizer import Recognizer

__all__ = ["Result", "map_pages", "predict_files"]

T = TypeVar("T")

_FILES_AT_ONCE = 512
_SECONDS_AT_ONCE = 0.3


def predict_files(recognizer: Recognizer, files: Iterable[str]) -> Iterator[Result[Prediction]]:
    """One result a page, in order."""
    pages = load_pages(files, extract_ink)
    while batch := list(_next_batch(pages)):
        yield from _predict_batch(recognizer, batch)


def map_pages(files: Iterable[str], work: Callable[[Ink], T]) -> Iterator[Result[T]]:
    """One result a page, in order, from any work on its ink, such as reading a whole number."""
    return (page.then(work) for page in load_pages(files, extract_ink))


def _next_batch(pages: Iterator[Result[Ink]]) -> Iterator[Result[Ink]]:
    """Searching many at once is faster, but the user should not wait for a batch to fill."""
    deadline = time.monotonic() + _SECONDS_AT_ONCE
    for count, page in enumerate(pages, 1):
        yield page
        if count >= _FILES_AT_ONCE or time.monotonic() > deadline:
            return


def _predict_batch(recognizer: Recognizer, batch: list[Result[Ink]]) -> list[Result[Prediction]]:
    try:
        answers = iter(recognizer.predict_inks(p.answer for p in batch if p.answer is not None))
    except InputError:
        raise  # about the settings or the exemplars, so no file would fare better
    except Exception:
        return [page.then(recognizer.predict_ink) for page in batch]  # to find the one at fault
    return [page.then(lambda _: next(answers)) for page in batch]
