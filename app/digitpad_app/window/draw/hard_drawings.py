"""Drawings between two digits, each loaded with a click."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from digitpad.ink import PAD_SIZE, Drawing
from digitpad.recognition import PAIRS, blend, find_borderline
from digitpad_app.window.draw.pad import paint_drawing
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import describe
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

_HELP = "Put a drawing on the pad whose vote is split between {} and {}."


class HardDrawings(QWidget):
    loaded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._worker = session, Worker(self)
        self._worker.failed.connect(session.warned)
        self.buttons = {pair: QToolButton() for pair in PAIRS}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (pair, button) in enumerate(self.buttons.items()):
            button.setText(" or ".join(pair))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            describe(button, button.text(), _HELP.format(*pair))
            button.clicked.connect(partial(self._load, pair))
            grid.addWidget(button, *divmod(place, 3))
        theme.changed.connect(self._paint_icons)
        self._paint_icons()

    def _paint_icons(self) -> None:
        for pair, button in self.buttons.items():
            icon = QPixmap(QSize(*PAD_SIZE) / 4)
            icon.fill(Qt.GlobalColor.transparent)
            with QPainter(icon) as painter:
                painter.scale(1 / 4, 1 / 4)
                paint_drawing(painter, blend(pair), QColor(theme.colours().ink))
            button.setIcon(icon)
            button.setIconSize(QSize(theme.scaled(44), theme.scaled(33)))

    def _load(self, pair: tuple[str, str]) -> None:
        setup = self._session.setup
        self._worker.run(
            lambda _: find_borderline(pair, setup.recognizer().predict_many), self._show
        )

    def _show(self, drawing: Drawing) -> None:
        self._session.edit("Hard drawing", drawing)
        self.loaded.emit()
