import numpy as np
import pytest

from digitpad.ink.marks import holds_several
from support.handwriting import digit_strokes, ink_of, number_strokes


@pytest.mark.parametrize("text", ["17", "11", "2027", "-3", "3.1", "4\n5", "12\n34\n56"])
@pytest.mark.parametrize(("height", "pen"), [(20, 2), (300, 24)])
def test_several_marks(text, height, pen):
    assert holds_several(ink_of(number_strokes(text, np.random.default_rng(0)), height, pen))


def test_leaning_digits_that_share_columns():
    strokes = number_strokes("10", np.random.default_rng(0), gap=0.2)
    assert holds_several(ink_of([stroke - stroke[:, 1:] * (0.4, 0) for stroke in strokes]))


def test_a_run_of_touching_digits():
    assert holds_several(ink_of(number_strokes("8080", np.random.default_rng(0), gap=0)))


@pytest.mark.parametrize("digit", "0123456789")
def test_one_digit(digit):
    for seed in range(6):
        assert not holds_several(ink_of(digit_strokes(digit, np.random.default_rng(seed))))


def test_an_open_four_whose_strokes_do_not_meet():
    strokes = [np.array([(0.1, 0), (0, 0.6), (0.38, 0.6)]), np.array([(0.52, 0), (0.52, 1)])]
    assert not holds_several(ink_of(strokes))


def test_no_ink():
    assert not holds_several(np.zeros((5, 5), np.uint8))
