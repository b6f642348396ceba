"""The map itself, with a thumbnail of the sample under the pointer."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel

from digitpad import Prediction
from digitpad.arrays import Array
from digitpad.bitmap import unpack
from digitpad.lab import values_text
from digitpad.plots import Scatter
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import pixmap
from digitpad_app.window.kit.widgets import column, label
from digitpad_app.window.lab.canvas import BLANK, Canvas

if TYPE_CHECKING:
    from digitpad.lab import Projection

_THUMBNAIL = 64
_NOWHERE = np.empty((0, 2))


class MapView(Canvas):
    chosen = Signal(object)
    """The bitmap of a point that was clicked."""

    def __init__(self) -> None:
        super().__init__("Map of the exemplars", zooms=True)
        self.projection: Projection | None = None
        self.places = _NOWHERE
        """The star's place, then its neighbours'."""
        self._prediction: Prediction | None = None
        self.thumbnail = QFrame(self, frameShape=QFrame.Shape.StyledPanel)
        self.thumbnail.setAutoFillBackground(True)
        self.thumbnail.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture, self.caption = QLabel(), label()
        layout = column(self._picture, self.caption)
        layout.setContentsMargins(6, 6, 6, 6)
        self.thumbnail.setLayout(layout)
        self.thumbnail.hide()
        self.widget.scene().sigMouseMoved.connect(self.hover)
        self.clicked.connect(self._choose)

    def show_projection(self, projection: "Projection | None") -> None:
        self.projection = projection
        self.thumbnail.hide()
        self.show_star(None)
        self.show_all()

    def show_star(self, prediction: Prediction | None, places: Array = _NOWHERE) -> None:
        self._prediction, self.places = prediction, places
        self.show_plot(self.projection.plot(prediction, places) if self.projection else BLANK)
        if prediction and not self.box.viewRect().contains(QPointF(*places[0])):
            self.show_all()

    def hover(self, position: QPointF) -> None:
        """Show the sample at this place of the scene, if there is one."""
        bitmap, caption = self._sample_at(self.box.mapSceneToView(position))
        self.thumbnail.setVisible(bool(caption))
        self._picture.setVisible(bitmap is not None)
        if bitmap is not None:
            side = theme.scaled(_THUMBNAIL)
            self._picture.setPixmap(pixmap(bitmap, side, self.devicePixelRatioF()))
        self.caption.setText(caption)
        self.thumbnail.adjustSize()
        pointer, size = self.widget.mapFromScene(position), self.thumbnail.size()
        left = pointer.x() + (-size.width() - 12 if pointer.x() > self.width() / 2 else 12)
        self.thumbnail.move(QPoint(left, max(pointer.y() - size.height() - 12, 0)))

    def leaveEvent(self, event: QEvent) -> None:
        self.thumbnail.hide()

    def _choose(self, place: QPointF, button: Qt.MouseButton) -> None:
        bitmap, _ = self._sample_at(place)
        if bitmap is not None and button == Qt.MouseButton.LeftButton:
            self.chosen.emit(bitmap)

    def _sample_at(self, place: QPointF) -> tuple[Array | None, str]:
        """Its bitmap, unless it is a table's row, and its caption. Neighbours lie on top."""
        if not self.projection:
            return None, ""
        points = Scatter(self.projection.xy)
        row = self.row_at(place, replace(points, xy=self.places[1:]))
        if self._prediction and row is not None:
            near = self._prediction.neighbours[row]
            return near.bitmap, f"{near.label[:20]}, {near.source}"
        shown, row = self.projection.exemplars, self.row_at(place, points)
        if row is None:
            return None, ""
        if shown.is_table:
            return None, f"{shown.labels[row][:30]}\n" + values_text(shown, row, "\n")
        return unpack(shown.packed[row]), f"{shown.labels[row][:20]}, {shown.sources[row]}"
