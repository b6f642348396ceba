"""A line for each label: its count, its mean image, and its most and least typical exemplars."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from digitpad.arrays import SIDE, Array
from digitpad.recognition import EXTREMES, Portrait
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import ink_image
from digitpad_app.window.kit.widgets import describe

_GAP = 4


class PortraitsView(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.portraits: list[Portrait] = []
        self.setHeaderLabels(["Label", "Count", "Mean", "Most typical", "Least typical"])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setStretchLastSection(False)
        help_text = "The typical exemplars are those nearest to the label's mean image."
        describe(self, "Labels", f"{help_text} Click a line to see only that label.")
        theme.changed.connect(self._fill)

    def sizeHint(self) -> QSize:
        return QSize(theme.scaled(2 * EXTREMES * (SIDE + _GAP) + 230), 0)

    def show_portraits(self, portraits: list[Portrait]) -> None:
        self.portraits = portraits
        self._fill()

    def _fill(self) -> None:
        self.clear()
        for portrait in self.portraits:
            item = QTreeWidgetItem(self, [portrait.label, f"{len(portrait.rows):,}"])
            pictures = map(_strip, (portrait.mean[np.newaxis], portrait.most, portrait.least))
            item.setData(0, Qt.ItemDataRole.DecorationRole, theme.label_colour(portrait.label))
            for column, picture in enumerate(pictures, 2):
                item.setData(column, Qt.ItemDataRole.DecorationRole, picture)

    def highlight(self, label: str) -> None:
        labels = [portrait.label for portrait in self.portraits]
        self.setCurrentIndex(self.model().index(labels.index(label) if label in labels else -1, 0))


def _strip(images: Array) -> QPixmap:
    """Images of shape (n, 32, 32), side by side."""
    padded = np.pad(images.astype(float), ((0, 0), (_GAP, _GAP), (0, _GAP)))
    image = ink_image(np.hstack(list(padded)), QColor(theme.colours().ink))
    return QPixmap.fromImage(image.scaledToHeight(theme.scaled(image.height())))
