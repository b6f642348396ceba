"""Numbers in columns without rules keep their columns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.tables import align_columns


def written(text, tilt=0.0, jitter=0.0, keystone=0.0):
    """The words of a text in a fixed-width hand, with their boxes."""
    rng, words, boxes = np.random.default_rng(0), [], []
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    for line, characters in enumerate(text.split("\n")):
        stop = 0
        for word in characters.split():
            start = characters.index(word, stop)
            stop = start + len(word)
            x, y = 10 * (start + stop) + jitter * rng.uniform(-1, 1), 50 * line
            x, y = np.array([x, y]) / (1 + keystone * (x + y))
            centre, half = np.array([cos * x - sin * y, sin * x + cos * y]), (10 * len(word), 15)
            words.append(word)
            boxes.append([*(centre - half), *(centre + half)])
    return words, np.reshape(boxes, (-1, 4))


def tables(text, tilt=0.0, **options):
    words, boxes = written(text, tilt, **options)
    found = []
    for grid in align_columns(boxes, np.radians(0.7 * tilt)):  # the tilt is only roughly known
        cells = np.full(grid.shape, "", object)
        for word, cell in zip(words, grid.cell_of((boxes[:, :2] + boxes[:, 2:]) / 2), strict=True):
            cells[tuple(cell)] += word if cell[0] >= 0 else ""
        found.append(cells.tolist())
    return found


@pytest.mark.parametrize("options", [{}, {"tilt": 12}, {"tilt": -20}, {"jitter": 12}])
def test_gaps_stay_empty_cells(options):
    text = "12    345    6\n7            89\n100   2      3\n      41     55"
    assert tables(text, **options) == [
        [["12", "345", "6"], ["7", "", "89"], ["100", "2", "3"], ["", "41", "55"]]
    ]


def test_rows_and_columns_may_converge():
    cells = [[str(10 + 8 * row + column) for column in range(8)] for row in range(10)]
    assert tables("\n".join(map("    ".join, cells)), keystone=-1.2e-4) == [cells]


def test_columns_may_keep_to_the_right():
    assert tables("    1      20\n12345       3\n   67  123456") == [
        [["1", "20"], ["12345", "3"], ["67", "123456"]]
    ]


def test_a_title_is_left_out_and_a_large_gap_parts_two_tables():
    block, cells = "1   2\n3   4\n5   6", [["1", "2"], ["3", "4"], ["5", "6"]]
    assert tables("2024\n" + block + "\n" * 5 + block) == [cells, cells]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1   2\n3   4",
        "12\n34\n56\n78",
        "1 23456 78 9\n12345 6 7890\n12 345678 9 1",
        "1       2\n   3        4\n      5        6",
    ],
)
def test_too_few_or_unaligned_numbers_are_no_table(text):
    assert tables(text) == []


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4), st.integers(0, 5)), max_size=25))
def test_any_boxes_give_whole_tables_or_none(numbers):
    boxes = [(30 * x, 40 * line, 30 * x + 10 * width, 40 * line + 25) for x, width, line in numbers]
    for grid in align_columns(boxes):
        assert grid.shape[0] >= 3 and grid.shape[1] >= 2
        assert (np.diff(grid.corners[..., 0], axis=1) > 0).all()
        assert (np.diff(grid.corners[..., 1], axis=0) > 0).all()
