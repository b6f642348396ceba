"""What the map and the playground both draw: labelled points, and a star joined to some."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from digitpad.arrays import Array
from digitpad_app.window.kit import theme
from digitpad_app.window.lab.plots import line_pen, see_through

STAR_SIZE = 24


def scatter(plot: Any, size: int, height: int) -> Any:
    """`height` orders the layers of a plot."""
    points = pg.ScatterPlotItem(size=size, pen=None)
    points.setZValue(height)
    plot.addItem(points, ignoreBounds=True)
    return points


def curve(plot: Any, height: int, connect: str = "finite") -> Any:
    line = pg.PlotCurveItem(antialias=True, connect=connect)
    line.setZValue(height)
    plot.addItem(line, ignoreBounds=True)
    return line


def show_points(
    points: Any, xy: Array, codes: Array | Sequence[int], colours: Sequence[QColor], rim: float
) -> None:
    """Point i has colour `codes[i]`, and a rim of ink with this opacity."""
    brushes = [pg.mkBrush(colour) for colour in colours]
    pen = line_pen(see_through(theme.colours().ink, rim))
    points.setData(pos=xy, brush=[brushes[code] for code in codes], pen=pen)


def show_spokes(spokes: Any, centre: Array | Sequence[float], ends: Array) -> None:
    """`spokes` is a curve that connects pairs."""
    pairs = np.stack([np.broadcast_to(centre, ends.shape), ends], axis=1).reshape(-1, 2)
    spokes.setData(*pairs.T, pen=line_pen(see_through(theme.colours().ink, 0.7)))
