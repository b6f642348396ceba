"""Lines and columns of writing part a table where it has no rules."""

import numpy as np
import pytest

from digitpad.tables import Grid, subdivide
from digitpad.tables.grid import positions


def grid_of(x, y):
    """Its rows drop by 1 in 10."""
    x, y = np.meshgrid(np.array(x, float), y)
    return Grid(np.dstack([x, y + x / 10]), positions(len(y) - 1, len(x[0]) - 1))


def numbers(x, y):
    centres = grid_of(x, y).corners.reshape(-1, 2)
    return centres, np.hstack([centres, centres]) + np.array([-20, -15, 20, 15])


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0, 100, 200, 300], [0, 200]),
        ([0, 300], [0, 50, 100, 150, 200]),
        ([0, 100, 200, 300], [0, 50, 150, 200]),
    ],
    ids=["columns only", "rows only", "a lost rule"],
)
def test_each_number_gets_a_cell(x, y):
    centres, boxes = numbers([50, 150, 250], [25, 75, 125, 175])
    assert np.array_equal(
        subdivide(grid_of(x, y), boxes).cell_of(centres), positions(4, 3).reshape(-1, 2)
    )


def test_a_merged_heading_stays_merged():
    grid = grid_of([0, 100, 200], [0, 50, 200])
    grid.anchors[0, 1] = 0, 0
    anchors = subdivide(grid, numbers([50, 150], [75, 125, 175])[1]).anchors
    assert anchors[0].tolist() == [[0, 0], [0, 0]]
    assert np.array_equal(anchors[1:], positions(4, 2)[1:])


def test_two_readings_in_every_cell_make_no_new_rows():
    grid = grid_of([0, 100, 200, 300], [0, 80, 160])
    assert subdivide(grid, numbers([50, 150, 250], [20, 60, 100, 140])[1]).shape == (2, 3)


def test_a_correction_makes_no_new_row():
    grid = grid_of([0, 100, 200, 300, 400], [0, 50, 100, 200])
    boxes = np.vstack([numbers([50, 150, 250, 350], [25, 75, 175])[1], numbers([50], [125])[1]])
    assert subdivide(grid, boxes).shape == (3, 4)
