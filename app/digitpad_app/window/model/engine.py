"""The window's calls into the core, which run on worker threads.

The recognizer is imported inside them, so that the pad takes ink 0.4 s before numba has loaded.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from digitpad import Dataset, Prediction
from digitpad.arrays import Ink
from digitpad.datasets.named import BUILTIN, NothingTaught, taught_samples
from digitpad.ink.raster import box_on_pad, ink_box, rasterise
from digitpad.ink.strokes import Box, Drawing, Stroke
from digitpad.prediction import Verdict
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import open_exemplars, per_label
from digitpad.recognition.settings import Settings
from digitpad.store.samples import Store
from digitpad_app.window.model.labels import DIGITS

if TYPE_CHECKING:
    from digitpad import Recognizer
    from digitpad.finder.writing import Writing
    from digitpad.ink.sources import Source

_WARM_UP = Drawing(
    tuple(Stroke(((x, 120, 1), (x + 160, 120, 1), (x + 50, 360, 1))) for x in (100, 360))
)


def shown_digit(prediction: Prediction) -> str:
    return "?" if prediction.verdict is Verdict.NOT_A_DIGIT else prediction.digit or ""


def drawing_from(picture: "Source") -> Drawing:
    """A picture's writing, for the pad."""
    from digitpad.finder.opened import to_drawing
    from digitpad.finder.writing import find_writing

    return to_drawing(find_writing(picture))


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
    """Made while the pen moves; a full reading follows when it rests."""
    writing: "Writing | None" = None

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

    def read(self, drawing: Drawing, one_digit: bool, earlier: Answer | None = None) -> Answer:
        """With an `earlier` answer, only the marks that the pen has changed since are read again.

        Reading an empty pad gets everything ready for the first stroke.
        """
        from digitpad.finder.writing import find_writing

        recognizer, shown = _latest_recognizer(self), _WARM_UP if drawing.is_empty else drawing
        writing, text, symbols = None, "", tuple[Symbol, ...]()
        if not one_digit and not self.has_no_numbers():
            writing = find_writing(shown, earlier=earlier.writing if earlier else None)
            reading = recognizer.read(writing)
            text = reading.text
            symbols = tuple(
                Symbol(m.text, box_on_pad(shown, m.box), m.ink, m.prediction, m.unsure)
                for m in reading.marks
            )
        if not any(symbol.prediction for symbol in symbols):
            symbols = self._read_as_one(shown)
            text = "".join(symbol.text for symbol in symbols)
        if drawing.is_empty:
            return Answer(drawing, self, store_problem=recognizer.store_problem)
        return Answer(
            drawing, self, text, symbols, recognizer.store_problem, bool(earlier), writing
        )

    def has_no_numbers(self) -> bool:
        """A collection of one's own reads the pad as one symbol, until it holds every digit."""
        try:
            own = self.taught_alone and _latest_recognizer(self).personal_index().base
        except NothingTaught:
            return True
        return bool(own and not set(DIGITS) <= set(own.knn.classes_))

    def _read_as_one(self, drawing: Drawing) -> tuple[Symbol, ...]:
        """All of the ink as one symbol; none for a blank."""
        from digitpad.bitmap.normalise import normalise

        bitmap = normalise(ink := rasterise(drawing))
        if not bitmap.any():
            return ()
        try:
            (prediction,) = _latest_recognizer(self).predict_bitmaps(bitmap[None])
        except NothingTaught:
            prediction = Prediction("", Verdict.NOT_A_DIGIT, 0, bitmap)
        unsure = prediction.verdict is not Verdict.SURE
        return (Symbol(shown_digit(prediction), ink_box(drawing, ink), ink, prediction, unsure),)


# Kept here and not on each Setup, which undo steps hold on to: a recognizer may hold 100 MB.
_latest_recognizer = lru_cache(maxsize=1)(Setup.recognizer)
