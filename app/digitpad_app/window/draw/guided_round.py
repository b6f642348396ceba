"""A round that asks for each digit a few times, then says what teaching has gained."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QProgressBar, QSpinBox, QWidget

from digitpad.ink.strokes import Drawing
from digitpad.store.samples import MAX_TEXT_LENGTH
from digitpad_app.window.draw.teaching import Offer
from digitpad_app.window.kit.dialogs import show_dialog
from digitpad_app.window.kit.widgets import STRETCH, button, column, describe, heading, row
from digitpad_app.window.model.history import Step
from digitpad_app.window.model.session import Session
from digitpad_app.wording import plural

_DIGITS = "0123456789"


class GuidedRound(QWidget):
    changed = Signal()
    noted = Signal(str, bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._asked = ""
        self._writer = ""
        self._offers: list[Offer | None] = []
        self.prompt = heading("")
        self._bar = QProgressBar(textVisible=False)
        describe(self._bar, "Progress of the round")
        self.next = button("Next", self.keep, "Keep this drawing and go on (Enter).")
        self.skip = button("Skip", partial(self._go_on, None))
        self.stop = button("Finish now", self._finish, "The digits so far stay taught.")
        self.setLayout(
            column(row(self.prompt, STRETCH, self.next, self.skip, self.stop), self._bar)
        )
        session.store_writer.failed.connect(self._abandon)
        self.hide()

    @property
    def wanted(self) -> str | None:
        """The digit that is being asked for; None outside a round."""
        return self._asked[len(self._offers)] if len(self._offers) < len(self._asked) else None

    def propose(self) -> None:
        name = QLineEdit(maxLength=MAX_TEXT_LENGTH, placeholderText="optional; exports keep it")
        times = QSpinBox(minimum=2, maximum=20, value=3)
        describe(name, "Writer's name")
        describe(times, "Times each digit")
        form = QFormLayout()
        form.addRow("Writer's name", name)
        form.addRow("Times each digit", times)
        show_dialog(
            self.window(),
            "Guided round",
            "Write each digit a few times, as you usually would. Every one is taught, and at the "
            "end you see how much that has helped.",
            form,
            action="Start",
            then=lambda: self.start(name.text(), times.value()),
        )
        name.setFocus()

    def start(self, writer: str, times: int) -> None:
        self._asked, self._writer, self._offers = _DIGITS * times, writer, []
        self._session.clear()
        self._show_state()

    def keep(self) -> None:
        session = self._session
        if session.is_blank:
            session.told.emit(f"Draw a {self.wanted} first.")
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
            self.noted.emit(f"That {label} looked like a {other} to its neighbours. {slip}", True)

    def _show_state(self) -> None:
        done, total = len(self._offers), len(self._asked)
        self.prompt.setText(f"Draw a {self.wanted}, then press Enter ({done + 1} of {total})")
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self.setVisible(self.wanted is not None)
        self.changed.emit()

    def _abandon(self) -> None:
        """Nobody should go on writing digits that cannot be saved."""
        if self.wanted is not None:
            self._asked, self._offers = "", []
            self._show_state()

    def _finish(self) -> None:
        offers, setup = [offer for offer in self._offers if offer], self._session.setup
        self._asked, self._offers = "", []
        self._show_state()

        def measure() -> tuple[int, float, float]:
            from digitpad.recognition.practice import leave_one_out

            samples = [offer.sample for offer in offers if offer.sample]
            if len(samples) < 2:
                return len(samples), 0.0, 0.0
            return len(samples), *leave_one_out(setup.recognizer(), samples)

        self._session.change_samples(measure, self._show_result)

    def _show_result(self, result: tuple[int, float, float]) -> None:
        count, without, taught = result
        if count < 2:
            self._session.told.emit("The round ended with too few digits to measure.")
            return
        figures = QFormLayout()
        for name, share in (("Without teaching", without), ("With teaching", taught)):
            figures.addRow(name, heading(f"{share:.0%} right ({round(share * count)} of {count})"))
        show_dialog(
            self.window(),
            "Round finished",
            f"You have taught {plural(count, 'sample')}.",
            figures,
            "Each sample was read with the round's other samples taught, never with itself "
            "(leave-one-out), so this is what to expect of your next digit.",
        )
