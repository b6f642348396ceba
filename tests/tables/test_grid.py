"""A grid answers which cell a point is in, and where a cell is."""

import numpy as np

from digitpad.tables import Grid
from digitpad.tables.grid import positions


def sheared_grid():
    """Two rows of three cells, 20 by 10, whose rows drop by 1 in 4; two header cells are merged."""
    x, y = np.meshgrid(100.0 + 20 * np.arange(4), 50.0 + 10 * np.arange(3))
    anchors = positions(2, 3)
    anchors[0, 2] = 0, 1
    return Grid(np.stack([x, y + (x - 100) / 4], axis=-1), anchors)


def test_points_follow_the_slope_of_the_rules():
    assert sheared_grid().cell_of([(102, 62), (118, 62), (158, 83)]).tolist() == [
        [1, 0],
        [0, 0],
        [1, 2],
    ]


def test_points_outside_have_no_cell():
    assert (sheared_grid().cell_of([(99, 55), (161, 70), (150, 55), (102, 75)]) == -1).all()
    assert sheared_grid().cell_of([]).shape == (0, 2)


def test_a_merged_cell_is_one_cell():
    grid = sheared_grid()
    assert grid.cell_of([(150, 67)]).tolist() == [[0, 1]]
    assert grid.cell_box(0, 1) == grid.cell_box(0, 2) == (120, 55, 160, 75)
    assert grid.cell_box(1, 0) == (100, 60, 120, 75)
    assert (grid.shape, grid.box) == ((2, 3), (100, 50, 160, 85))
