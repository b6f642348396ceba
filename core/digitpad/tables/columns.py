"""Tables without rules: numbers that line up in columns from one line of writing to the next."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from digitpad.arrays import Array

MIN_ROWS = 3
MIN_COLUMNS = 2
MAX_LINE_GAP = 4.0
"""In heights of a number; a larger gap between lines ends a table."""
MAX_SCATTER = 0.15
"""How far a column's numbers may typically stray, as a share of the distance to the next column."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """An unruled table.

    Attributes
    ----------
    members : array of shape (n,), the indices of the table's numbers
    cells : array of shape (n, 2), the row and column of each; a cell that none names is empty
    """

    members: Array
    cells: Array

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        rows, columns = self.cells.max(axis=0) + 1
        return int(rows), int(columns)


def align_columns(boxes: ArrayLike, lines: ArrayLike) -> list[Alignment]:
    """Find the numbers that are written in columns.

    A table is a run of three or more lines with gutters of blank paper running through them all,
    at most one number of a line between two gutters, and columns that keep to their left edges,
    middles or right edges. The page may be tilted.

    Parameters
    ----------
    boxes : array of shape (n, 4), the left, top, right and bottom of each number
    lines : array of shape (n,), the line of writing that each is on, counted from the top

    Returns
    -------
    tables : from the top of the page down; empty if nothing lines up
    """
    box, line = np.asarray(boxes, float).reshape(-1, 4), np.asarray(lines)
    rows = [np.flatnonzero(line == index) for index in np.unique(line)]
    if len(rows) < MIN_ROWS or len(box) == len(rows):
        return []
    box = _deskew(box, rows)
    tables, start = [], 0
    while start + MIN_ROWS <= len(rows):
        run = _longest_run(box, rows[start:])
        table = _as_table(box, run)
        tables += [table] if table else []
        start += len(run) if table else 1
    return tables


def _deskew(boxes: Array, rows: list[Array]) -> Array:
    """Turn the boxes' centres so that the lines are level."""
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    offsets = np.concatenate([centres[row] - centres[row].mean(axis=0) for row in rows])
    angle = np.arctan2(offsets[:, 0] @ offsets[:, 1], offsets[:, 0] @ offsets[:, 0])
    turned = centres @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return np.asarray(boxes + np.tile(turned - centres, 2))


def _columns(boxes: Array) -> Array:
    """Each box's column, by the gaps in the boxes' projection profile."""
    # Wide numbers overlap the next column a little, and narrow ones stray by more than their width.
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    middle, reach = boxes[:, 0] + width / 2, np.maximum(0.35 * width, 0.5 * height)
    left, right = middle - reach, middle + reach
    order = np.argsort(left)
    gutters = left[order][1:] > np.maximum.accumulate(right[order])[:-1]
    return np.asarray(np.append(0, gutters.cumsum())[np.argsort(order)])


def _cells(boxes: Array, rows: list[Array]) -> Array:
    row = np.repeat(np.arange(len(rows)), [len(members) for members in rows])
    return np.column_stack([row, _columns(boxes[np.concatenate(rows)])])


def _longest_run(boxes: Array, rows: list[Array]) -> list[Array]:
    """The first lines, up to one that lies far below or would put two numbers into one cell."""
    for count in range(1, len(rows)):
        above, below = boxes[rows[count - 1]], boxes[rows[count]]
        height = np.median(above[:, 3] - above[:, 1])
        keys = _cells(boxes, rows[: count + 1]) @ [len(boxes), 1]
        far = below[:, 1].min() - above[:, 3].max() > MAX_LINE_GAP * height
        if far or len(np.unique(keys)) < len(keys):
            return rows[:count]
    return rows


def _as_table(boxes: Array, rows: list[Array]) -> Alignment | None:
    # A lone number above the first full line is a title or a date.
    if len(rows) < MIN_ROWS or len(rows[0]) < MIN_COLUMNS:
        return None
    members, cells = np.concatenate(rows), _cells(boxes, rows)
    filled = np.bincount(cells[:, 1])
    if (filled >= 2).sum() < max(MIN_COLUMNS, 0.7 * len(filled)) or filled.mean() < len(rows) / 2:
        return None
    left, right = boxes[members, 0], boxes[members, 2]
    marks = np.column_stack([left, (left + right) / 2, right])
    columns = [marks[cells[:, 1] == column] for column in range(len(filled))]
    gaps = np.diff([column[:, 1].mean() for column in columns])
    room = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    scatter = np.array([column.std(axis=0).min() for column in columns])
    return Alignment(members, cells) if (scatter <= MAX_SCATTER * room).all() else None
