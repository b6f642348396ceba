import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from digitpad.ink.strokes import Drawing
from digitpad.prediction import Verdict
from digitpad.recognition.recognizer import Recognizer
from support import scenes
from support.handwriting import arc, digit_strokes, ink_of, number_strokes

NUMBERS = ["2027", "-3.14", "0,5", "555-0142", "1111", ".75", "1,000.25", "12 345", "-8\n9.6\n407"]
NUMBERS += ["9/10", "12:45"]
IN_PARTS = {
    "4": [[(0.15, 0), (0, 0.6), (0.4, 0.6)], [(0.53, 0.1), (0.5, 1)]],
    "5": [[(0.09, 0.05), *arc(0.28, 0.68, 0.32, 0.32, 225, 505)], [(0.25, 0), (0.75, -0.03)]],
    "7": [[(0, 0), (0.5, 0)], [(0.63, 0), (0.25, 1)], [(0.02, 0.52), (0.3, 0.52)]],
    "1": [[(0.05, 0.22), (0.28, 0), (0.28, 0.88)], [(0.03, 1), (0.53, 1)]],
    "8": [arc(0.3, 0.2, 0.22, 0.2, 0, 360), arc(0.3, 0.75, 0.28, 0.25, 0, 360)],
}


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(taught=False)


def read_ink(ink, recognizer):
    """As the pad reads what is drawn on it."""
    return recognizer.read(Drawing(backdrop=ink))


def written(text, seed=0, gap=0.3, **pen):
    return ink_of(number_strokes(text, np.random.default_rng(seed), gap), **pen)


@pytest.mark.parametrize("text", NUMBERS)
@pytest.mark.parametrize(("height", "pen"), [(30, 3), (100, 3), (100, 14)])
def test_digits_signs_separators_and_lines(recognizer, text, height, pen):
    ink = written(text.replace(" ", "  "), height=height, pen=pen)
    assert read_ink(ink, recognizer).text == text


@settings(max_examples=15)
@given(st.from_regex(r"-?[0-9]{1,4}([.,][0-9]{1,2})?", fullmatch=True), st.integers(0, 99))
def test_any_number(recognizer, text, seed):
    assert read_ink(written(text, seed), recognizer).text == text


