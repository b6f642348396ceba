"""The pad on the left, and the answer with its reasons on the right."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QAction, QColor, QPalette
from PySide6.QtWidgets import QWidget

from digitpad.ink import PAD_SIZE
from digitpad_app.window.answer.prediction_view import PredictionView
from digitpad_app.window.draw.accuracy import Accuracy
from digitpad_app.window.draw.documents import Documents
from digitpad_app.window.draw.guided_round import GuidedRound
from digitpad_app.window.draw.label_buttons import LabelButtons
from digitpad_app.window.draw.pad import Pad
from digitpad_app.window.draw.sweep_view import SweepView
from digitpad_app.window.draw.teaching import Teacher
from digitpad_app.window.draw.tools import WidthSlider
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.dialogs import ask_label
from digitpad_app.window.kit.notices import announce
from digitpad_app.window.kit.widgets import (
    column,
    flexible,
    label,
    panel,
    row,
    tool_button,
)
from digitpad_app.window.model.session import Session

_QUIET_BEFORE_SPEAKING_MS = 600
_PAD_SHARE = 0.56


class DrawTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.documents = Documents(session)
        self.teacher = Teacher(session)
        self.pad = Pad(session)
        self.labels = LabelButtons(session.labels, self.teacher.teach, self.ask_new_label)
        self.accuracy = Accuracy(session).line
        self.round = GuidedRound(session)
        self.view = PredictionView()
        self.sweep = SweepView(session)
        self.view.reasons.addTab(self.sweep, "Every k and metric")
        self.note = flexible(label(), lines=2)
        self.source = flexible(label(muted=True))
        self._note = ("", False)
        self._speech = QTimer(self, singleShot=True, interval=_QUIET_BEFORE_SPEAKING_MS)
        self._speech.timeout.connect(self._speak)

        session.drawing_changed.connect(self._follow_drawing)
        session.answer_changed.connect(self._show_answer)
        session.labels.changed.connect(self._follow_labels)
        session.train_changed.connect(self._follow_labels)
        self.documents.opened.connect(self._show_source)
        self.teacher.noted.connect(self._show_note)
        self.round.noted.connect(self._show_note)
        self.round.changed.connect(self._show_round)
        theme.changed.connect(self._restyle)
        self.setFocusProxy(self.pad)

    def lay_out(self, actions: dict[str, QAction]) -> None:
        """Call once the menus' actions exist, since they act on this tab's parts."""
        self._page_buttons = [tool_button(actions[name]) for name in ("page_back", "page_on")]
        self.one_digit = tool_button(actions["one_digit"])
        pens = [tool_button(actions[name]) for name in ("pen", "eraser")]
        edits = [tool_button(actions[name]) for name in ("undo", "redo", "clear")]
        tools = row(*pens, WidthSlider(self._session), flexible(label("Width", muted=True)), *edits)
        source = row(*self._page_buttons)
        source.addWidget(self.source, 1)
        source.addWidget(self.one_digit)
        source.addStrut(self.one_digit.sizeHint().height())
        left = column(tools, self.pad, source, self.labels, self.round, self.accuracy, self.note)
        left.setStretchFactor(self.pad, 1)
        left.addStretch()
        self._left = panel(left)
        layout = row(self._left, self.view)
        layout.setStretch(0, 100)
        layout.setStretch(1, 1)
        layout.setSpacing(theme.SPACING)
        layout.setContentsMargins(theme.SPACING, theme.SPACING, theme.SPACING, 0)
        self.setLayout(layout)
        self._show_source()
        self._show_answer()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit_pad()
        return super().event(event)

    def _fit_pad(self) -> None:
        """The left column is as wide as the pad, which keeps its shape."""
        shape = PAD_SIZE[0] / PAD_SIZE[1]
        pad_hint = min(self.pad.sizeHint().height(), self.pad.maximumHeight())
        tallest = self.height() - theme.SPACING - (self._left.sizeHint().height() - pad_hint)
        width = max(
            min(tallest * shape, self.width() * _PAD_SHARE), self._left.minimumSizeHint().width()
        )
        self._left.setMaximumWidth(int(width))
        self.pad.setMaximumHeight(int(width / shape) + 1)

    def ask_new_label(self) -> None:
        ask_label(self.window(), "New label", "Teach", self.teacher.add_label)

    def _follow_labels(self) -> None:
        self.view.votes.show_labels(self._session.labels.counts)
        self._show_source()
        self.pad.update()

    def _follow_drawing(self) -> None:
        if self._note[0]:
            self._show_note("", False)
        self._show_source()

    def _show_source(self) -> None:
        """The line under the pad: which file is open, or else what can be done."""
        origin = self.documents.origin
        pages, alone = "", self._session.setup.taught_alone
        if origin and origin.pages > 1:
            pages = f"Page {origin.page + 1} of {origin.pages}: "
        if origin:
            text = pages + origin.name
        elif self.round.wanted:
            text = ""
        elif alone:
            text = "Draw a symbol, then press its key or its button. New adds a label."
        elif self._session.drawing.is_empty:
            text = "You can write a whole number too, or drop a picture here."
        else:
            text = "Wrong? Press the right digit, and it learns."
        self.source.setText(text)
        for each in self._page_buttons:
            each.setVisible(bool(pages))
        if self.round.wanted:
            self.pad.invitation = self.round.request
        elif origin:
            self.pad.invitation = "No ink found in this image"
        else:
            self.pad.invitation = "Draw here" if alone else "Draw a digit here"

    def _show_round(self) -> None:
        self.labels.setVisible(self.round.wanted is None)
        self._show_source()
        self.pad.update()
        self.pad.setFocus()
        if self.round.wanted:
            announce(self, self.pad.invitation)

    def _show_note(self, text: str, doubtful: bool) -> None:
        self._note = (text, doubtful)
        self.note.setText(text)
        self._restyle()
        announce(self, text)

    def _restyle(self) -> None:
        palette, colours = self.note.palette(), theme.colours()
        colour = QColor(colours.doubt if self._note[1] else colours.good)
        palette.setColor(QPalette.ColorRole.WindowText, colour)
        self.note.setPalette(palette)

    def _show_answer(self) -> None:
        session = self._session
        self.one_digit.setVisible(session.one_digit or len(session.answer.symbols) > 1)
        self.view.show_answer(session.answer, session.selected, "The answer appears here.")
        if session.waiting:
            self.view.answer.show_answer("", "Getting ready…", "You can draw already.")
        self._speech.start()

    def _speak(self) -> None:
        if self._session.answer.symbols:
            announce(self.view.answer, self.view.answer.spoken())
