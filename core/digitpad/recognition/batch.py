"""Many files at once, as a stream: memory stays flat and one bad file stops no other."""

import time
from collections.abc import Iterable, Iterator

from digitpad.errors import InputError
from digitpad.finder.writing import Writing, find_one, find_writing
from digitpad.ink.strokes import Box
from digitpad.numbers.reading import Reading
from digitpad.prediction import Prediction
from digitpad.recognition.files import Result, load_pages
from digitpad.recognition.recognizer import Recognizer

_FILES_AT_ONCE = 512
_SECONDS_AT_ONCE = 0.3


def predict_files(recognizer: Recognizer, files: Iterable[str]) -> Iterator[Result[Prediction]]:
    """One result a page, in order."""
    pages = load_pages(files, find_one)
    while batch := list(_next_batch(pages)):
        yield from _predict_batch(recognizer, batch)


def read_files(
    recognizer: Recognizer,
    files: Iterable[str],
    region: Box | None = None,
    expect: str | None = None,
) -> Iterator[Result[Reading]]:
    """One result a page, in order. `Recognizer.read` explains the options."""
    recognizer.read(Writing((1, 1), ()), region, expect)  # bad options are no file's fault
    # From its `Writing`, so that no reading keeps its page's pixels.
    return load_pages(files, lambda page: recognizer.read(find_writing(page), region, expect))


def _next_batch(pages: Iterator[Result[Writing]]) -> Iterator[Result[Writing]]:
    """Searching many at once is faster, but the user should not wait for a batch to fill."""
    deadline = time.monotonic() + _SECONDS_AT_ONCE
    for count, page in enumerate(pages, 1):
        yield page
        if count >= _FILES_AT_ONCE or time.monotonic() > deadline:
            return


def _predict_batch(
    recognizer: Recognizer, batch: list[Result[Writing]]
) -> list[Result[Prediction]]:
    try:
        answers = iter(recognizer.predict_many(p.answer for p in batch if p.answer is not None))
    except InputError:
        raise  # about the settings or the exemplars, so no file would fare better
    except Exception:
        return [page.then(recognizer.predict) for page in batch]  # to find the one at fault
    return [page.then(lambda _: next(answers)) for page in batch]
