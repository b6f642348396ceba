"""Drawings on the border between two digits, where k and the metric decide the answer."""

from collections.abc import Callable, Iterable

import numpy as np

from digitpad.ink.strokes import Drawing, Stroke
from digitpad.prediction import Prediction, Verdict

_BLENDS = 64
_PEN_WIDTH = 14

# Each pair has one stroke for either digit, as x and y in pad units, with points that correspond.
# fmt: off
PAIRS = {
    ("4", "9"): (
        (280, 95, 265, 150, 235, 230, 235, 250, 310, 250, 385, 245, 385, 105, 385, 105, 380, 385),
        (385, 125, 320, 90, 245, 135, 245, 230, 320, 250, 385, 195, 390, 120, 390, 120, 380, 385),
    ),
    ("1", "7"): (
        (305, 135, 322, 115, 340, 95, 340, 95, 330, 240, 320, 385),
        (230, 105, 320, 103, 410, 100, 410, 100, 345, 240, 290, 385),
    ),
    ("3", "5"): (
        (250, 115, 330, 85, 410, 150, 300, 230, 300, 230, 410, 260, 395, 375, 300, 390, 240, 355),
        (400, 100, 270, 100, 268, 100, 255, 225, 255, 225, 410, 215, 400, 375, 300, 390, 240, 355),
    ),
    ("0", "6"): (
        (335, 95, 245, 125, 225, 300, 280, 395, 385, 375, 415, 230, 395, 110, 320, 92),
        (365, 95, 270, 150, 230, 300, 280, 395, 390, 375, 410, 280, 330, 230, 245, 295),
    ),
    ("2", "7"): (
        (245, 140, 310, 80, 410, 130, 350, 260, 235, 380, 235, 380, 420, 378),
        (235, 105, 320, 100, 425, 90, 355, 235, 295, 380, 295, 380, 295, 382),
    ),
    ("3", "8"): (
        (262, 120, 258, 118, 320, 80, 410, 140, 300, 232, 300, 232, 415, 300, 340, 400, 250, 365,
         245, 360),
        (325, 235, 230, 160, 315, 75, 410, 150, 315, 235, 315, 235, 420, 320, 325, 410, 220, 330,
         320, 235),
    ),
}
# fmt: on


def blend(pair: tuple[str, str], share: float = 0.5) -> Drawing:
    """The pair's first digit at share 0, and its second at 1."""
    first, second = (np.reshape(corners, (-1, 2)) for corners in PAIRS[pair])
    points = (1 - share) * first + share * second
    for _ in range(3):  # Chaikin's corner cutting; a point given twice stays a corner
        near, far = 0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]
        points = np.vstack([points[:1], np.stack([near, far], 1).reshape(-1, 2), points[-1:]])
    return Drawing((Stroke(tuple((x, y, 1.0) for x, y in points.tolist()), _PEN_WIDTH),))


def find_borderline(
    pair: tuple[str, str], predict_many: Callable[[Iterable[Drawing]], list[Prediction]]
) -> Drawing:
    """The blend whose vote is most evenly split between the two digits.

    It is found by a scan and not by bisection, since the vote jumps as pixels switch on and off.
    """
    shares = sorted(np.linspace(0, 1, _BLENDS).tolist(), key=lambda share: abs(share - 0.5))
    drawings = [blend(pair, share) for share in shares]

    def doubt(answer: Prediction) -> tuple[bool, float, float]:
        between = {answer.digit, answer.runner_up} == set(pair)
        if not between or answer.verdict is Verdict.NOT_A_DIGIT:
            return False, 0, 0
        return True, min(answer.votes[digit] for digit in pair), -answer.confidence

    doubts = [doubt(answer) for answer in predict_many(drawings)]
    return drawings[doubts.index(max(doubts))]
