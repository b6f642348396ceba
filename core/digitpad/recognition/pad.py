"""Reading the pad, which holds a number or one symbol, and is read again as the pen moves."""

from dataclasses import replace
from itertools import accumulate

from digitpad.bitmap.normalise import normalise
from digitpad.datasets.named import NothingTaught
from digitpad.finder.drawn import whole
from digitpad.finder.writing import Writing, find_writing
from digitpad.ink.raster import box_on_pad, rasterise
from digitpad.ink.strokes import PAD_SIZE, Drawing
from digitpad.numbers.marks import whole_box
from digitpad.numbers.reading import Mark
from digitpad.prediction import Prediction, Verdict
from digitpad.recognition.recognizer import Recognizer


def read_pad(
    recognizer: Recognizer, drawing: Drawing, as_one: bool = False, earlier: Writing | None = None
) -> tuple[str, tuple[Mark, ...], Writing | None]:
    """The text, its marks with their boxes in pad units, and the finder's result if it was asked.

    Parameters
    ----------
    as_one : take all of the ink as one symbol, however many marks it seems to hold
    earlier : the finder's result a moment ago, so that only what the pen has changed is read again
    """
    writing = None
    if not (as_one or recognizer.has_no_numbers()):
        reading = recognizer.read(writing := find_writing(drawing, earlier=earlier))
        if any(mark.prediction for mark in reading.marks):
            return reading.text, tuple(_on_pad(drawing, mark) for mark in reading.marks), writing
    bitmap = normalise(ink := rasterise(drawing))
    if not bitmap.any():
        return "", (), writing
    try:
        (prediction,) = recognizer.predict_bitmaps(bitmap[None])
    except NothingTaught:
        prediction = Prediction("", Verdict.NOT_A_DIGIT, 0, bitmap)
    box, unsure = whole_box(whole(ink).box, ink.shape[::-1]), prediction.verdict is not Verdict.SURE
    mark = Mark(prediction.text, box, 0, ink, prediction, unsure)
    return mark.text, (_on_pad(drawing, mark),), writing


def _on_pad(drawing: Drawing, mark: Mark) -> Mark:
    return replace(mark, box=whole_box(box_on_pad(drawing, mark.box), PAD_SIZE))


def is_stacked(marks: tuple[Mark, ...]) -> bool:
    """Whether the marks leave no gap from left to right, as the parts of = or i."""
    spans = sorted(mark.box[::2] for mark in marks)
    reaches = accumulate((right for _, right in spans), max)
    return all(left < reach for (left, _), reach in zip(spans[1:], reaches, strict=False))
