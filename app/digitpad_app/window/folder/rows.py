"""Reading many files into rows. It runs off the UI thread."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path

from digitpad.bitmap.bits import pack
from digitpad.errors import InputError
from digitpad.ink.raster import drawing_of
from digitpad.prediction import Prediction, Verdict
from digitpad.progress import Progress
from digitpad_app.window.model.engine import Answer, Setup, shown_digit

ERROR = "error"


@dataclass(frozen=True, slots=True)
class Row:
    """Small, since there may be 100,000: the neighbours are found again when one is opened."""

    file: str
    page: int | None
    name: str
    answer: str = ""
    verdict: str = ERROR
    confidence: float | None = None
    packed: bytes = b""
    error: str = ""

    @property
    def key(self) -> tuple[str, int | None]:
        return self.file, self.page

    @property
    def doubtful(self) -> bool:
        return self.verdict != Verdict.SURE

    @property
    def page_index(self) -> int:
        return (self.page or 1) - 1


def read_page(setup: Setup, file: str, page_index: int) -> Answer:
    """Just as the pad would read it."""
    from digitpad.ink.sources import page_ink

    return setup.read(drawing_of(page_ink(file, page_index)), one_digit=False)


def read_rows(setup: Setup, paths: list[Path], progress: Progress) -> Iterator[Row]:
    from digitpad.recognition.batch import predict_files
    from digitpad.recognition.files import find_images

    files = []
    for file in find_images(paths):
        files.append(file)
        progress(0, 0)
    places = {file: place for place, file in enumerate(files)}
    folder = f"{paths[0]}{os.sep}" if len(paths) == 1 else f"{paths[0].parent}{os.sep}"
    for result in predict_files(setup.recognizer(), files):
        name = result.file.removeprefix(folder) + (f", page {result.page}" if result.page else "")
        row = Row(result.file, result.page, name, error=result.error or "")
        try:
            yield _answered(row, result.answer, setup) if result.answer else row
        except InputError as error:
            yield replace(row, error=str(error))
        progress(places[result.file] + 1, len(files))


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
