"""The slider for the pen's width."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from digitpad_app.window.kit.widgets import describe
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
