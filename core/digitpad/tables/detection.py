"""Find the ruled tables in a picture."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from digitpad.arrays import Array
from digitpad.tables.combs import find_combs
from digitpad.tables.dewarp import Warp, find_clusters, fit_warp
from digitpad.tables.grid import Grid
from digitpad.tables.lattice import Lattice
from digitpad.tables.layout import find_tables
from digitpad.tables.ridges import join_dashes, to_density
from digitpad.tables.rules import find_rules

WORKING_PIXELS = 1_000_000
WORKING_DIGIT = 30
"""A picture is reduced until its digits are this many pixels high."""
MAX_WORKING_SIDE = 8000
MIN_SHORT_SIDE = 24
MIN_LONG_SIDE = 100
MIN_DASHED_DIGITS = 6


def find_grids(grey: Array, marks: ArrayLike) -> list[Grid]:
    """Find the ruled tables, rows of boxes and combs that have writing in them.

    Straight lines give a warp that undoes tilt, perspective and curl. In the flat view, rules
    are followed across their breaks, and those that cross most of each other make a table.

    Parameters
    ----------
    grey : uint8 array of shape (height, width), upright, with dark rules on light paper.
        It is reduced to about a megapixel, at which a cell needs a side of 12 pixels, or
        further if its digits are large.
    marks : array of shape (n, 4), the left, top, right and bottom of each digit

    Returns
    -------
    grids : largest first, in the picture's own pixels
    """
    boxes, (short, long) = np.asarray(marks, float).reshape(-1, 4), sorted(grey.shape)
    if not len(boxes):
        return []
    size = np.median(boxes[:, 3] - boxes[:, 1])
    factor = max(
        round((grey.size / WORKING_PIXELS) ** 0.5),
        long // MAX_WORKING_SIDE + 1,
        int(size / WORKING_DIGIT),
    )
    if short < MIN_SHORT_SIDE * factor or long < MIN_LONG_SIDE:
        return []
    density, boxes, size = to_density(_reduced(grey, factor)), boxes / factor, size / factor
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    tables, combs = _search(density, centres)
    if not tables and len(boxes) >= MIN_DASHED_DIGITS and np.ptp(centres[:, 1]) > 2 * size:
        tables, _ = _search(join_dashes(density, boxes, int(size / 4) * 2 + 1), centres)
    # A table's last row looks like a comb, and a frame around it like a table of fewer cells.
    grids: list[Grid] = []
    for grid in sorted(tables, key=lambda table: (-table.anchors.size, -_area(table))) + combs:
        if not any(_overlaps(grid, other) or _overlaps(other, grid) for other in grids):
            grids.append(grid)
    grids.sort(key=_area, reverse=True)
    return [replace(grid, corners=(grid.corners + 0.5) * factor) for grid in grids]


def _reduced(grey: Array, factor: float) -> Array:
    """OpenCV halves a picture several times as fast as it reduces it by any other factor."""
    while factor > 1:
        step = min(factor, 2)
        grey = cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        factor /= step
    return grey


def _search(density: Array, writing: Array) -> tuple[list[Grid], list[Grid]]:
    """Tables and combs. Lines are passed over unless they surround writing that is in no table."""
    tables: list[Grid] = []
    combs: list[Grid] = []
    for cluster in find_clusters(density):
        if not cluster.surrounds(writing).any():
            continue
        warp = fit_warp(cluster)
        level, upright = find_rules(warp.flatten(density), warp.inside(density.shape))
        if not (len(level) and len(upright)):
            continue
        candidates = Lattice.of(level, upright)
        for table in _in_picture(find_tables(candidates), warp):
            tables.append(table)
            writing = writing[table.cell_of(writing)[:, 0] < 0]
        if cluster.surrounds(writing).any():
            combs += _in_picture(find_combs(candidates), warp)
    return tables, combs


def _in_picture(grids: Iterator[Grid], warp: Warp) -> list[Grid]:
    return [replace(grid, corners=warp.to_picture(grid.corners)) for grid in grids]


def _area(grid: Grid) -> float:
    return cv2.contourArea(grid.corners[[0, 0, -1, -1], [0, -1, -1, 0]].astype(np.float32))


def _overlaps(grid: Grid, other: Grid) -> bool:
    """Whether the other covers this one, by a point low in each cell, as a comb's are tall."""
    middles = (grid.corners[:, :-1] + grid.corners[:, 1:]) / 2
    return bool((other.cell_of(0.1 * middles[:-1] + 0.9 * middles[1:]) >= 0).mean() > 0.3)
