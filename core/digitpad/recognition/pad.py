"""Reading the pad, which holds a number or one symbol, and is read again as the pen moves."""

from dataclasses import dataclass, field, replace
from itertools import accumulate

from digitpad.arrays import Ink
from digitpad.bitmap.normalise import normalise
from digitpad.datasets.named import NothingTaught
from digitpad.finder.drawn import find_again, whole
from digitpad.finder.segment import Segment
from digitpad.finder.writing import Writing, find_writing
from digitpad.ink.raster import box_on_pad, rasterise, rasterise_again
from digitpad.ink.strokes import PAD_SIZE, Drawing
from digitpad.numbers.marks import whole_box
from digitpad.numbers.page import read_page
from digitpad.numbers.reading import Mark
from digitpad.numbers.votes import Predict
from digitpad.prediction import Prediction, Verdict
from digitpad.recognition.recognizer import Recognizer


@dataclass(frozen=True, eq=False)
class PadReading:
    """By default, that of the empty pad. A mark's box is in pad units."""

    drawing: Drawing = field(default_factory=Drawing)
    text: str = ""
    marks: tuple[Mark, ...] = ()
    ink: Ink = field(default_factory=lambda: rasterise(Drawing()))
    segments: tuple[Segment, ...] = ()
    predict: Predict | None = None
    """It remembers the answers for `segments`. None if the ink was not parted into marks."""


def read_pad(
    recognizer: Recognizer,
    drawing: Drawing,
    as_one: bool = False,
    earlier: PadReading | None = None,
) -> PadReading:
    """Read the number on the pad or, if it holds no digit, all of its ink as one symbol.

    Parameters
    ----------
    as_one : take all of the ink as one symbol, however many marks it seems to hold
    earlier : this recognizer's result a moment ago; only what the pen has changed is read again
    """
    ink = rasterise_again(drawing, earlier.drawing, earlier.ink) if earlier else None
    if ink is None:
        ink, earlier = rasterise(drawing), None
    if as_one or recognizer.has_no_numbers():
        return PadReading(drawing, *_as_one_symbol(recognizer, drawing, ink), ink)
    predict = (earlier and earlier.predict) or recognizer.predictor()
    if earlier:
        segments = find_again(ink, earlier.ink, earlier.segments)
        writing = Writing((ink.shape[1], ink.shape[0]), tuple(segments), ink=ink)
    else:
        writing = find_writing(drawing)
    reading = read_page(writing, predict)
    text, marks = reading.text, tuple(_on_pad(drawing, mark) for mark in reading.marks)
    if not any(mark.prediction for mark in marks):
        text, marks = _as_one_symbol(recognizer, drawing, ink)
    return PadReading(drawing, text, marks, ink, writing.segments, predict)


def _as_one_symbol(
    recognizer: Recognizer, drawing: Drawing, ink: Ink
) -> tuple[str, tuple[Mark, ...]]:
    if not (bitmap := normalise(ink)).any():
        return "", ()
    try:
        (prediction,) = recognizer.predict_bitmaps(bitmap[None])
    except NothingTaught:
        prediction = Prediction("", Verdict.NOT_A_DIGIT, 0, bitmap)
    box = whole_box(whole(ink).box, (ink.shape[1], ink.shape[0]))
    mark = Mark(prediction.text, box, 0, ink, prediction, prediction.verdict is not Verdict.SURE)
    return mark.text, (_on_pad(drawing, mark),)


def _on_pad(drawing: Drawing, mark: Mark) -> Mark:
    return replace(mark, box=whole_box(box_on_pad(drawing, mark.box), PAD_SIZE))


def is_stacked(marks: tuple[Mark, ...]) -> bool:
    """Whether the marks leave no gap from left to right, as the parts of = or i."""
    spans = sorted(mark.box[::2] for mark in marks)
    reaches = accumulate((right for _, right in spans), max)
    return all(left < reach for (left, _), reach in zip(spans[1:], reaches, strict=False))
