import numpy as np
import pytest

from digitpad import InputError, Recognizer
from digitpad.numbers.doubt import is_possible
from support.handwriting import ink_of, number_strokes
from support.tables import draw_table

MARKS = [["12", "7", ""], ["", "305", "4.5"], ["68", "", "20"], ["9", "43", "-2"]]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(taught=False)


def on_paper(text):
    return 255 - ink_of(number_strokes(text, np.random.default_rng(0)), 40, 3.5)


@pytest.mark.parametrize("camera", [{}, {"tilt": 12, "perspective": 0.08, "shadow": 0.4}])
def test_a_table_keeps_its_cells(recognizer, camera):
    drawn = draw_table(4, 3, texts=MARKS, cell=(120, 60), **camera)
    reading = recognizer.read(drawn.grey)
    assert [table.cells for table in reading.tables] == [MARKS]
    assert reading.text == "12 7\n305 4.5\n68 20\n9 43 -2"
    for number in reading.numbers:
        _, row, column = number.cell
        left, top, right, bottom = number.box
        x, y = drawn.centres[row, column]
        assert (number.text, number.line) == (MARKS[row][column], row)
        assert left < x < right
        assert top < y < bottom


@pytest.mark.parametrize("style", ["ruled", "comb"])
def test_a_row_of_boxes_is_one_number(recognizer, style):
    drawn = draw_table(1, 6, texts=[list("203547")], cell=(64, 60), style=style)
    reading = recognizer.read(drawn.grey)
    assert ([number.text for number in reading.numbers], reading.tables) == (["203547"], ())


def test_columns_without_rules_are_a_table(recognizer):
    (table,) = recognizer.read(on_paper("23   45\n57   32\n74   25\n35")).tables
    assert table.cells == [["23", "45"], ["57", "32"], ["74", "25"], ["35", ""]]


def test_numbers_a_digits_height_apart_are_two(recognizer):
    assert [number.text for number in recognizer.read(on_paper("23 45")).numbers] == ["23", "45"]


def test_a_number_that_is_not_as_expected_is_flagged(recognizer):
    reading = recognizer.read(on_paper("2345  235"), expect=r"\d{4}")
    assert [number.unsure for number in reading.numbers] == [False, True]
    assert recognizer.read(np.full((80, 200), 255, np.uint8), expect=r"\d{4}").unsure
    with pytest.raises(InputError, match="no regular expression"):
        recognizer.read(on_paper("2"), expect="(")


def test_an_impossible_number_is_never_sure(recognizer):
    (number,) = recognizer.read(on_paper("2.3.4.5")).numbers
    assert (number.text, number.unsure) == ("2.3.4.5", True)
    assert any(mark.unsure for mark in number.marks)


@pytest.mark.parametrize(
    "form",
    ["0", "-0.00", "0,000.00", "0.000.000", "00/00", "00:00", "000-0000", "00.00.0000", "000,-"],
)
def test_forms_that_people_write(form):
    assert is_possible(form)


@pytest.mark.parametrize("form", ["", "-", "0.0..00", "0.00.000", "0,000,00", "--0", "0//0", ".0"])
def test_forms_that_need_a_second_look(form):
    assert not is_possible(form)
