"""Teaching what is on the pad, in a way that can be undone."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from digitpad import InputError, recognition
from digitpad.ink import Drawing
from digitpad.prediction import Verdict
from digitpad.store import Removed, Sample, Store, checked_text
from digitpad_app.window.model.history import Step
from digitpad_app.window.model.labels import DIGITS
from digitpad_app.window.model.session import Session


def is_stored(store: Store, sample: Sample | None) -> bool:
    """Another window, or the Exemplars tab, may have deleted it."""
    return sample is not None and any(row[0] == sample.id for row in store.rows())


class Offer:
    """One digit of one drawing, and the sample that it is kept as. It runs on the store's worker.

    Teaching it again changes that sample's label, so a wrong key leaves no wrong sample behind.
    """

    def __init__(self, session: Session, writer: str | None = None) -> None:
        self.drawing: Drawing = session.drawing
        self.sample: Sample | None = None
        self.label: str | None = None
        self._setup, self._writer = session.setup, writer
        self._one_digit = session.one_digit or writer is not None
        read = session.answer.drawing is self.drawing and not session.answer.provisional
        current = read and session.symbol and writer is None
        self._answer = session.answer if current else None
        self._position = session.selected if current else None
        self._believed: str | None = None
        self._removed: Removed = ()

    def keep_as(self, label: str | None) -> str | None:
        """None takes the sample back. Returns the other label that its neighbours were sure of."""
        store = self._setup.store
        if label is None:
            if self.sample and is_stored(store, self.sample):
                self._removed = store.remove([self.sample.id])
            return None
        if self._removed:
            store.restore(self._removed)
            self._removed = ()
        if self.sample and is_stored(store, self.sample):
            store.relabel(self.sample.id, label)
        else:
            self._add(label)
        return self._believed if self._believed != label else None

    def _add(self, label: str) -> None:
        answer = self._answer or self._setup.read(self.drawing, self._one_digit)
        self._answer = None  # an undo step need not keep its ink
        is_drawn = self.drawing.backdrop is None
        if label not in DIGITS and is_drawn and recognition.is_stacked(answer.symbols):
            answer = self._setup.read(self.drawing, one_digit=True)
        if not answer.symbols:
            raise InputError("There is no ink to teach.")
        known = self._position is not None and self._position < len(answer.symbols)
        symbol = answer.symbols[(self._position or 0) if known else answer.first_choice]
        if symbol.prediction is None:
            raise InputError(f"The selected mark is read as “{symbol.text}”. Select a digit.")
        strokes = self.drawing if len(answer.symbols) == 1 and self.drawing.strokes else None
        lesson = self._setup.shared_recognizer().teach_ink(symbol.ink, label, self._writer, strokes)
        agreed = symbol.prediction.verdict is Verdict.SURE and symbol.prediction.digit == label
        self.sample, self._believed = lesson.sample, label if agreed else lesson.contradicts


class Teacher(QObject):
    noted = Signal(str, bool)
    """What happened, and whether it calls for a second look."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._offers: dict[tuple[Drawing, int | None], Offer] = {}

    def forget(self) -> None:
        self._offers.clear()

    def teach(self, label: str) -> None:
        session = self._session
        if session.is_blank:
            self.noted.emit("Draw it first, then say what it is.", False)
            return
        lone = len(session.answer.symbols) < 2 and session.drawing.backdrop is None
        if lone and (session.setup.taught_alone or label not in DIGITS):
            session.finished = session.drawing
        offer = self._offer()
        keep = partial(self._keep, offer)
        if label == offer.label:
            keep(label)
        else:
            session.history.push(Step("Teach", partial(keep, label), partial(keep, offer.label)))

    def add_label(self, text: str) -> None:
        """Give a label its button, and teach it what is on the pad."""
        try:
            label = checked_text(text, "label")
        except InputError as error:
            self._session.warned.emit(str(error))
            return
        if self._session.is_blank or self._session.finished is self._session.drawing:
            self._session.labels.add(label)
            self.noted.emit(f"Now draw “{label}”, and press its key or its button.", False)
        else:
            self.teach(label)

    def _offer(self) -> Offer:
        session = self._session
        answer = session.answer
        chosen = answer.drawing is session.drawing and session.selected != answer.first_choice
        key = (session.drawing, -1 if session.one_digit else session.selected if chosen else None)
        self._offers = {old: offer for old, offer in self._offers.items() if old[0] is key[0]}
        return self._offers.setdefault(key, Offer(session))

    def _keep(self, offer: Offer, label: str | None) -> None:
        offer.label = label
        if label is None:
            self._session.finished = None
        self._session.change_samples(partial(offer.keep_as, label), partial(self._note, label))

    def _note(self, label: str | None, contradicts: str | None) -> None:
        if label is None:
            text = "That sample is forgotten."
        elif not self._session.setup.uses_taught:
            text = f"Saved as {label}. It counts once “Use my samples” is on."
        elif contradicts:
            text = (
                f"Learned as {label}, though its neighbours were sure of {contradicts}. "
                "If that was a slip, undo it or press the right key."
            )
        else:
            text = f"Learned as {label}."
            if self._session.finished is self._session.drawing:
                text += " Draw the next one: the pad clears itself."
        self.noted.emit(text, bool(label and (contradicts or not self._session.setup.uses_taught)))
