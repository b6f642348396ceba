"""The window's calls into the core, which run on worker threads.

The recognizer is imported inside them, so that the pad takes ink 0.4 s before numba has loaded.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from digitpad import Dataset, Prediction
from digitpad.arrays import Ink
from digitpad.datasets.named import BUILTIN, NothingTaught, taught_samples
from digitpad.ink.raster import box_on_pad, ink_box, rasterise
from digitpad.ink.strokes import PAD_SIZE, Box, Drawing, Stroke, union
from digitpad.prediction import Verdict
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import open_exemplars, per_label
from digitpad.recognition.settings import Settings
from digitpad.store.samples import Store
from digitpad_app.window.model.labels import DIGITS

if TYPE_CHECKING:
    from digitpad import Recognizer

_CLICK_REACH = 6.0  # pad units
_WARM_UP = Drawing(
    tuple(Stroke(((x, 120, 1), (x + 160, 120, 1), (x + 50, 360, 1))) for x in (100, 360))
)


def shown_digit(prediction: Prediction) -> str:
    return "?" if prediction.verdict is Verdict.NOT_A_DIGIT else prediction.digit or ""


@dataclass(frozen=True, eq=False)
class Symbol:
    """One mark of what is written on the pad."""

    text: str
    box: Box
    ink: Ink
    prediction: Prediction | None
    """None for a sign or a separator."""
    unsure: bool = False


@dataclass(frozen=True, eq=False)
class Answer:
    drawing: Drawing
    setup: "Setup"
    text: str = ""
    symbols: tuple[Symbol, ...] = ()
    store_problem: str | None = None
    provisional: bool = False
    """Made by `Setup.read_incrementally`; a full reading follows when the pen rests."""

    @property
    def doubts(self) -> int:
        return sum(symbol.unsure or symbol.text == "?" for symbol in self.symbols)

    @property
    def first_choice(self) -> int:
        """The digit to select unasked: the last one written, or the first of an image."""
        return self.digits[-1 if self.drawing.strokes else 0] if self.digits else 0

    @property
    def digits(self) -> list[int]:
        """The positions of the symbols that have neighbours."""
        return [position for position, symbol in enumerate(self.symbols) if symbol.prediction]


@dataclass(frozen=True, eq=False)
class Setup:
    """What decides an answer at one moment. A job keeps its own, whatever changes meanwhile."""

    settings: Settings
    train: str | Dataset
    """`BUILTIN`, a data set, or "taught:NAME" for the collection alone."""
    store: Store
    per_label: int | None = None
    """How many of each label's exemplars are used; None for all."""

    @property
    def taught_alone(self) -> bool:
        return isinstance(self.train, str) and self.train != BUILTIN

    @property
    def uses_taught(self) -> bool:
        return self.taught_alone or self.settings.taught

    def recognizer(self) -> "Recognizer":
        from digitpad import Recognizer

        if self.per_label is None or self.taught_alone:
            return Recognizer.of(self.settings, self.train, self.store)
        few = self.exemplars()
        settings = replace(self.settings, k=min(self.settings.k, len(few)))
        return Recognizer.of(settings, few, self.store)

    def shared_recognizer(self) -> "Recognizer":
        return _latest_recognizer(self)

    def exemplars(self, progress: Progress = silent) -> Dataset:
        """Those that the user has not taught, of which there may be none."""
        if self.taught_alone:
            return taught_samples(self.store).take(slice(0))
        exemplars = open_exemplars(self.train, progress)
        return per_label(exemplars, self.per_label) if self.per_label else exemplars

    def read(self, drawing: Drawing, one_digit: bool) -> Answer:
        """Clicks are ignored, unless they are decimal points or help a symbol to match (an i)."""
        answer = self._read_all(drawing, one_digit)
        if one_digit:
            return answer
        if drawing.strokes and len(answer.symbols) > 1:  # a point counts once a digit follows it
            answer = replace(answer, text=answer.text.rstrip("."))
        points = [symbol.box for symbol in answer.symbols if symbol.text in (".", ",")]
        strokes = tuple(
            stroke
            for stroke in drawing.strokes
            if not _is_click(stroke) or any(_overlap(stroke.box(), box) for box in points)
        )
        if strokes == drawing.strokes or all(each.erases or _is_click(each) for each in strokes):
            return answer
        clean = self._read_all(replace(drawing, strokes=strokes), one_digit)
        return answer if _distance(answer) < _distance(clean) else replace(clean, drawing=drawing)

    def _read_all(self, drawing: Drawing, one_digit: bool) -> Answer:
        """Reading an empty pad gets everything ready for the first stroke."""
        from digitpad.numbers.reading import read_ink

        recognizer = _latest_recognizer(self)
        if self._has_no_numbers():
            return self._read_symbol(drawing)
        if drawing.is_empty:
            read_ink(rasterise(_WARM_UP), recognizer)
            return Answer(drawing, self, store_problem=recognizer.store_problem)
        ink = rasterise(drawing)
        reading = None if one_digit else read_ink(ink, recognizer)
        if reading and len(reading.marks) > 1:
            symbols = tuple(
                Symbol(m.text, box_on_pad(drawing, m.box), m.ink, m.prediction, m.unsure)
                for m in reading.marks
            )
            return Answer(drawing, self, reading.text, symbols, recognizer.store_problem)
        known = reading.marks[0].prediction if reading and reading.marks else None
        alone = _symbol(known or recognizer.predict_ink(ink), ink_box(drawing, ink), ink)
        text = "".join(symbol.text for symbol in alone)
        return Answer(drawing, self, text, alone, recognizer.store_problem)

    def _has_no_numbers(self) -> bool:
        """A collection of one's own reads the pad as one symbol, until it holds every digit."""
        try:
            own = self.taught_alone and _latest_recognizer(self).personal_index().base
        except NothingTaught:
            return True
        return bool(own and not set(DIGITS) <= set(own.knn.classes_))

    def _read_symbol(self, drawing: Drawing) -> Answer:
        from digitpad.bitmap.normalise import normalise

        ink = rasterise(_WARM_UP if drawing.is_empty else drawing)
        bitmap = normalise(ink)
        try:
            (prediction,) = _latest_recognizer(self).predict_bitmaps(bitmap[None])
        except NothingTaught:
            prediction = Prediction("" if bitmap.any() else None, Verdict.NOT_A_DIGIT, 0, bitmap)
        symbols = () if drawing.is_empty else _symbol(prediction, ink_box(drawing, ink), ink)
        return Answer(drawing, self, "".join(symbol.text for symbol in symbols), symbols)

    def read_incrementally(self, drawing: Drawing, earlier: Answer, one_digit: bool) -> Answer:
        """Keep up with the pen: read only the mark that it is adding to.

        A full reading weighs many ways to cut the ink up, and half a digit invites the most.
        `earlier` is an answer for this drawing before some of its newest ink.
        """
        if not drawing.strokes or "\n" in earlier.text:
            return self.read(drawing, one_digit)
        if self._has_no_numbers():
            return replace(self._read_symbol(drawing), provisional=True)
        recognizer = _latest_recognizer(self)
        done = earlier.drawing.strokes
        fresh = [s for n, s in enumerate(drawing.strokes) if n >= len(done) or s is not done[n]]
        fresh = [stroke for stroke in fresh or drawing.strokes[-1:] if not _is_click(stroke)]
        kept, boxes = _group_strokes(earlier.symbols, fresh, one_digit)
        whole, written = rasterise(drawing), list(kept)
        for box in boxes:
            left, right = (max(round(x * whole.shape[1] / PAD_SIZE[0]), 0) for x in box[::2])
            ink = whole[:, left : right + 1] if len(kept) + len(boxes) > 1 else whole
            written += _symbol(recognizer.predict_ink(ink), box, ink) if ink.size else ()
        symbols = tuple(sorted(written, key=lambda symbol: symbol.box[0]))
        text = "".join(symbol.text for symbol in symbols)
        return Answer(drawing, self, text, symbols, recognizer.store_problem, provisional=True)


