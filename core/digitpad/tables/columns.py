"""Tables without rules: numbers that line up in rows and columns."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from digitpad.arrays import Array
from digitpad.tables.grid import Grid, positions
from digitpad.tables.profiles import bands, cuts, fit_skew

MIN_ROWS = 3
MIN_COLUMNS = 2
MAX_SCATTER = 0.15
"""How far a column's numbers may typically stray, as a share of the distance to the next column."""

# In heights of a digit.
MAX_ROW_PITCH = 5.0
SAME_ROW = 0.7
"""Numbers whose middles differ less in height are on one line."""
SAME_NUMBER = 1.45
"""A narrower gap may lie within a number."""


def align_columns(boxes: ArrayLike, tilt: float = 0.0) -> list[Grid]:
    """Find the numbers that are written in columns.

    A table is a run of three or more lines with gutters of blank paper running through them all,
    at most one number of a line between two gutters, and columns that keep to their left edges,
    middles or right edges. The page may be tilted and in perspective.

    Parameters
    ----------
    boxes : array of shape (n, 4), the left, top, right and bottom of each number
    tilt : radians by which the lines fall to the right, roughly

    Returns
    -------
    grids : from the top of the page down; empty if nothing lines up
    """
    box = np.asarray(boxes, float).reshape(-1, 4)
    if len(box) <= MIN_ROWS:
        return []
    centres, (widths, heights) = (box[:, :2] + box[:, 2:]) / 2, (box[:, 2:] - box[:, :2]).T
    origin, size = centres.mean(axis=0), np.median(heights)
    # Two shears, each with a keystone, make the rows level and then the columns upright.
    x, y = (centres - origin).T / size
    a, b = fit_skew(x, y, np.tan(tilt), 0.2)
    y = y - (a + b * y) * x
    c, d = fit_skew(y, x, -a / (1 + a * a), 0.5)
    x = x - (c + d * x) * y

    def in_picture(grid: Grid) -> Grid:
        u, v = np.moveaxis(grid.corners, -1, 0)
        u = (u + c * v) / (1 - d * v)
        return replace(grid, corners=np.dstack([u, (v + a * u) / (1 - b * u)]) * size + origin)

    edges = x[:, None] + np.outer(widths / size, (-0.5, 0, 0.5))
    return [in_picture(grid) for grid in _tables(edges, y)]


def _tables(edges: Array, y: Array) -> Iterator[Grid]:
    """`edges` are each number's left, middle and right, and `y` is its level."""
    order = np.argsort(edges[:, 0])
    edges, y = edges[order], y[order]
    lines = bands(y - SAME_ROW / 2, y + SAME_ROW / 2)
    line = np.searchsorted(cuts(lines), y)
    rows, levels = [edges[line == n] for n in range(len(lines))], lines.mean(axis=1)
    start = 0
    while start + MIN_ROWS <= len(rows):
        stop = start + _longest_run(rows[start:], lines[start:])
        if _is_table(rows[start:stop]):
            numbers = np.vstack(rows[start:stop])
            across = [numbers.min() - 1, *cuts(_columns(numbers)), numbers.max() + 1]
            down = [levels[start] - 0.75, *cuts(lines[start:stop]), levels[stop - 1] + 0.75]
            yield Grid(
                np.dstack(np.meshgrid(across, down)), positions(stop - start, len(across) - 1)
            )
            start = stop
        else:
            start += 1


def _columns(numbers: Array) -> Array:
    """Shape (n, 2): where each column starts and stops."""
    # As far as the middle of the outermost digit. A narrow number strays by more than its width.
    reach = np.maximum((numbers[:, 2] - numbers[:, 0]) / 2 - 0.2, 0.5)
    return bands(numbers[:, 1] - reach, numbers[:, 1] + reach)


def _longest_run(rows: list[Array], lines: Array) -> int:
    """How many lines come before one that lies far below or would put two numbers into one cell."""
    left, right = np.vstack([np.dstack([row[:-1], row[1:]]) for row in rows]).transpose(2, 0, 1)
    apart, pairs = right[:, 0] - left[:, 2] > SAME_NUMBER, np.cumsum([len(row) - 1 for row in rows])
    for count in range(len(rows)):
        walls = cuts(_columns(np.vstack(rows[: count + 1])))
        shared = np.searchsorted(walls, left[:, 1]) == np.searchsorted(walls, right[:, 1])
        is_far = count and lines[count].mean() - lines[count - 1].mean() > MAX_ROW_PITCH
        is_tangled = np.ptp(lines[count]) > SAME_ROW + 1
        if is_far or is_tangled or (shared & apart)[: pairs[count]].any():
            return count
    return len(rows)


def _is_table(rows: list[Array]) -> bool:
    # A lone number above the first full line is a title or a date.
    if len(rows) < MIN_ROWS or len(rows[0]) < MIN_COLUMNS:
        return False
    numbers = np.vstack(rows)
    column = np.searchsorted(cuts(_columns(numbers)), numbers[:, 1])
    filled = np.bincount(column)
    if (filled >= 2).sum() < max(MIN_COLUMNS, 0.6 * len(filled)) or filled.mean() < 0.4 * len(rows):
        return False
    columns = [numbers[column == n] for n in range(len(filled))]
    gaps = np.diff([each[:, 1].mean() for each in columns])
    room = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    return bool(([each.std(axis=0).min() for each in columns] <= MAX_SCATTER * room).all())
