"""Reading many files into rows. It runs off the UI thread."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import prod
from pathlib import Path

from digitpad import InputError, Prediction
from digitpad.bitmap.bits import pack
from digitpad.prediction import Verdict
from digitpad.progress import Progress
from digitpad.store.corrections import Corrections, Edits, PageKey, content_hash
from digitpad_app.window.model.engine import Answer, Setup, drawing_from, shown_digit

ERROR = "error"
TEXT = "text"
"""The name of the edit that replaces a whole page's answer."""


@dataclass(frozen=True, slots=True)
class Row:
    """Small, since there may be 100,000: the neighbours are found again when one is opened."""

    file: str
    page: int | None
    name: str
    content: str
    """What its corrections are tied to."""
    correction: str
    """As it was on the disk when the file was read."""
    answer: str = ""
    verdict: str = ERROR
    confidence: float | None = None
    packed: bytes = b""
    error: str = ""

    @property
    def key(self) -> PageKey:
        return PageKey(self.content, self.page_index)

    @property
    def doubtful(self) -> bool:
        return self.verdict != Verdict.SURE

    @property
    def page_index(self) -> int:
        return (self.page or 1) - 1


def read_page(setup: Setup, file: str, page_index: int) -> Answer:
    """Just as the pad would read it."""
    from digitpad.ink.sources import load_page

    return setup.read(drawing_from(load_page(file, page_index)), one_digit=False)


def read_rows(
    setup: Setup, paths: list[Path], progress: Progress, warn: Callable[[str], object]
) -> Iterator[Row]:
    from digitpad.recognition.batch import predict_files
    from digitpad.recognition.files import find_images

    files = []
    for file in find_images(paths):
        files.append(file)
        progress(0, 0)
    places = {file: place for place, file in enumerate(files)}
    folder = f"{paths[0]}{os.sep}" if len(paths) == 1 else f"{paths[0].parent}{os.sep}"
    look_up = lru_cache(1)(partial(_look_up, Corrections(), warn))  # once for all of a file's pages
    for result in predict_files(setup.recognizer(), files):
        name = result.file.removeprefix(folder) + (f", page {result.page}" if result.page else "")
        content, edits = look_up(result.file)
        correction = str(edits.get((result.page or 1) - 1, {}).get(TEXT, ""))
        row = Row(result.file, result.page, name, content, correction)
        answered = result.then(partial(_answered, row, setup=setup))
        yield answered.answer or replace(row, error=str(answered.error))
        progress(places[result.file] + 1, len(files))


def _look_up(
    store: Corrections, warn: Callable[[str], object], file: str
) -> tuple[str, dict[int, Edits]]:
    """What identifies the file, and its saved edits. One without content has only its name."""
    content = Path(file).absolute().as_uri()
    with suppress(InputError, OSError):
        if Path(file).stat().st_size:
            content = content_hash(file)
    try:
        return content, store.of_file(content)
    except InputError as error:
        warn(str(error))
        return content, {}


def _answered(row: Row, prediction: Prediction, setup: Setup) -> Row:
    text, verdict, confidence = shown_digit(prediction), prediction.verdict, prediction.confidence
    if prediction.several:
        number = read_page(setup, row.file, row.page_index)
        if len(number.symbols) > 1:
            text = number.text
            verdict = Verdict.UNSURE if number.doubts else Verdict.SURE
            confidence = prod(s.prediction.confidence for s in number.symbols if s.prediction)
    packed = pack(prediction.bitmap).tobytes()
    known = None if verdict is Verdict.BLANK else confidence
    return replace(row, answer=text, verdict=str(verdict), confidence=known, packed=packed)
