"""A prediction with all its reasons: bitmap, answer, votes and neighbours."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from digitpad import Prediction
from digitpad.bitmap import differences
from digitpad.prediction import Neighbour, Verdict
from digitpad.recognition import Settings
from digitpad_app.window.answer.arithmetic import ArithmeticView
from digitpad_app.window.answer.bitmap_view import ONLY_DRAWING, ONLY_NEIGHBOUR, BitmapView
from digitpad_app.window.answer.card import AnswerView, verdict_words
from digitpad_app.window.answer.neighbours import NeighboursView
from digitpad_app.window.answer.votes import VotesChart
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import (
    STRETCH,
    column,
    describe,
    flexible,
    heading,
    label,
    panel,
    row,
    tooltip,
)
from digitpad_app.window.model.engine import Answer
from digitpad_app.wording import plural

_EXEMPLARS_HELP = (
    "An exemplar is a stored example with its label. The k nearest to the drawing vote, "
    "and that vote is the answer: nothing else decides it."
)


class PredictionView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.prediction: Prediction | None = None
        self.bitmap = BitmapView()
        self.answer = AnswerView()
        self.votes = VotesChart()
        self.answer.setLayout(column(self.votes))
        self.neighbours = NeighboursView()
        self.neighbours.chosen.connect(self._show_overlay)
        self.unit = flexible(label(muted=True), lines=2)
        self.unit.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        self.arithmetic = ArithmeticView()
        self.note = flexible(label(muted=True), lines=2)
        self.note.setTextFormat(Qt.TextFormat.RichText)

        top = row(column(heading("What it sees"), self.bitmap, STRETCH))
        top.addLayout(column(heading("Answer and votes"), self.answer, STRETCH), 1)
        top.setSpacing(theme.SPACING)
        foot = row()
        foot.addWidget(self.note, 3)
        foot.addWidget(self.unit, 1)
        self.reasons = QTabWidget()
        self.reasons.setObjectName("reasons")
        describe(self.reasons.tabBar(), "Reasons for the answer")
        self.reasons.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.reasons.addTab(panel(column(self.neighbours, foot)), "Nearest exemplars")
        self.reasons.setTabToolTip(0, tooltip(_EXEMPLARS_HELP))
        self.reasons.addTab(self.arithmetic, "The vote")
        layout = column(top)
        layout.addWidget(self.reasons, 1)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.bitmap.fit(int(min(0.3 * self.height(), 0.4 * self.width())))
        self.answer.setFixedHeight(self.bitmap.height())

    def show_answer(self, answer: Answer, selected: int, if_empty: str) -> None:
        """A digit or a whole number, with the reasons for the selected symbol."""
        symbol = answer.symbols[selected] if answer.symbols else None
        prediction = symbol.prediction if symbol else None
        self._show_reasons(prediction, answer.setup.settings)
        headline, remark = verdict_words(prediction) if prediction else ("", "")
        if symbol is None:
            self.answer.show_answer("", "", if_empty)
        elif answer.provisional and answer.text == "?" and self.neighbours.count():
            # Every digit begins as no digit.
            self.answer.show_answer("", "Keep going…")
        elif prediction and len(answer.symbols) == 1:
            self.answer.show_answer(answer.text, headline, remark, prediction.verdict)
        else:
            verdict = Verdict.UNSURE if answer.doubts else Verdict.SURE
            whole = f"{verdict} of {plural(answer.doubts, 'mark')}" if answer.doubts else verdict
            part = ", ".join(filter(None, (f"{symbol.text}: {headline}", remark)))
            self.answer.show_answer(answer.text, whole, part if prediction else "", verdict)

    def _show_reasons(self, prediction: Prediction | None, settings: Settings) -> None:
        self.prediction = prediction
        neighbours = prediction.neighbours if prediction else ()
        unsure = prediction and prediction.verdict is Verdict.UNSURE
        runner_up = prediction.runner_up_neighbour if prediction and unsure else None
        self.unit.setText(f"distance in {settings.unit}" if neighbours else "")
        self.neighbours.show_neighbours(neighbours, settings.unit, runner_up)
        self.arithmetic.show_vote(prediction, settings)
        if not self.neighbours.selected_rows():
            self._show_overlay(None)
        self.votes.show_votes(prediction.votes if prediction else {})

    def _show_overlay(self, neighbour: Neighbour | None) -> None:
        prediction = self.prediction
        bitmap = prediction.bitmap if prediction else None
        self.bitmap.show_bitmap(bitmap, neighbour.bitmap if neighbour else None)
        if prediction is None or not prediction.neighbours:
            note = ""
        elif neighbour:
            ours, theirs = differences(prediction.bitmap, neighbour.bitmap)
            note = (
                f"{ours + theirs} pixels differ: {_swatch(ONLY_DRAWING)}{ours} only in the "
                f"drawing, {_swatch(ONLY_NEIGHBOUR)}{theirs} only in the neighbour."
            )
        elif self.neighbours.count() > len(prediction.neighbours):
            note = "The last tile is the runner-up's nearest exemplar. It is too far to vote."
        elif any(each.scale != 1 for each in prediction.neighbours):
            note = "Distances to your own samples are multiplied by the factor shown."
        else:
            note = "Select a neighbour to see where it differs."
        self.note.setText(note)


def _swatch(colour: str) -> str:
    return f'<span style="color:{colour}">■</span>&nbsp;'
