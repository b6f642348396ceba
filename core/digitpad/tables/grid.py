"""A ruled table as it lies in a picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from digitpad.arrays import Array

type Box = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Grid:
    """The cells of a ruled table, a row of boxes or a comb.

    Attributes
    ----------
    corners : array of shape (rows + 1, columns + 1, 2)
        The x and y at which the rules cross, in the picture's pixels. Where the picture's edge
        cuts a tilted table, some lie outside the picture.
    anchors : array of shape (rows, columns, 2)
        Each position's own row and column, or the top-left one of the merged cell that covers it.
    """

    corners: Array
    anchors: Array

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.corners.shape[0] - 1, self.corners.shape[1] - 1

    @property
    def T(self) -> "Grid":
        """The same table in the transposed picture."""
        return Grid(*(each.swapaxes(0, 1)[..., ::-1] for each in (self.corners, self.anchors)))

    @property
    def unmerged(self) -> "Grid":
        return Grid(self.corners, positions(*self.shape))

    @property
    def box(self) -> Box:
        """Left, top, right and bottom of the whole table."""
        return _bounds(self.corners)

    @property
    def cell_height(self) -> float:
        """The median height of a cell, in pixels."""
        return float(np.median(np.linalg.norm(np.diff(self.corners, axis=0), axis=2)))

    @property
    def angle(self) -> float:
        """The rows' mean direction in degrees; positive where they run down to the right."""
        across, down = (self.corners[:, -1] - self.corners[:, 0]).sum(axis=0)
        return float(np.degrees(np.arctan2(down, across)))

    def cell_box(self, row: int, column: int) -> Box:
        """Left, top, right and bottom of a cell; of all of it, if it is merged."""
        rows, columns = np.nonzero((self.anchors == self.anchors[row, column]).all(axis=2))
        return _bounds(self.corners[rows.min() : rows.max() + 2, columns.min() : columns.max() + 2])

    def rule_levels(self, x: Array) -> Array:
        """Shape (rows + 1, n): the y of each level rule at each x."""
        return np.array([np.interp(x, *rule.T) for rule in self.corners])

    def cell_of(self, points: ArrayLike) -> Array:
        """Find the cell that holds each point.

        Parameters
        ----------
        points : array of shape (n, 2), x and y

        Returns
        -------
        cells : array of shape (n, 2), row and column; -1 for a point outside the table.
            A merged cell answers with its top-left position.
        """
        x, y = np.asarray(points, float).reshape(-1, 2).T
        row = (y >= self.rule_levels(x)).sum(axis=0) - 1
        column = (x >= self.T.rule_levels(y)).sum(axis=0) - 1
        # One more row and column, which answer for the places before the first and past the last.
        answers = np.pad(self.anchors, ((0, 1), (0, 1), (0, 0)), constant_values=-1)
        return np.asarray(answers[row, column])


def positions(rows: int, columns: int) -> Array:
    """The anchors of a table with no merged cell."""
    return np.moveaxis(np.indices((rows, columns)), 0, -1)


def _bounds(corners: Array) -> Box:
    left, top = np.floor(corners.min(axis=(0, 1))).clip(0)
    right, bottom = np.ceil(corners.max(axis=(0, 1))).clip(0)
    return int(left), int(top), int(right), int(bottom)
