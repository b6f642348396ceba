"""Teaching what is on the pad, in a way that can be undone."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from digitpad import InputError
from digitpad.ink.strokes import Drawing
from digitpad.prediction import Verdict
from digitpad.store.samples import Removed, Sample, Store
from digitpad_app.window.model.history import Step
from digitpad_app.window.model.session import Session


def is_stored(store: Store, sample: Sample | None) -> bool:
    """Another window, or the Exemplars tab, may have deleted it."""
    return sample is not None and any(each.id == sample.id for each in store.samples())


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
        if not answer.symbols:
            raise InputError("There is no ink to teach.")
        known = self._position is not None and self._position < len(answer.symbols)
        symbol = answer.symbols[(self._position or 0) if known else answer.first_choice]
        if symbol.prediction is None:
            raise InputError(f"The selected mark is read as “{symbol.text}”. Select a digit.")
        strokes = self.drawing if len(answer.symbols) == 1 and self.drawing.strokes else None
        lesson = self._setup.recognizer().teach_ink(symbol.ink, label, self._writer, strokes)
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
            self.noted.emit("Draw a digit first, then say what it is.", False)
            return
        offer = self._offer()
        keep = partial(self._keep, offer)
        if label == offer.label:
            keep(label)
        else:
            session.history.push(Step("Teach", partial(keep, label), partial(keep, offer.label)))

    def _offer(self) -> Offer:
        session = self._session
        answer = session.answer
        chosen = answer.drawing is session.drawing and session.selected != answer.first_choice
        key = (session.drawing, -1 if session.one_digit else session.selected if chosen else None)
        self._offers = {old: offer for old, offer in self._offers.items() if old[0] is key[0]}
        return self._offers.setdefault(key, Offer(session))

    def _keep(self, offer: Offer, label: str | None) -> None:
        offer.label = label
        self._session.change_samples(partial(offer.keep_as, label), partial(self._note, label))

    def _note(self, label: str | None, contradicts: str | None) -> None:
        if label is None:
            text = "That sample is forgotten."
        elif not self._session.settings.taught:
            text = f"Saved as {label}. It counts once “Use my samples” is on."
        elif contradicts:
            text = (
                f"Learned as {label}, though its neighbours were sure of {contradicts}. "
                "If that was a slip, undo it or press the right digit."
            )
        else:
            text = f"Learned as {label}."
        self.noted.emit(text, bool(label and (contradicts or not self._session.settings.taught)))
