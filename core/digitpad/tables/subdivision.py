"""Tables that rule only their columns, only their rows, or only every few rows."""

import numpy as np
from numpy.typing import ArrayLike

from digitpad.arrays import Array
from digitpad.tables.columns import MIN_ROWS, SAME_NUMBER, SAME_ROW
from digitpad.tables.grid import Grid
from digitpad.tables.profiles import bands, cuts

MIN_CROWDED = 0.6
"""The share of a row's numbers that must share a cell. A correction or two makes no new row."""


def subdivide(grid: Grid, boxes: ArrayLike) -> Grid:
    """Add the rules that the writing implies: at the gaps between its lines, and its columns.

    Parameters
    ----------
    boxes : array of shape (n, 4), the left, top, right and bottom of each number on the page
    """
    box = np.asarray(boxes, float).reshape(-1, 4)
    box = box[grid.cell_of((box[:, :2] + box[:, 2:]) / 2)[:, 0] >= 0]
    centres, (widths, heights) = (box[:, :2] + box[:, 2:]) / 2, (box[:, 2:] - box[:, :2]).T
    grid = _restore_walls(grid, centres)
    if len(box) < MIN_ROWS:
        return grid
    size = np.quantile(heights, 0.75)
    # Two lines in a cell of the usual height are a fraction, or a highest and a lowest reading.
    grid = _split_rows(grid, centres, SAME_ROW * size / 2, 1.6 * grid.cell_height)
    return _split_rows(grid.T, centres[:, ::-1], (widths + SAME_NUMBER * size) / 2, 0).T


def _restore_walls(grid: Grid, centres: Array) -> Grid:
    """A merged cell with numbers in several of its positions is cells whose wall is broken."""
    filled = np.unique(grid.unmerged.cell_of(centres), axis=0)
    cells, counts = np.unique(grid.anchors[tuple(filled.T)], axis=0, return_counts=True)
    is_broken = (grid.anchors[:, :, None] == cells[counts > 1]).all(axis=3).any(axis=2)
    return Grid(grid.corners, np.where(is_broken[..., None], grid.unmerged.anchors, grid.anchors))


def _split_rows(grid: Grid, centres: Array, reach: Array, tall: float) -> Grid:
    """Split crowded rows where no number reaches. Only one that is `tall` is split in just two."""
    rules, columns = np.arange(len(grid.corners)), grid.cell_of(centres)[:, 1]
    levels = grid.rule_levels(centres[:, 0])
    rows = ((centres[:, 1] >= levels).sum(axis=0) - 1).clip(0, len(rules) - 2)
    top, bottom = np.take_along_axis(levels, np.stack([rows, rows + 1]), 0)
    # In rows from the top, so that a line of writing follows the rules through perspective.
    low, high = (rows + (centres[:, 1] + side * reach - top) / (bottom - top) for side in (-1, 1))
    places = rules.astype(float)
    for own in (rows == row for row in np.unique(rows)):
        new = cuts(bands(low[own], high[own]))
        line, cell = np.searchsorted(new, low[own]), columns[own]
        crowded = [each for each in np.unique(cell) if np.ptp(line[cell == each])]
        is_roomy = len(new) > 1 or (bottom - top)[own].mean() > tall
        if (
            is_roomy
            and len(new) * len(crowded) >= 3
            and np.isin(cell, crowded).mean() >= MIN_CROWDED
        ):
            places = np.union1d(places, new)
    if len(places) == len(rules):
        return grid
    corners = np.apply_along_axis(lambda each: np.interp(places, rules, each), 0, grid.corners)
    parents = places[:-1].astype(int)
    anchors = grid.anchors[parents]
    is_own = anchors[..., 0] == parents[:, None]
    first = np.searchsorted(parents, anchors[..., 0])
    anchors[..., 0] = np.where(is_own, np.arange(len(parents))[:, None], first)
    return Grid(corners, anchors)
