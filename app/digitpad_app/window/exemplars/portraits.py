"""A line for each label: its count, its mean image, and its most and least typical exemplars."""

from itertools import accumulate

from PySide6.QtCore import (
    QRect,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from digitpad.arrays import SIDE
from digitpad_app.window.exemplars.catalogue import EXTREMES, Portrait
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import bitmap_image, draw_badge, draw_card, ink_image
from digitpad_app.window.kit.widgets import Index, column, describe, label, row
from digitpad_app.wording import plural

_LINE = 52
_STEP = SIDE + 6
_COLUMNS = {"Label": 120, "Mean": 58, "Most typical": 126, "Least typical": 122}
_WIDTH = sum(_COLUMNS.values())
_, _MEAN, _MOST, _LEAST = accumulate(list(_COLUMNS.values())[:-1], initial=0)


class _LinePainter(QStyledItemDelegate):
    portraits: list[Portrait]

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(_WIDTH, _LINE)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        portrait, colours = self.portraits[index.row()], theme.colours()
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.translate(option.rect.topLeft())
        card = QRectF(0, 0, _WIDTH, _LINE - 4)
        draw_card(painter, card, colours.accent if selected else None, 2 if selected else 1)
        top = (_LINE - 4 - SIDE) // 2
        painter.drawImage(_MEAN, top, ink_image(portrait.mean, QColor(colours.ink)))
        for left, bitmaps in ((_MOST, portrait.most), (_LEAST, portrait.least)):
            for place, bitmap in enumerate(bitmaps[:EXTREMES]):
                painter.drawImage(left + place * _STEP, top, bitmap_image(bitmap))
        metrics, count = option.fontMetrics, f"{len(portrait.rows):,}"
        room = _MEAN - 34 - metrics.horizontalAdvance(count)
        text = metrics.elidedText(portrait.label, Qt.TextElideMode.ElideRight, room)
        width = max(metrics.horizontalAdvance(text) + 8, 24)
        draw_badge(painter, QRectF(8, top + 4, width, 24), portrait.label, text)
        painter.setPen(colours.muted)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(QRect(0, top, _MEAN - 14, SIDE), right, count)
        painter.restore()


class PortraitsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.list = QListView()
        self._names = QStringListModel(self)
        self._painter = _LinePainter(self)
        self.list.setModel(self._names)
        self.list.setItemDelegate(self._painter)
        self.list.setUniformItemSizes(True)
        self.list.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.viewport().setAutoFillBackground(False)
        help_text = "The typical exemplars are those nearest to the label's mean image."
        describe(self.list, "Labels", f"{help_text} Click a line to see only that label.")
        titles = row()
        titles.setSpacing(0)
        for text, width in _COLUMNS.items():
            title = label(text, muted=True)
            title.setFixedSize(width, 30)
            titles.addWidget(title)
        titles.addStretch()
        self.setLayout(column(titles, self.list))
        self.setFixedWidth(_WIDTH + self.list.verticalScrollBar().sizeHint().width() + 2)
        self.show_portraits([])

    @property
    def portraits(self) -> list[Portrait]:
        return self._painter.portraits

    def show_portraits(self, portraits: list[Portrait]) -> None:
        self._painter.portraits = portraits
        names = [f"{each.label}: {plural(len(each.rows), 'exemplar')}" for each in portraits]
        self._names.setStringList(names)

    def highlight(self, label: str) -> None:
        labels = [portrait.label for portrait in self.portraits]
        if label in labels:
            self.list.setCurrentIndex(self._names.index(labels.index(label)))
        else:
            self.list.clearSelection()
