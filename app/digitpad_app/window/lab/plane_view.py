"""The playground's plane, whose star can be dragged and which can be zoomed."""

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from digitpad.lab.playground import View
from digitpad_app.window.lab.canvas import Canvas


class PlaneView(Canvas):
    star_moved = Signal(float, float)
    zoomed = Signal(object)
    """The `View` that is in sight."""

    def __init__(self) -> None:
        super().__init__("The plane", zooms=True)
        # The plot draws the star; this is an unseen handle on top of it.
        unseen = {"pen": pg.mkPen(None), "brush": pg.mkBrush(None), "hoverBrush": pg.mkBrush(None)}
        self.star = pg.TargetItem(size=26, symbol="o", hoverPen=pg.mkPen("#888888"), **unseen)
        self.star.setZValue(100)
        self.star.setCursor(Qt.CursorShape.OpenHandCursor)
        self.box.addItem(self.star, ignoreBounds=True)
        self.star.sigPositionChanged.connect(self._tell_of_star)
        self.box.sigRangeChangedManually.connect(self._tell_of_zoom)
        self.box.sigResized.connect(self._tell_of_zoom)

    def look_at(self, view: View) -> None:
        """With equal axes more is in sight than was asked for, and the regions fill that too."""
        self.box.setRange(xRange=view[::2], yRange=view[1::2], padding=0)
        self._tell_of_zoom()

    def zoom(self, factor: float) -> None:
        """About the star."""
        self.box.scaleBy((1 / factor, 1 / factor), self.star.pos())
        self._tell_of_zoom()

    def _tell_of_star(self) -> None:
        self.star_moved.emit(*self.star.pos())

    def _tell_of_zoom(self) -> None:
        (left, right), (bottom, top) = self.box.viewRange()
        self.zoomed.emit(View(left, bottom, right, top))
