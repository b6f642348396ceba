"""The 32x32 bitmap that the engine sees, alone or laid over a neighbour's."""

from functools import lru_cache

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from digitpad.arrays import SIDE, Bitmap
from digitpad.bitmap import overlay
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import bitmap_image, coded_image, draw_card
from digitpad_app.window.kit.widgets import describe

ONLY_DRAWING, ONLY_NEIGHBOUR = "#e76300", "#3f90da"
_PADDING = 6


class BitmapView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bitmap: Bitmap | None = None
        self.other: Bitmap | None = None
        self.fit(0)
        describe(
            self,
            "What it sees",
            "The ink, centred and shrunk to 32 by 32 pixels: all that the engine knows. "
            "Select a neighbour to see where the two differ.",
        )

    def fit(self, side: int) -> None:
        """Take about `side` pixels each way, in whole cells."""
        side = max(side // SIDE, 5) * SIDE + 2 * _PADDING
        self.setFixedSize(side, side)

    def show_bitmap(self, bitmap: Bitmap | None, other: Bitmap | None = None) -> None:
        self.bitmap, self.other = bitmap, other
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, ratio = theme.colours(), self.devicePixelRatioF()
        # A whole number of screen pixels a cell keeps all cells alike at any display scale.
        cell = int((self.width() - 2 * _PADDING) * ratio / SIDE) / ratio
        near = round((self.width() - cell * SIDE) / 2 * ratio) / ratio
        place = QRectF(near, near, cell * SIDE, cell * SIDE)
        with QPainter(self) as painter:
            draw_card(painter, QRectF(self.rect()))
            if self.bitmap is not None and self.other is not None:
                shades = [colours.paper, ONLY_DRAWING, ONLY_NEIGHBOUR, colours.ink]
                painter.drawImage(place, coded_image(overlay(self.bitmap, self.other), *shades))
            elif self.bitmap is not None:
                painter.drawImage(place, bitmap_image(self.bitmap))
            grid, pen = QColor(colours.muted), painter.pen()
            grid.setAlphaF(0.16)
            pen.setColor(grid)
            pen.setWidth(0)
            painter.setPen(pen)
            painter.drawLines(_grid_lines(near, cell))


@lru_cache(maxsize=4)
def _grid_lines(near: float, cell: float) -> list[QLineF]:
    steps = [near + cell * number for number in range(SIDE + 1)]
    down = [QLineF(step, near, step, steps[-1]) for step in steps]
    return down + [QLineF(near, step, steps[-1], step) for step in steps]
