import math

import pytest

from digitpad.numbers.doubt import is_sure
from digitpad.numbers.reading import Mark, Number


def number(*confidences):
    box = 0, 0, 1, 1
    marks = [Mark("7", box, 0, None, object(), False, each) for each in confidences]
    return Number("7" * len(marks), math.prod(confidences), False, 0, box, tuple(marks))


@pytest.mark.parametrize(
    ("confidences", "sure"),
    [
        ([0.98], True),
        ([0.96], False),
        ([0.98, 0.98], False),
        ([0.985] * 6, True),
        ([0.975] * 6, False),
        ([1, 1, 1, 1, 1, 0.96], False),
    ],
)
def test_a_long_number_is_sure_on_less_but_never_with_a_weak_digit(confidences, sure):
    assert is_sure(number(*confidences)) is sure
