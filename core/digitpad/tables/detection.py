"""Find the ruled tables in a picture."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from digitpad.arrays import Array
from digitpad.tables.combs import find_combs
from digitpad.tables.dewarp import Warp, find_warps
from digitpad.tables.grid import Grid
from digitpad.tables.lattice import Lattice
from digitpad.tables.layout import find_tables
from digitpad.tables.ridges import to_density
from digitpad.tables.rules import find_rules

WORKING_PIXELS = 1_000_000
MAX_WORKING_SIDE = 8000
MIN_SHORT_SIDE = 24
MIN_LONG_SIDE = 100


def find_grids(grey: Array) -> list[Grid]:
    """Find ruled tables, rows of boxes and combs in a scan or a photo.

    Straight lines give a warp that undoes tilt, perspective and curl. In the flat view, rules
    are followed across their breaks, and those that cross most of each other make a table.

    Parameters
    ----------
    grey : uint8 array of shape (height, width), upright, with dark rules on light paper.
        It is reduced to about a megapixel, at which a cell needs a side of 12 pixels.

    Returns
    -------
    grids : largest first, in the picture's own pixels
    """
    short, long = sorted(grey.shape)
    factor = max(round((grey.size / WORKING_PIXELS) ** 0.5), long // MAX_WORKING_SIDE + 1)
    if short < MIN_SHORT_SIDE * factor or long < MIN_LONG_SIDE:
        return []
    small = cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    density = to_density(small)
    tables: list[Grid] = []
    combs: list[Grid] = []
    for warp in find_warps(density):
        level, upright = find_rules(warp.flatten(density), warp.inside(density.shape))
        if len(level) and len(upright):
            candidates = Lattice.of(level, upright)
            tables += _in_picture(find_tables(candidates), warp, factor)
            combs += _in_picture(find_combs(candidates), warp, factor)
    # A table's last row looks like a comb, and a frame around it like a table of fewer cells.
    grids: list[Grid] = []
    for grid in sorted(tables, key=lambda table: -table.anchors.size) + combs:
        if not any(_overlaps(grid, other) or _overlaps(other, grid) for other in grids):
            grids.append(grid)
    return sorted(grids, key=_area, reverse=True)


def _in_picture(grids: Iterator[Grid], warp: Warp, factor: int) -> list[Grid]:
    return [replace(grid, corners=(warp.to_picture(grid.corners) + 0.5) * factor) for grid in grids]


def _area(grid: Grid) -> float:
    return cv2.contourArea(grid.corners[[0, 0, -1, -1], [0, -1, -1, 0]].astype(np.float32))


def _overlaps(grid: Grid, other: Grid) -> bool:
    """Whether the other covers this one, by a point low in each cell, as a comb's are tall."""
    middles = (grid.corners[:, :-1] + grid.corners[:, 1:]) / 2
    return bool((other.cell_of(0.1 * middles[:-1] + 0.9 * middles[1:]) >= 0).mean() > 0.3)
