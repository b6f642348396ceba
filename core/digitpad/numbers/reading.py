"""Read whole numbers: lines of digits, minus signs and decimal separators."""

from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, pairwise

import numpy as np

from digitpad.arrays import INK_EDGE, Ink
from digitpad.errors import InputError
from digitpad.ink.blobs import bounds
from digitpad.numbers.classifier import Classifier
from digitpad.numbers.lattice import read_line
from digitpad.numbers.layout import find_lines
from digitpad.numbers.pieces import Box, Page
from digitpad.numbers.plausibility import OTHER, text_of
from digitpad.prediction import Prediction, Verdict

MAX_BLOBS = 5000
MAX_BLOBS_IN_LINE = 1000

_SPECK = 0.3
"""In pen widths. The lightest tap of a tablet's pen is wider."""
_SPACE = 1.5
"""In digit heights."""


@dataclass(frozen=True)
class Mark:
    text: str
    """A digit's label, `-`, `.`, `,`, or `?` for anything else."""
    box: Box
    """Left, top, right and bottom in the ink's pixels."""
    line: int
    ink: Ink = field(repr=False, compare=False)
    """Its own ink, cropped."""
    prediction: Prediction | None
    """None for a mark too small to be a digit."""
    unsure: bool


@dataclass(frozen=True)
class Reading:
    text: str
    marks: tuple[Mark, ...]


def read_ink(ink: Ink, recognizer: Classifier) -> Reading:
    """Find and read every mark, line by line from the top, and each line from the left."""
    inked = ink >= INK_EDGE
    if not inked.any():
        return Reading("", ())
    left, top, right, bottom = box = bounds(inked)
    left, top = max(left - 1, 0), max(top - 1, 0)
    page = Page.of(ink[top : bottom + 1, left : right + 1])
    members = np.flatnonzero(page.blobs.extents >= _SPECK * page.pen)
    if len(members) > MAX_BLOBS:
        raise InputError(f"the picture is past the limit of {MAX_BLOBS:,} separate marks")
    whole = cache(lambda: recognizer.predict_ink(ink))
    if len(members) == 1 and page.ink.shape[1] <= len(page.ink) and whole().verdict is Verdict.SURE:
        # One clear digit, the usual case, needs no search for lines or cuts.
        text = text_of(whole())
        return Reading(text, (Mark(text, box, 0, page.ink, whole(), unsure=False),))
    text_lines = find_lines(page.blobs, members)
    if any(len(line.members) > MAX_BLOBS_IN_LINE for line in text_lines):
        raise InputError(f"a line is past the limit of {MAX_BLOBS_IN_LINE:,} separate marks")
    found = [
        (number, guess, disputed)
        for number, line in enumerate(text_lines)
        for guess, disputed in read_line(page, line, recognizer)
    ]
    marks = []
    for number, guess, disputed in found:
        # A lone mark gets the very answer that `predict` gives.
        prediction = guess.prediction if len(found) > 1 else whole()
        text = text_of(prediction) if prediction and guess.prediction else guess.text
        doubtful = text == OTHER or bool(prediction and prediction.verdict is not Verdict.SURE)
        x, y, x_end, y_end = guess.piece.box
        box = (left + x, top + y, left + x_end, top + y_end)
        marks.append(Mark(text, box, number, guess.piece.ink, prediction, disputed or doubtful))
    lines = (list(line) for _, line in groupby(marks, key=lambda mark: mark.line))
    return Reading("\n".join(map(_spaced, lines)), tuple(marks))


def _spaced(line: list[Mark]) -> str:
    """Numbers that stand far apart are parted by a space; uneven spacing within one is not."""
    gaps = [right.box[0] - left.box[2] for left, right in pairwise(line)]
    height = max(mark.box[3] - mark.box[1] for mark in line)
    text = line[0].text
    for gap, mark in zip(gaps, line[1:], strict=True):
        text += " " * (gap > _SPACE * height) + mark.text
    return text
