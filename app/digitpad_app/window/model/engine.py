"""The window's calls into the core, which run on worker threads.

The recognizer is imported inside them, so that the pad takes ink 0.4 s before numba has loaded.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import digitpad
from digitpad import Dataset, numbers, recognition
from digitpad.datasets import BUILTIN, taught_samples
from digitpad.ink import Drawing, Stroke
from digitpad.progress import Progress, silent
from digitpad.recognition import Settings, open_exemplars, per_label
from digitpad.store import Store

_WARM_UP = Drawing(
    tuple(Stroke(((x, 120, 1), (x + 160, 120, 1), (x + 50, 360, 1))) for x in (100, 360))
)
# An alias stays unevaluated, while `dataclass` looks up a quoted name, and so would import numba.
type _PadReading = recognition.PadReading


@dataclass(frozen=True, eq=False)
class Answer:
    drawing: Drawing
    setup: "Setup"
    text: str = ""
    symbols: "tuple[numbers.Mark, ...]" = ()
    """With their boxes in pad units."""
    store_problem: str | None = None
    provisional: bool = False
    """Made while the pen moves; a full reading follows when it rests."""
    reading: _PadReading | None = None
    """For the next incremental read to build on."""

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

    def recognizer(self) -> "digitpad.Recognizer":
        if self.per_label is None or self.taught_alone:
            return digitpad.Recognizer.of(self.settings, self.train, self.store)
        few = self.exemplars()
        settings = replace(self.settings, k=min(self.settings.k, len(few)))
        return digitpad.Recognizer.of(settings, few, self.store)

    def shared_recognizer(self) -> "digitpad.Recognizer":
        return _latest_recognizer(self)

    def speed_up(self, _: Progress) -> None:
        """Index the exemplars, which saves 1.5 ms a reading. The first answer does not wait."""
        self.shared_recognizer().index.knn.index.prepare_if_quick()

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
        recognizer = _latest_recognizer(self)
        if drawing.is_empty:
            recognition.read_pad(recognizer, _WARM_UP)
            return Answer(drawing, self, store_problem=recognizer.store_problem)
        before = None
        if earlier:
            before = (earlier.setup is self and earlier.reading) or recognition.PadReading()
        read = recognition.read_pad(recognizer, drawing, one_digit, before)
        problem = recognizer.store_problem
        return Answer(drawing, self, read.text, read.marks, problem, bool(earlier), read)


# Kept here and not on each Setup, which undo steps hold on to: a recognizer may hold 100 MB.
_latest_recognizer = lru_cache(maxsize=1)(Setup.recognizer)