@pytest.mark.parametrize("degrees", [-25, -10, 10, 25])
def test_lines_that_climb_or_fall(recognizer, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    strokes = number_strokes("203.5689\n-6052398", np.random.default_rng(0))
    ink = ink_of([stroke @ [[cos, sin], [-sin, cos]] for stroke in strokes], 50, 4)
    assert read_ink(ink, recognizer).text == "203.5689\n-6052398"


def test_a_line_of_smaller_writing(recognizer):
    rng = np.random.default_rng(0)
    small = [np.add(0.35 * stroke, (0, 1.6)) for stroke in number_strokes("3.5", rng, gap=0.4)]
    reading = read_ink(ink_of(number_strokes("60", rng) + small, 150, 5), recognizer)
    assert reading.text == "60\n3.5"
    assert [mark.line for mark in reading.marks] == [0, 0, 1, 1, 1]


@pytest.mark.parametrize("digit", IN_PARTS)
def test_separate_strokes_stay_one_digit(recognizer, digit):
    strokes = [np.array(stroke, float) for stroke in IN_PARTS[digit]]
    assert read_ink(ink_of(strokes, pen=6), recognizer).text == digit
    rng = np.random.default_rng(0)
    for neighbour, left in (("2", -1), ("0", 1.05)):
        strokes += [np.add(stroke, (left, 0)) for stroke in digit_strokes(neighbour, rng)]
    assert read_ink(ink_of(strokes, pen=6), recognizer).text == f"2{digit}0"


@pytest.mark.parametrize("text", ["38", "56", "90", "00", "308"])
def test_touching_digits_are_parted(recognizer, text):
    ink = written(text, gap=0.05)
    assert cv2.connectedComponents(np.uint8(ink > 127))[0] - 1 < len(text)
    assert read_ink(ink, recognizer).text == text


@pytest.mark.parametrize("mark", "x+")
def test_any_other_mark_is_a_question_mark(recognizer, mark):
    reading = read_ink(written(f"3{mark}2"), recognizer)
    assert reading.text == "3?2"
    assert reading.marks[1].unsure


def test_each_mark_has_its_box_its_ink_and_its_neighbours(recognizer):
    ink = written("6-0")
    six, minus, zero = read_ink(ink, recognizer).marks
    assert six.box[2] < minus.box[0] < minus.box[2] < zero.box[0]
    assert minus.prediction is None
    for mark in (six, zero):
        left, top, right, bottom = mark.box
        assert (mark.ink > 127).sum() == (ink[top:bottom, left:right] > 127).sum()
        assert mark.prediction.neighbours[0].label == mark.text


@pytest.mark.parametrize(("text", "read"), [("5", "5"), ("x", "?"), ("-", "?"), (".", "?")])
def test_a_lone_mark_carries_the_answer_of_predict(recognizer, text, read):
    (mark,) = read_ink(written(text), recognizer).marks
    assert (mark.text, mark.prediction) == (
        read,
        recognizer.predict(Drawing(backdrop=written(text))),
    )


@pytest.mark.parametrize(("text", "gap"), [("17", 0.3), ("11", 0.2), ("-3", 0.2), ("20", 0)])
def test_predict_is_never_sure_of_one_among_several(recognizer, text, gap):
    assert recognizer.predict(255 - written(text, gap=gap)).verdict is not Verdict.SURE


@pytest.mark.parametrize("kind", ["shadow", "ruled_paper", "table_in_view"])
def test_a_photo_keeps_its_sign_and_point(recognizer, kind):
    rng = np.random.default_rng(1)
    assert recognizer.read(scenes.SCENES[kind](number_strokes("-3.14", rng), rng)).text == "-3.14"


def test_a_hairline_point_is_kept_or_the_number_is_flagged(recognizer):
    rng = np.random.default_rng(1)
    reading = recognizer.read(scenes.SCENES["screenshot"](number_strokes("-3.14", rng), rng))
    assert reading.text == "-3.14" or (reading.text == "-314" and reading.unsure)


@pytest.mark.parametrize("margin", [0, 5, 40])
def test_a_cropped_strip_keeps_its_first_and_last_marks(recognizer, margin):
    ink = written("-1.4023568903,1", height=40, pen=4)
    rows, columns = (np.flatnonzero(ink.any(axis=axis))[[0, -1]] for axis in (1, 0))
    strip = np.pad(ink[rows[0] : rows[1] + 1, columns[0] : columns[1] + 1], margin)
    assert recognizer.read(255 - strip).text == "-1.4023568903,1"


def test_a_page_of_lines(recognizer):
    text = "\n".join(["-30.25", "6089", "2,5"] * 4)
    assert recognizer.read(255 - written(text, height=40, pen=4)).text == text


@settings(max_examples=15)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=24)), st.integers(1, 4))
def test_any_ink_is_read_into_marks_that_lie_on_it(recognizer, bits, zoom):
    ink = np.uint8(255) * bits.repeat(zoom, axis=0).repeat(zoom, axis=1)
    reading = read_ink(ink, recognizer)
    assert "".join(reading.text.split()) == "".join(mark.text for mark in reading.marks)
    assert bool(reading.marks) == bits.any()
    for left, top, right, bottom in (mark.box for mark in reading.marks):
        assert ink[top:bottom, left:right].any()


@pytest.mark.parametrize("length", [14, 18, 22])
def test_a_hairline_that_no_seam_can_part_is_one_mark(recognizer, length):
    ink = np.zeros((12, 30), np.uint8)
    ink[2 + 3 * np.arange(length) // length, 1 + np.arange(length)] = 255
    assert read_ink(ink, recognizer).text == "?"


@pytest.mark.parametrize(
    "strokes",
    [
        [[(0, 0.3), (1, 0.3)], [(0, 0.7), (1, 0.7)]],
        [[(0, 0.5), (1, 0.5)], [(0.5, 0.1), (0.5, 0.12)], [(0.5, 0.9), (0.5, 0.92)]],
        [[(0.1, 0.35), (0.1, 1)], [(0.1, 0), (0.1, 0.02)]],
        [
            arc(0.5, 0.5, 0.5, 0.5, 0, 360),
            arc(0.5, 0.5, 0.3, 0.3, 30, 150),
            [(0.35, 0.3), (0.35, 0.4)],
            [(0.65, 0.3), (0.65, 0.4)],
        ],
    ],
    ids=["equals", "divide", "i", "smiley"],
)
def test_a_taught_symbol_of_several_parts_is_read_as_one(strokes):
    def drawn(stretch):
        return Drawing(
            backdrop=ink_of([np.multiply(each, (stretch, 1)) for each in strokes], 160, 10)
        )

    taught = Recognizer()
    taught.teach(drawn(1), "mine")
    assert taught.read(drawn(1.08)).text == "mine"


def test_a_stray_dot_after_a_digit_is_left_out(recognizer):
    assert read_ink(written("3."), recognizer).text == "3"
