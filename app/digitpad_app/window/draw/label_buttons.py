"""A button for each label, with its colour, its count and its key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QScrollArea, QSizePolicy

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import describe, panel
from digitpad_app.window.model.labels import Labels
from digitpad_app.wording import plural

_COLUMNS, _COLUMNS_FOR_WORDS = 11, 6
_ROWS_IN_VIEW = 3
_GAP = 4
_Align = Qt.AlignmentFlag


class LabelButton(QPushButton):
    def __init__(self, label: str, pressed: Callable[[], object]) -> None:
        super().__init__()
        self.label, self.count, self.key = label, 0, ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(pressed)

    def show_count(self, count: int, key: str) -> None:
        self.count, self.key = count, key
        text = f"Remember this drawing as {self.label}" + (f" (key {key})" if key else "")
        describe(self, f"Teach as {self.label}", f"{text}. You have {plural(count, 'sample')}.")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.scaled(26), theme.scaled(46))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.label:
            return
        unit, colours = theme.scaled(4), theme.colours()
        inside = self.rect().adjusted(unit, 2, -unit, -unit)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            stripe = QRectF(
                inside.x() + unit, inside.bottom() - unit, inside.width() - 2 * unit, unit
            )
            painter.fillRect(stripe, theme.label_colour(self.label))
            for text, scale, colour, alignment in (
                (self.label, 1.4 if len(self.label) < 3 else 1, colours.ink, _Align.AlignCenter),
                (str(self.count or ""), 0.85, colours.good, _Align.AlignRight),
                (self.key * (self.key != self.label), 0.85, colours.muted, _Align.AlignLeft),
            ):
                font = QFont(self.font())
                font.setPointSizeF(font.pointSizeF() * scale)
                painter.setFont(font)
                painter.setPen(colour)
                fit = painter.fontMetrics().elidedText(
                    text, Qt.TextElideMode.ElideRight, inside.width()
                )
                painter.drawText(inside, alignment, fit)


class LabelButtons(QScrollArea):
    def __init__(
        self, labels: Labels, teach: Callable[[str], None], ask: Callable[[], None]
    ) -> None:
        super().__init__(widgetResizable=True)
        self._labels, self._teach = labels, teach
        self.buttons: dict[str, LabelButton] = {}
        self.new = LabelButton("", ask)
        self.new.setText("New")
        self.new.setStyleSheet("padding: 0")
        describe(self.new, "New label", "Teach a letter, a symbol or any other label (Ctrl+T).")
        self._grid, self._rows = QGridLayout(), 1
        self._grid.setSpacing(_GAP)
        self.setWidget(panel(self._grid))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        labels.changed.connect(self._show_labels)
        self._show_labels()

    def sizeHint(self) -> QSize:
        rows = min(self._rows, _ROWS_IN_VIEW)
        return QSize(0, rows * (self.new.sizeHint().height() + _GAP) - _GAP)

    minimumSizeHint = sizeHint

    def _show_labels(self) -> None:
        counts = self._labels.counts
        for gone in self.buttons.keys() - counts.keys():
            self.buttons[gone].hide()
            self.buttons.pop(gone).deleteLater()
        for label, count in counts.items():
            if label not in self.buttons:
                self.buttons[label] = LabelButton(label, partial(self._teach, label))
            self.buttons[label].show_count(count, self._labels.keys.get(label, ""))
        columns = _COLUMNS_FOR_WORDS if any(len(each) > 5 for each in counts) else _COLUMNS
        for place, button in enumerate([*map(self.buttons.__getitem__, counts), self.new]):
            self._grid.addWidget(button, *divmod(place, columns))
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, column < columns)
        self._rows = len(counts) // columns + 1
        self.updateGeometry()
