"""Ruled tables are found with the right cells, and other ruled things are not tables."""

import cv2
import numpy as np
import pytest

from digitpad.tables import find_grids
from support.tables import (
    draw_table,
    photograph,
    printed_page,
    random_table,
    ruled_paper,
    writing_everywhere,
)


def grids_in(grey):
    return find_grids(grey, writing_everywhere(grey))


def numbers(row, column):
    return str((37 * row + 11 * column) % 120) if (row + column) % 5 else ""


def digits(row, column):
    return str((3 * row + 7 * column) % 10)


def is_found(table, grey=None):
    grids = grids_in(table.grey if grey is None else grey)
    return [grid.shape for grid in grids] == [table.shape] and np.array_equal(
        grids[0].cell_of(table.centres), table.anchors.reshape(-1, 2)
    )


def shapes(paper, **camera):
    grey, _ = photograph(paper, [(0, 0)], np.random.default_rng(0), **camera)
    return [grid.shape for grid in grids_in(grey)]


def paper_of(*arguments, **options):
    return draw_table(*arguments, noise=0, **options).grey / 235


@pytest.mark.parametrize("shape", [(1, 2), (2, 2), (3, 1), (2, 12), (9, 9), (24, 3)])
def test_every_shape_is_found_with_its_corners(shape):
    table = draw_table(*shape, texts=numbers, tilt=4, perspective=0.04)
    (grid,) = grids_in(table.grey)
    assert grid.shape == shape
    assert np.abs(grid.corners - table.corners).max() < 3


HARDSHIPS = {
    "tilt left": {"tilt": 25},
    "tilt right": {"tilt": -25},
    "perspective": {"perspective": 0.15},
    "curl": {"curl": 0.03},
    "shadow": {"shadow": 0.6},
    "moire": {"moire": 0.08},
    "faint": {"darkness": 0.12},
    "broken": {"breaks": 0.4},
    "thick border": {"thickness": 1, "border": 7},
    "hairlines in a bold frame": {"thickness": 1, "border": 9, "blur": 1.3},
    "marker pen": {"thickness": 9, "cell": (150, 110)},
    "drawn by hand": {"wobble": 4, "cell": (130, 80)},
    "digits across rules": {"stray": 0.35},
    "uneven columns": {"uneven": 1.5},
    "no border": {"style": "open"},
    "no sides": {"style": "open sides"},
    "tight rows": {"cell": (54, 22), "thickness": 1},
    "merged header": {"merged": [(0, 0, 2, 1), (0, 1, 1, 5)]},
    "title row": {"merged": [(0, 0, 1, 6)]},
    "short rule in a header": {"merged": [(0, c, 2, c + 1) for c in (0, 1, 2, 5)] + [(0, 3, 1, 5)]},
}


@pytest.mark.parametrize("hardship", HARDSHIPS)
def test_a_table_is_found_through(hardship):
    assert is_found(draw_table(8, 6, texts=numbers, **HARDSHIPS[hardship]))


def test_most_tables_are_found_through_all_hardships_at_once():
    right = 0
    for table in map(random_table, range(10)):
        grids = grids_in(table.grey)
        if [grid.shape for grid in grids] == [table.shape]:
            right += 1
            assert (grids[0].anchors >= table.anchors).all(), "separate cells were merged"
    assert right >= 9


@pytest.mark.parametrize("style", ["ruled", "comb", "boxes"])
@pytest.mark.parametrize("texts", [None, digits, lambda row, column: "1"])
def test_a_row_of_boxes_or_a_comb_is_one_row(style, texts):
    assert is_found(draw_table(1, 8, texts=texts, cell=(48, 60), style=style, tilt=3))


def test_the_edge_of_the_picture_may_cut_off_the_border():
    table = draw_table(6, 6, texts=numbers)
    (grid,) = grids_in(table.grey[80:, 85:])
    assert np.array_equal(grid.cell_of(table.centres - (85, 80)), table.anchors.reshape(-1, 2))


def test_a_large_photo_is_answered_in_its_own_pixels():
    table = draw_table(5, 4, texts=numbers, tilt=6)
    (grid,) = grids_in(table.grey.repeat(7, axis=0).repeat(7, axis=1))
    assert np.abs(grid.corners / 7 - table.corners).max() < 2
    assert grid.cell_height == pytest.approx(7 * 56, rel=0.02)
    assert grid.angle == pytest.approx(6, abs=0.3)


