"""The rows above and below the pad: drawing tools, and the digits to teach with."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QSlider, QWidget

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import describe, row
from digitpad_app.window.model.session import PEN_WIDTHS, Session


class WidthSlider(QSlider):
    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._session = session
        self.setRange(PEN_WIDTHS[0], PEN_WIDTHS[-1])
        self.setMinimumWidth(40)
        self.setMaximumWidth(110)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, "Pen width", "Pen width. A thinner pen leaves room for a long number.")
        self._show_width()
        self.valueChanged.connect(self._set_width)
        session.pen_changed.connect(self._show_width)

    def _set_width(self, width: int) -> None:
        self._session.set_pen(width, self._session.erasing)

    def _show_width(self) -> None:
        self.setValue(self._session.pen_width)


class _DigitButton(QPushButton):
    def __init__(self, digit: str) -> None:
        super().__init__(digit)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.45)
        self.setFont(font)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumSize(QSize(26, 44))
        describe(self, f"Teach as {digit}", f"Remember this drawing as a {digit} (key {digit}).")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.label_colour(self.text()))
            painter.drawRoundedRect(QRectF(self.width() / 2 - 9, self.height() - 8, 18, 4), 2, 2)


class DigitRow(QWidget):
    def __init__(self, teach: Callable[[str], None]) -> None:
        super().__init__()
        self.buttons = {digit: _DigitButton(digit) for digit in "0123456789"}
        for digit, each in self.buttons.items():
            each.clicked.connect(partial(teach, digit))
        self.setLayout(row(*self.buttons.values()))