def _is_click(stroke: Stroke) -> bool:
    left, top, right, bottom = stroke.box()
    return not stroke.erases and max(right - left, bottom - top) < stroke.width + _CLICK_REACH


def _overlap(one: Box, other: Box) -> bool:
    return all(one[axis] < other[axis + 2] and other[axis] < one[axis + 2] for axis in (0, 1))


def _distance(answer: Answer) -> float:
    """From a lone symbol to its nearest exemplar; infinite for any other answer."""
    prediction = answer.symbols[0].prediction if len(answer.symbols) == 1 else None
    return prediction.neighbours[0].distance if prediction and prediction.neighbours else math.inf


def _symbol(prediction: Prediction, box: Box, ink: Ink) -> tuple[Symbol, ...]:
    """None for a blank."""
    unsure = prediction.verdict is not Verdict.SURE
    symbol = Symbol(shown_digit(prediction), box, ink, prediction, unsure)
    return () if prediction.digit is None else (symbol,)


def _group_strokes(
    symbols: Sequence[Symbol], strokes: Sequence[Stroke], one_digit: bool
) -> tuple[list[Symbol], list[Box]]:
    """The symbols that the new strokes leave alone, and the boxes of the marks that they add to."""

    def joins(one: Box, other: Box) -> bool:
        return one_digit or (one[0] < other[2] and other[0] < one[2])

    kept, boxes = list(symbols), list[Box]()
    for new in map(Stroke.box, strokes):
        joined = [box for box in (*boxes, *(each.box for each in kept)) if joins(box, new)]
        kept = [symbol for symbol in kept if symbol.box not in joined]
        boxes = [*(box for box in boxes if box not in joined), union([new, *joined])]
    return kept, boxes


# Kept here and not on each Setup, which undo steps hold on to: a recognizer may hold 100 MB.
_latest_recognizer = lru_cache(maxsize=1)(Setup.recognizer)