def test_large_writing_has_the_picture_reduced_further_without_losing_a_rule():
    table = draw_table(5, 4, texts=numbers, tilt=6)
    centres = 4 * table.centres.reshape(-1, 2)
    grey = table.grey.repeat(4, axis=0).repeat(4, axis=1)
    (grid,) = find_grids(grey, np.hstack([centres - 65, centres + 65]))
    assert np.abs(grid.corners / 4 - table.corners).max() < 2


def test_a_table_is_looked_for_only_where_there_is_writing():
    grey = np.hstack([draw_table(5, 3).grey, draw_table(5, 4).grey])
    assert [grid.shape for grid in find_grids(grey, [(100, 80, 120, 110)])] == [(5, 3)]
    assert find_grids(grey, []) == []


def test_a_register_of_many_squares_is_a_table():
    merged = [(row, 0, row + 1, 4) for row in range(24)]
    assert shapes(paper_of(24, 31, cell=(24, 24), thickness=1, merged=merged)) == [(24, 28)]


def test_a_table_that_follows_the_lines_of_squared_paper_is_found_alone():
    page = np.ones((900, 1200))
    page[10::30] = page[:, 10::30] = 0.8
    page[210:710, 210:710] *= paper_of(6, 4, texts=numbers, cell=(90, 60))
    assert shapes(page, tilt=1) == [(6, 4)]


def test_neighbours_whose_rules_line_up_stay_apart_and_the_largest_comes_first():
    small, large = paper_of(5, 3, texts=numbers), paper_of(5, 4, texts=numbers)
    assert shapes(np.hstack([small[:, :-55], large[:, 55:]]), tilt=5) == [(5, 4), (5, 3)]
    assert shapes(np.vstack([large[:-55], paper_of(2, 4)[55:]]), tilt=5) == [(5, 4), (2, 4)]


def test_a_table_is_found_among_print_and_inside_a_frame():
    page = printed_page()
    page[300:720, 40:540] = paper_of(5, 4, texts=numbers)
    page[[10, 11, -11, -10], 10:-10] = page[10:-10, [10, 11, -11, -10]] = 0.2
    assert shapes(page, tilt=2) == [(5, 4)]


@pytest.mark.parametrize("kind", ["lined", "squared"])
@pytest.mark.parametrize("seed", [0, 1])
def test_notebook_paper_is_no_table_but_may_have_one_drawn_on_it(kind, seed):
    page = ruled_paper(kind, seed, pitch=38)
    assert shapes(page, tilt=3) == []
    page[500:976, 200:700] *= paper_of(6, 4, texts=numbers, wobble=1.5)
    assert shapes(page, tilt=3) == [(6, 4)]


@pytest.mark.parametrize("letter", [9, 16, 40])
def test_a_page_of_print_is_no_table(letter):
    assert shapes(printed_page(size=(700, 600), letter=letter)) == []


def test_a_lone_box_and_an_underline_are_no_tables():
    box = paper_of(1, 1, texts=[["1171"]], cell=(200, 50))
    assert shapes(box) == []
    assert shapes(paper_of(1, 1, texts=[["1111"]], cell=(200, 50), style="open sides")[75:]) == []


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (40, 40), (1, 5000), (30, 40000), (400, 500)])
def test_noise_and_blank_paper_of_any_size_hold_nothing(shape):
    assert grids_in(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)) == []
    assert grids_in(np.zeros(shape, np.uint8)) == []


def test_a_nearly_invisible_rule_is_found_where_the_spacing_calls_for_one():
    paper = paper_of(10, 4)
    paper[118:135] = np.where(paper[100] > 0.9, 1 - 0.07 * (1 - paper[118:135]), paper[118:135])
    height, width = paper.shape
    sheet = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    far = cv2.getPerspectiveTransform(
        sheet, sheet + np.float32([(60, 0), (-60, 0), (0, 0), (0, 0)])
    )
    assert shapes(cv2.warpPerspective(paper, far, (width, height), borderValue=1), noise=0) == [
        (10, 4)
    ]
