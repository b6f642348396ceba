"""A round that asks for each label a few times, then says what teaching has gained."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QProgressBar, QSpinBox, QWidget

from digitpad import recognition
from digitpad.ink import Drawing
from digitpad.progress import silent
from digitpad.store import MAX_TEXT_LENGTH
from digitpad_app.window.draw.accuracy import confusion, measure, share_right
from digitpad_app.window.draw.teaching import Offer
from digitpad_app.window.kit.dialogs import show_dialog
from digitpad_app.window.kit.widgets import button, column, describe, flexible, form, heading, row
from digitpad_app.window.model.history import Step
from digitpad_app.window.model.labels import DIGITS
from digitpad_app.window.model.session import Session
from digitpad_app.wording import plural


class GuidedRound(QWidget):
    changed = Signal()
    noted = Signal(str, bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._asked: list[str] = []
        self._writer = ""
        self._offers: list[Offer | None] = []
        self.prompt = flexible(heading(""))
        self._bar = QProgressBar(textVisible=False)
        describe(self._bar, "Progress of the round")
        self.next = button("Next", self.keep, "Keep this drawing and go on (Enter).")
        self.skip = button("Skip", partial(self._go_on, None))
        self.stop = button("Finish now", self._finish, "The samples so far stay taught.")
        self.setLayout(column(row(self.prompt, self.next, self.skip, self.stop), self._bar))
        session.store_writer.failed.connect(self._abandon)
        session.store_changed.connect(self._abandon)
        self.hide()

    @property
    def wanted(self) -> str | None:
        """The label that is being asked for; None outside a round."""
        return self._asked[len(self._offers)] if len(self._offers) < len(self._asked) else None

    @property
    def request(self) -> str:
        return f"Draw a {self.wanted}" if self.wanted in DIGITS else f"Draw “{self.wanted}”"

    def propose(self) -> None:
        known = list(self._session.labels.counts)
        name = QLineEdit(maxLength=MAX_TEXT_LENGTH, placeholderText="optional; exports keep it")
        labels = QLineEdit(" ".join(known), placeholderText="with spaces between: A B star")
        times = QSpinBox(minimum=2, maximum=20, value=3)
        fields = form({"Writer's name": name, "Labels": labels, "Times each": times})

        def start() -> None:
            edited = labels.text() != " ".join(known)  # a known label may hold a space
            self.start(name.text(), times.value(), labels.text().split() if edited else known)

        text = (
            "Write each label a few times, as you usually would. Every drawing is taught, and at "
            "the end you see how well they are read."
        )
        show_dialog(self.window(), "Guided round", text, fields, action="Start", then=start)
        (name if known else labels).setFocus()

    def start(self, writer: str, times: int, labels: Sequence[str] = DIGITS) -> None:
        if not labels:
            self._session.warned.emit("A round needs at least one label.")
            return
        self._asked, self._writer, self._offers = [*dict.fromkeys(labels)] * times, writer, []
        self._session.clear()
        self._show_state()

    def keep(self) -> None:
        session = self._session
        if session.is_blank:
            session.told.emit(f"{self.request} first.")
        else:
            self._go_on(Offer(session, self._writer))

    def _go_on(self, offer: Offer | None) -> None:
        session, offers, label = self._session, self._offers, self.wanted
        if label is None:
            return

        def move(forward: bool, drawing: Drawing) -> None:
            if offer:
                keep = partial(offer.keep_as, label if forward else None)
                session.change_samples(keep, partial(self._note_contradiction, label))
            offers.append(offer) if forward else offers.pop()
            session.put_drawing(drawing)
            self._show_state()

        back = partial(move, False, session.drawing)
        name = "Teach" if offer else "Skip"
        session.history.push(Step(name, partial(move, True, Drawing()), back))
        if self.wanted is None:
            self._finish()

    def _note_contradiction(self, label: str, other: str | None) -> None:
        if other:
            slip = "If that was a slip, Undo goes back to it."
            self.noted.emit(f"That {label} looked like {other} to its neighbours. {slip}", True)

    def _show_state(self) -> None:
        done, total = len(self._offers), len(self._asked)
        self.prompt.setText(f"{self.request}, then press Enter ({done + 1} of {total})")
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self.setVisible(self.wanted is not None)
        self.changed.emit()

    def _abandon(self) -> None:
        """Nobody should go on writing samples that cannot be saved."""
        if self.wanted is not None:
            self._asked, self._offers = [], []
            self._show_state()

    def _finish(self) -> None:
        offers, setup = [offer for offer in self._offers if offer], self._session.setup
        self._asked, self._offers = [], []
        self._show_state()

        def test() -> "tuple[int, recognition.LeaveOneOut | None]":
            ids = [offer.sample.id for offer in offers if offer.sample]
            taught = replace(setup, settings=replace(setup.settings, taught=True))
            return len(ids), measure(taught, ids, silent)

        self._session.change_samples(test, lambda result: self._show_result(*result))

    def _show_result(self, taught: int, result: "recognition.LeaveOneOut | None") -> None:
        if result is None or len(result.labels) < 2:
            self._session.told.emit("The round ended with too few samples to measure.")
            return
        figures = QFormLayout()
        for name, answers in (
            ("Without teaching", result.untaught),
            ("With teaching", result.answers),
        ):
            if answers is not None:
                right = int((answers == result.labels).sum())
                figures.addRow(name, heading(share_right(right, len(answers))))
        show_dialog(
            self.window(),
            "Round finished",
            f"You have taught {plural(taught, 'sample')}. {confusion(result)}".strip(),
            figures,
            "Each sample was read with all your other samples taught, never with itself "
            "(leave-one-out), so this is what to expect of your next drawing.",
        )
