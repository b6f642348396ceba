"""Points in a plane over their decision regions."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter

from digitpad.arrays import Array
from digitpad.lab.playground.points import CLASSES, Place, Points, View
from digitpad.store.spreadsheet import Rows
from digitpad_app.window.kit import theme
from digitpad_app.window.lab.marks import STAR_SIZE, curve, scatter, show_points, show_spokes
from digitpad_app.window.lab.plots import Canvas, line_pen, see_through

if TYPE_CHECKING:
    from digitpad.lab.playground.scene import PointAnswer, Regions, Scene, Warp

_NOWHERE = np.empty((0, 2))


def class_colours() -> list[QColor]:
    return [theme.label_colour(label) for label in range(CLASSES)]


class _Plane(Canvas):
    def __init__(self, name: str, point_size: int, help_text: str = "") -> None:
        super().__init__(name, help_text)
        self._table: Rows = ()
        self.plot.setAspectLocked(True)
        self.plot.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.regions = self._image(-2)
        self.points = scatter(self.plot, point_size, 0)

    def rows(self) -> Rows:
        return self._table

    def _image(self, height: int) -> Any:
        image = pg.ImageItem(axisOrder="row-major")
        image.setZValue(height)
        self.plot.addItem(image, ignoreBounds=True)
        return image

    def _show_points(self, xy: Array, labels: Array, view: View, axes: tuple[str, str]) -> None:
        self._table = [[*axes, "class"], *zip(*xy.T.tolist(), labels.tolist(), strict=True)]
        self.label_axes(*axes)
        self.plot.setRange(_square(view), padding=0)
        show_points(self.points, xy, labels, class_colours(), rim=0.7)

    def _show_regions(self, regions: "Regions") -> None:
        colours = np.array([[each.red(), each.green(), each.blue()] for each in class_colours()])
        self.regions.setImage(regions.paint(colours), autoLevels=False, rect=_square(regions.view))


class PlaneView(_Plane):
    star_moved = Signal(float, float)
    clicked = Signal(float, float)
    point_removed = Signal(int)

    def __init__(self) -> None:
        super().__init__("The plane", 8)
        self.voronoi = self._image(-1)
        self._spokes, self.ball = curve(self.plot, 1, "pairs"), curve(self.plot, 1)
        self.neighbours = scatter(self.plot, 11, 2)
        self.star = pg.TargetItem(size=STAR_SIZE + 4, symbol="star")
        self.star.setZValue(3)
        self.star.setCursor(Qt.CursorShape.OpenHandCursor)
        self.plot.addItem(self.star, ignoreBounds=True)
        self.star.sigPositionChanged.connect(self._tell_of_star)
        self.plot.scene().sigMouseClicked.connect(self._tell_of_click)
        self._shown: Points | None = None

    def shows(self, points: Points) -> bool:
        return points is self._shown

    def show_scene(self, points: Points, scene: "Scene | None", afresh: bool = False) -> None:
        """The points are drawn again only if they changed, which keeps a move of k quick."""
        if afresh or points is not self._shown:
            self._shown = points
            self._show_points(points.xy, points.labels, points.view, ("x", "y"))
        self.regions.setVisible(scene is not None)
        if scene:
            self._show_regions(scene.regions)
        self.voronoi.hide()

    def show_voronoi(self, points: Points, borders: Array) -> None:
        ink = QColor(theme.colours().ink)
        shades = np.array([[ink.red(), ink.green(), ink.blue(), a] for a in (0, 110)], np.uint8)
        rect = _square(points.view)
        self.voronoi.setImage(borders.view(np.uint8), levels=(0, 1), lut=shades, rect=rect)
        self.voronoi.show()

    def show_answer(self, points: Points, star: Place, answer: "PointAnswer | None") -> None:
        rows = answer.neighbours if answer else np.empty(0, int)
        show_points(self.neighbours, points.xy[rows], points.labels[rows], class_colours(), rim=1)
        show_spokes(self._spokes, star, points.xy[rows])
        ink = theme.colours().ink
        self.ball.setData(*(answer.ball if answer else _NOWHERE).T, pen=line_pen(ink, width=1.5))
        fill = class_colours()[answer.label] if answer else theme.colours().paper
        for set_brush in (self.star.setBrush, self.star.setHoverBrush):
            set_brush(fill)
        self.star.setPen(line_pen(ink, width=1.5))
        self.star.setHoverPen(line_pen(ink, width=2.5))

    def _tell_of_star(self) -> None:
        self.star_moved.emit(*self.star.pos())

    def _tell_of_click(self, event: Any) -> None:
        place = self.plot.getViewBox().mapSceneToView(event.scenePos())
        if event.button() == Qt.MouseButton.RightButton:
            if len(spots := self.points.pointsAt(place)):
                self.point_removed.emit(spots[0].index())
        elif not self.star.mouseHovering:
            self.clicked.emit(place.x(), place.y())


class WarpView(_Plane):
    def __init__(self) -> None:
        super().__init__("What the classifier is given", 5)
        self._mesh = curve(self.plot, -1)

    def show_warp(self, warp: "Warp", labels: Array) -> None:
        self._show_points(warp.xy, labels, warp.regions.view, warp.axes)
        self._show_regions(warp.regions)
        cut = np.pad(warp.mesh, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
        self._mesh.setData(*cut.T, pen=line_pen(see_through(theme.colours().ink, 0.25)))


def _square(view: View) -> QRectF:
    return QRectF(QPointF(*view.corner), QPointF(*view.corner) + QPointF(view.side, view.side))
