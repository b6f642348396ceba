"""The map itself: exemplars as points, a thumbnail under the pointer, and the drawing's star."""

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtWidgets import QFrame, QLabel

from digitpad import Prediction
from digitpad.arrays import Array
from digitpad.bitmap.bits import unpack
from digitpad.store.spreadsheet import Rows
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import pixmap
from digitpad_app.window.kit.widgets import column, label
from digitpad_app.window.lab.marks import STAR_SIZE, curve, scatter, show_points, show_spokes
from digitpad_app.window.lab.plots import Canvas, line_pen, see_through

if TYPE_CHECKING:
    from digitpad.lab.projection import Projection

_THUMBNAIL = 64
_LEGEND_ENTRIES = 30
_NOWHERE = np.empty((0, 2))


class MapView(Canvas):
    def __init__(self) -> None:
        super().__init__("Map of the exemplars")
        self.projection: Projection | None = None
        self.places = _NOWHERE
        """The star's place, then its neighbours'."""
        self._prediction: Prediction | None = None
        self._colours = {"": theme.label_colour("")}
        self.plot.setAspectLocked(True)
        self.plot.setMouseEnabled(True, True)
        self.points, self._spokes = scatter(self.plot, 7, 0), curve(self.plot, 1, "pairs")
        self.neighbours, self.star = (
            scatter(self.plot, 11, 2),
            scatter(self.plot, STAR_SIZE + 10, 3),
        )
        self.star.setSymbol("star")
        self._names: list[pg.TextItem] = []

        self.thumbnail = QFrame(self, frameShape=QFrame.Shape.StyledPanel)
        self.thumbnail.setAutoFillBackground(True)
        self.thumbnail.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture, self.caption = QLabel(), label()
        layout = column(self._picture, self.caption)
        layout.setContentsMargins(6, 6, 6, 6)
        self.thumbnail.setLayout(layout)
        self.thumbnail.hide()
        self.plot.scene().sigMouseMoved.connect(self.hover)
        theme.changed.connect(self._redraw)

    def show_projection(self, projection: "Projection | None") -> None:
        self.projection, self._prediction, self.places = projection, None, _NOWHERE
        self._redraw()
        self.show_everything()

    def show_everything(self) -> None:
        if self.projection:
            xy = np.vstack([self.projection.xy, self.places])
            (left, bottom), (right, top) = xy.min(axis=0), xy.max(axis=0)
            self.plot.setRange(xRange=(left, right), yRange=(bottom, top), padding=0.06)

    def show_star(self, prediction: Prediction | None, places: Array = _NOWHERE) -> None:
        self._prediction, self.places = prediction, places
        labels = [neighbour.label for neighbour in prediction.neighbours] if prediction else []
        colours = [self._colours.get(name, theme.label_colour(name)) for name in labels]
        show_points(self.neighbours, places[1:], range(len(labels)), colours, rim=1)
        show_spokes(self._spokes, places[0] if prediction else (0, 0), places[1:])
        ink, paper = theme.colours().ink, theme.colours().paper
        fill = pg.mkBrush(see_through(paper, 0.45))  # the nearest neighbours often lie under it
        self.star.setData(pos=places[:1], brush=fill, pen=line_pen(ink, width=2))
        if prediction and not self.plot.viewRect().contains(QPointF(*places[0])):
            self.show_everything()

    def rows(self) -> Rows:
        yield ["id", "label", "x", "y"]
        if self.projection:
            shown = self.projection.exemplars
            yield from zip(shown.ids, shown.labels, *self.projection.xy.T.tolist(), strict=True)

    def hover(self, position: QPointF) -> None:
        """Show the exemplar at this place of the scene, if there is one."""
        place = self.plot.getViewBox().mapSceneToView(position)
        if self._prediction and len(spots := self.neighbours.pointsAt(place)):
            near = self._prediction.neighbours[spots[0].index()]
            bitmap, caption = near.bitmap, f"{near.label}, {near.source}"
        elif self.projection and len(spots := self.points.pointsAt(place)):
            shown, row = self.projection.exemplars, spots[0].index()
            bitmap, caption = (
                unpack(shown.packed[row]),
                f"{shown.labels[row]}, {shown.sources[row]}",
            )
        else:
            self.thumbnail.hide()
            return
        self._picture.setPixmap(pixmap(bitmap, _THUMBNAIL, self.devicePixelRatioF()))
        self.caption.setText(caption[:30])
        self.thumbnail.adjustSize()
        pointer, size = self.plot.mapFromScene(position), self.thumbnail.size()
        left = (
            pointer.x() - size.width() - 12 if pointer.x() > self.width() / 2 else pointer.x() + 12
        )
        self.thumbnail.move(QPoint(left, max(pointer.y() - size.height() - 12, 0)))
        self.thumbnail.show()

    def leaveEvent(self, event: QEvent) -> None:
        self.thumbnail.hide()

    def _name_clusters(self) -> None:
        """So that colour is not the only way to tell labels apart."""
        while self._names:
            self.plot.removeItem(self._names.pop())
        if self.projection and len(self._colours) <= _LEGEND_ENTRIES:
            for name, centre in self.projection.centres().items():
                paper = see_through(theme.colours().paper, 0.75)
                text = pg.TextItem(name[:12], theme.colours().ink, anchor=(0.5, 0.5), fill=paper)
                text.setPos(*centre)
                text.setZValue(0.5)
                self.plot.addItem(text, ignoreBounds=True)
                self._names.append(text)

    def _redraw(self) -> None:
        self.thumbnail.hide()
        labels = self.projection.exemplars.labels if self.projection else np.empty(0, str)
        names, codes = np.unique(labels, return_inverse=True)
        self._colours = dict(zip(names.tolist(), theme.label_colours(names.tolist()), strict=True))
        faded = [see_through(colour, 0.8) for colour in self._colours.values()]
        show_points(
            self.points, self.projection.xy if self.projection else _NOWHERE, codes, faded, rim=0.15
        )
        entries = [("●", colour, name[:12]) for name, colour in self._colours.items()]
        self.show_legend(entries[:_LEGEND_ENTRIES])
        self._name_clusters()
        self.label_axes(*self.projection.axes if self.projection else ("", ""))
        self.show_star(self._prediction, self.places)
