"""The window's way into the engine. Its functions run off the UI thread, and the engine is
imported only there, so that the pad takes ink while numba loads."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from digitpad.arrays import Ink
from digitpad.ink.strokes import Box, Drawing, Stroke, box_on_pad, rasterise
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import Exemplars, open_exemplars
from digitpad.recognition.prediction import Prediction, Verdict
from digitpad.recognition.settings import Settings
from digitpad.store.samples import Store

if TYPE_CHECKING:
    from digitpad.recognition.recognizer import Recognizer

_TWO_SEVENS = Drawing(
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
    train: str | Exemplars
    store: Store

    def recognizer(self) -> "Recognizer":
        from digitpad.recognition.recognizer import Recognizer

        return Recognizer.of(self.settings, train=self.train, store=self.store)

    def exemplars(self, progress: Progress = silent) -> Exemplars:
        return open_exemplars(self.train, progress)

    @cached_property
    def _pad_recognizer(self) -> "Recognizer":
        return self.recognizer()

    def read(self, drawing: Drawing, one_digit: bool) -> Answer:
        """Reading an empty pad gets everything ready for the first stroke."""
        from digitpad.numbers.reading import read_ink

        recognizer = self._pad_recognizer
        if drawing.is_empty:
            read_ink(rasterise(_TWO_SEVENS), recognizer)
            return Answer(drawing, self, store_problem=recognizer.store_problem)
        ink = rasterise(drawing)
        reading = None if one_digit else read_ink(ink, recognizer)
        text = ""
        symbols: tuple[Symbol, ...] = ()
        if reading and len(reading.marks) > 1:
            text = reading.text
            symbols = tuple(
                Symbol(m.text, box_on_pad(drawing, m.box), m.ink, m.prediction, m.unsure)
                for m in reading.marks
            )
        else:
            known = reading.marks[0].prediction if reading and reading.marks else None
            prediction = known or recognizer.predict_ink(ink)
            if prediction.digit is not None:
                whole = box_on_pad(drawing, (0, 0, ink.shape[1], ink.shape[0]))
                text = shown_digit(prediction)
                symbols = (Symbol(text, whole, ink, prediction),)
        return Answer(drawing, self, text, symbols, recognizer.store_problem)
