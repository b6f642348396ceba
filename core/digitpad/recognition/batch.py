"""Many files at once, as a stream: memory stays flat and one bad file stops no other."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from digitpad.arrays import Ink
from digitpad.errors import InputError
from digitpad.prediction import Prediction
from digitpad.recognition.files import Opened, open_files
from digitpad.recognition.recognizer import Recognizer

T = TypeVar("T")

_FILES_AT_ONCE = 512
_SECONDS_AT_ONCE = 0.3


@dataclass(frozen=True)
class Result(Generic[T]):
    """What became of one page: either `answer` or `error` is set."""

    file: str
    page: int | None = None
    """From 1, and only in a file of several pages."""
    answer: T | None = None
    error: str | None = None
    """One line that names the file and the cause."""


def predict_files(recognizer: Recognizer, files: Iterable[str]) -> Iterator[Result[Prediction]]:
    """One result a page, in order."""
    opened = open_files(files)
    while True:
        results: list[Result[Prediction]] = []
        answers = iter(recognizer.predict_inks(_next_inks(opened, results)))
        if not results:
            return
        for result in results:
            yield result if result.error else replace(result, answer=next(answers))


def map_pages(files: Iterable[str], work: Callable[[Ink], T]) -> Iterator[Result[T]]:
    """One result a page, in order, from any work on its ink, such as reading a whole number."""
    for file, pages in open_files(files):
        results: list[Result[T]] = []
        for ink in _next_inks(iter([(file, pages)]), results):
            try:
                results[-1] = Result(file, answer=work(ink))
            except InputError as error:
                results[-1] = Result(file, error=_naming(file, error))
        yield from results


def _next_inks(opened: Iterator[Opened], results: list[Result[T]]) -> Iterator[Ink]:
    """Yield the inks of the next few files, and note in `results` where each one came from."""
    deadline = time.monotonic() + _SECONDS_AT_ONCE
    for file, pages in opened:
        first = len(results)
        try:
            for ink in pages:
                results.append(Result(file))
                yield ink
        except InputError as error:
            results.append(Result(file, error=_naming(file, error)))
        if len(results) - first > 1:
            results[first:] = [replace(one, page=n) for n, one in enumerate(results[first:], 1)]
        if len(results) >= _FILES_AT_ONCE or time.monotonic() > deadline:
            return


def _naming(file: str, error: InputError) -> str:
    return str(error) if str(error).startswith(file) else f"{file}: {error}"
