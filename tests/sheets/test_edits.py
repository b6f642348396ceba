from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.sheets import boxes
from digitpad.sheets.edits import edit_name, entry_for, turn_of, with_edits
from digitpad.sheets.sheet import Entry, Row, Sheet, sheet_of
from support.readings import number, reading

PAGE = sheet_of(reading([["12", "34?"], ["5"]], [["1", ""], ["", "?"], ["8?", "9"]]))


def texts(sheet):
    return [[entry.text + "?" * entry.doubtful for entry in row.entries] for row in sheet.rows]


def name(row, column, sheet=PAGE):
    return edit_name(sheet, sheet.rows[row].entries[column])


def test_a_page_is_its_lines_and_every_cell():
    assert texts(with_edits(PAGE, {})) == [["12", "34?"], ["5"], ["1", ""], ["", "?"], ["8?", "9"]]
    assert [row.place for row in PAGE.rows] == [None, None, (1, 1), (1, 2), (1, 3)]


def test_numbers_are_accepted_corrected_removed_and_added():
    edits = {name(0, 1): "34", name(1, 0): "", name(2, 0): "", name(2, 1): "6", name(4, 0): "3"}
    for box, text in (((150, 25, 190, 50), "77"), ((50, 200, 90, 230), "0")):
        edits[edit_name(PAGE, entry_for(PAGE, box))] = text
    checked = with_edits(PAGE, edits)
    assert texts(checked) == [["12", "77", "34"], ["0"], ["", "6"], ["", "?"], ["3", "9"]]
    assert [entry.state for entry in checked.entries] == [
        *("sure", "added", "accepted", "added", "removed", "added"),
        *("blank", "unsure", "corrected", "sure"),
    ]
    assert edit_name(checked, entry_for(checked, (49, 79, 71, 111))) == name(1, 0)
    assert entry_for(checked, (210, 360, 250, 390)) == checked.rows[3].entries[1]


@given(st.floats(-3, 3), st.floats(-3, 3), st.sampled_from([0, 90, 180, 270]))
def test_an_edit_finds_its_number_after_a_shift_and_a_turn(x, y, turn):
    width, height = PAGE.size
    size = (height, width) if turn % 180 else PAGE.size

    def moved(box):
        box = (box[0] + x, box[1] + y, box[2] + x, box[3] + y)
        return boxes.scaled(boxes.turned(boxes.scaled(box, 1 / width, 1 / height), turn), *size)

    def again(entry):
        return replace(
            entry, box=moved(entry.box), cell_box=entry.cell_box and moved(entry.cell_box)
        )

    rows = tuple(replace(row, entries=tuple(map(again, row.entries))) for row in PAGE.rows)
    edits = {name(0, 1): "84", name(3, 1): "2", name(4, 0): "3"}
    assert texts(with_edits(Sheet(rows, size, turn), edits)) == texts(with_edits(PAGE, edits))


def test_a_correction_outlasts_a_reading_that_misses_or_splits_its_number():
    edits = {name(0, 0): "17"}
    assert texts(with_edits(sheet_of(reading()), edits)) == [["17"]]
    halves = Row(tuple(Entry(number(t, left, 20).box, t) for t, left in (("1", 50), ("2", 70))))
    assert texts(with_edits(Sheet((halves,), PAGE.size), edits)) == [["17"]]


def test_an_edit_never_hides_a_longer_number_or_shows_outside_the_region():
    edits = {name(0, 0): "17"}
    assert texts(with_edits(sheet_of(reading([["123456"]])), edits)) == [["17", "123456"]]
    assert texts(with_edits(sheet_of(reading(), (0, 0.5, 1, 1)), edits)) == [[""]]


@pytest.mark.parametrize(
    ("lines", "typed", "before", "after"),
    [
        ([], "7", [["?"]], [["7"]]),
        ([], "", [["?"]], [[""]]),
        ([["1"]], "", [["1"], ["?"]], [["1"]]),
    ],
)
def test_a_page_on_which_writing_may_be_missed_is_checked_too(lines, typed, before, after):
    sheet = sheet_of(reading(lines, missed=True))
    shown = with_edits(sheet, {})
    assert (texts(shown), texts(with_edits(sheet, {name(-1, 0, shown): typed}))) == (before, after)


def test_edits_of_an_unknown_form_are_passed_over():
    edits = {"turn": "left", "at 1,2": "3", name(0, 0): 5, "text": [], "new": {}}
    assert (with_edits(PAGE, edits), turn_of(edits)) == (PAGE, None)
