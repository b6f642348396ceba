"""Whole pages through the reader. Only the layout is compared, not which digits are read."""

from dataclasses import replace

import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.finder.maps import Kind
from digitpad.finder.writing import find_writing
from digitpad.numbers.layout import find_lines
from support.tables import draw_table, printed_page


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(taught=False)


def numbers(row, column):
    return str(23 + 7 * row + 2 * column) if row and (row + column) % 4 else ""


@pytest.mark.parametrize(
    "ruling", [{"style": "columns only"}, {"style": "rows only"}, {"dashes": 8, "thickness": 1}]
)
def test_a_table_with_few_or_dashed_rules_keeps_its_cells(recognizer, ruling):
    drawn = draw_table(6, 4, texts=numbers, cell=(130, 56), tilt=5, perspective=0.04, **ruling)
    (table,) = recognizer.read(drawn.grey).tables
    assert np.array_equal(np.array(table.cells) != "", np.array(drawn.texts) != "")


def test_two_rows_of_boxes_side_by_side_are_one_line(recognizer):
    rows = [
        draw_table(1, len(text), texts=[list(text)], cell=(64, 60)) for text in ("203", "54732")
    ]
    reading = recognizer.read(np.hstack([row.grey for row in rows]))
    assert [(len(number.text), number.line) for number in reading.numbers] == [(3, 0), (5, 0)]


@pytest.fixture(scope="module")
def writing():
    """Cells of 90 by 56 from (70, 70). The first mark is the 3 of the top-left one."""
    found = find_writing(draw_table(2, 2, texts=[["3", "2"], ["", "5"]]).grey)
    return replace(found, segments=tuple(sorted(found.marks, key=lambda mark: sum(mark.centre))))


def test_a_digit_squarely_across_a_rule_flags_both_cells(recognizer, writing):
    three, *others = writing.segments
    moved = three.placed(0, 125 - three.centre[1])
    (table,) = recognizer.read(replace(writing, segments=(moved, *others))).tables
    assert [(row[0], doubts[0]) for row, doubts in zip(table.cells, table.unsure, strict=True)] == [
        ("3", True),
        ("", True),
    ]


@pytest.mark.parametrize(
    ("kind", "box"), [(Kind.MINUS, (125, 125, 140, 128)), (Kind.DIGIT, (158, 80, 161, 112))]
)
def test_a_piece_of_a_broken_rule_is_not_read(recognizer, writing, kind, box):
    centre = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2 - 1
    piece = replace(writing.segments[0], box=box, centre=centre, kinds=np.eye(len(Kind))[kind])
    (table,) = recognizer.read(replace(writing, segments=(*writing.segments, piece))).tables
    assert table.cells == [["3", "2"], ["", "5"]]


@pytest.mark.parametrize(
    ("scale", "printed", "is_doubt"), [(0.5, 0.4, 0), (1, 0.4, 1), (0.5, 0, 1)]
)
def test_only_small_print_leaves_a_cell_without_doubt(
    recognizer, writing, scale, printed, is_doubt
):
    three = writing.segments[0]
    faint = three.placed(115 - scale * three.centre[0], 160 - scale * three.centre[1], scale)
    faint = replace(faint, presence=0.3, evidence=three.evidence._replace(printed=printed))
    (table,) = recognizer.read(replace(writing, segments=(*writing.segments, faint))).tables
    assert (table.cells[1][0], table.unsure[1][0]) == ("", is_doubt)


def test_a_number_alone_in_the_far_half_of_a_merged_cell_is_flagged(recognizer, writing):
    (grid,) = writing.grids
    anchors = grid.anchors.copy()
    anchors[:, 1, 1] = 0  # as if the upright rule had been lost
    (table,) = recognizer.read(replace(writing, grids=(replace(grid, anchors=anchors),))).tables
    assert table.cells == [["3", "2"], ["5", ""]]
    assert table.unsure[1][0]


def test_a_far_stray_mark_takes_no_digit_from_a_number(writing):
    three = replace(writing.segments[0], size=30)
    places = {"stray": (-400, 10, 13), "first": (0, 0, 34), "last": (25, 10, 30)}
    stray, first, last = (replace(three.placed(x, y), size=size) for x, y, size in places.values())
    assert find_lines([stray, first, last]) == [[first, last], [stray]]


@pytest.mark.parametrize("style", ["ruled", "comb"])
def test_a_region_that_cuts_a_row_of_boxes_keeps_it_whole_or_not_at_all(recognizer, style):
    found = find_writing(draw_table(1, 6, texts=[list("203547")], cell=(64, 60), style=style).grey)
    texts = [recognizer.read(found, region=(left, 0, 1, 1)).text for left in (0, 0.4, 0.6)]
    assert (len(texts[0]), texts[1:]) == (6, [texts[0], ""])


def test_a_region_that_cuts_a_column_keeps_its_numbers_whole(recognizer):
    found = find_writing(
        draw_table(2, 2, texts=[["2", "3527"], ["5", "4032"]], cell=(140, 56)).grey
    )
    (table,) = recognizer.read(found, region=(0.63, 0, 1, 1)).tables
    assert [[len(text) for text in row] for row in table.cells] == [[4], [4]]


@pytest.mark.parametrize("quarters", [1, 2])
def test_a_turned_sheet_is_set_upright_by_its_digits_and_not_by_its_print(quarters):
    table = draw_table(6, 4, texts=numbers, noise=0).grey
    heading = np.uint8(235 * printed_page(size=(table.shape[1], 150)))
    assert find_writing(np.rot90(np.vstack([heading, table]), quarters)).turned == 90 * quarters
