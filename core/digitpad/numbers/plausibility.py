"""What a piece of ink might be, and how unlikely that is.

A cost is minus the logarithm of a chance, so the best reading of a line has the least sum.
"""

import math
from dataclasses import dataclass, replace

from digitpad.numbers.layout import TextLine
from digitpad.numbers.pieces import Border, Piece
from digitpad.prediction import Prediction, Verdict

OTHER = "?"
WIDEST_PIECE = 1.7
"""In digit heights, for a piece that is joined or cut. One whole blob may be of any width."""

_SHORTEST_DIGIT = 0.42
_TALLEST_SMALL_MARK = 0.72
_USUAL_HEIGHT = 0.82
_USUAL_WIDTH = 0.9
_LEAST_CHANCE = 0.002
_FAMILIAR = 0.003
_STRANGENESS = 1.0
_STRANGE_IN_A_NUMBER = 0.5
_EACH_MARK = 0.3
_SIGN = 0.7
_UNKNOWN_SMALL_MARK = 7.0
_SHORTNESS = 18.0
_WIDENESS = 3.0
_GAP = 4.0
_USUAL_GAP = 0.17
_WIDE_GAP = 50.0
_SWALLOWED_SIGN = 6.0
_CLEAR_GAP = 0.07
_CUT = 2.7
_CUT_ONE = 1.0
_CUT_WIDE_ONE = 6.0
_USUAL_PAIR_WIDTH = 1.0
_NARROW_PAIR = 6.0
_OVERLAP = 2.0


@dataclass(frozen=True, eq=False)
class Guess:
    piece: Piece
    text: str
    cost: float
    prediction: Prediction | None = None


def among_digits(prediction: Prediction) -> Prediction:
    """In a number, an odd shape is likelier to be a digit than it is alone."""
    if prediction.verdict is Verdict.NOT_A_DIGIT and prediction.strangeness < _STRANGE_IN_A_NUMBER:
        return replace(prediction, verdict=Verdict.UNSURE)
    return prediction


def could_be_digit(piece: Piece, pen: float) -> bool:
    return piece.height >= max(_SHORTEST_DIGIT * piece.digit_height, 2.5 * pen)


def as_digit(piece: Piece, prediction: Prediction, holds_sign: bool) -> Guess:
    """`holds_sign`: one of its blobs could be a sign or a separator by itself."""
    height = piece.digit_height
    cost = _EACH_MARK - math.log(max(prediction.confidence, _LEAST_CHANCE))
    # Half of a pair, or a whole one, is often a fair digit, but seldom as familiar as a real one.
    cost += _STRANGENESS * math.log1p(prediction.strangeness / _FAMILIAR)
    cost += _SHORTNESS * max(0.0, _USUAL_HEIGHT - piece.height / height)
    cost += _WIDENESS * max(0.0, piece.width / max(height, piece.height) - _USUAL_WIDTH)
    cost += _gap_cost(piece)
    # A point that is dropped changes the number, however well the digit reads with it.
    cost += _SWALLOWED_SIGN * (holds_sign and piece.widest_gap > _CLEAR_GAP * height)
    if is_cut_one(piece, prediction):
        cost += _CUT_ONE + _CUT_WIDE_ONE * max(0.0, piece.width / piece.height - 0.35)
    return Guess(piece, text_of(prediction), cost, prediction)


def is_cut_one(piece: Piece, prediction: Prediction | None) -> bool:
    """Any upright scrap passes for a 1: half of an x or a w does."""
    return piece.is_cut and prediction is not None and prediction.digit == "1"


def text_of(prediction: Prediction) -> str:
    if prediction.digit is None or prediction.verdict is Verdict.NOT_A_DIGIT:
        return OTHER
    return prediction.digit


def as_small_mark(piece: Piece, line: TextLine, pen: float) -> Guess | None:
    """A sign or a separator, known by its shape and its place on the line, or else `OTHER`."""
    top, bottom = line.band_at(piece.middle)
    height = piece.digit_height
    # Sizes are those of the pen's path, so that a fat dot is still a dot.
    across, down = max(piece.width - pen, 0) / height, max(piece.height - pen, 0) / height
    upper, lower = ((y - top) / (bottom - top) for y in piece.box[1::2])
    level = (upper + lower) / 2
    text = OTHER
    if piece.widest_gap < pen:
        if across > max(0.12, 1.7 * down) and down < 0.25 and 0.2 < level < 0.82:
            # Unless it is the loose bar of a 7 or a 4.
            text = OTHER if line.has_digit_at(piece.middle) else "-"
        elif 0.11 < down < 0.6 and down > 1.15 * across and upper > 0.5 and lower > 0.9:
            text = ","
        elif max(across, down) < 0.22 and level > 0.6:
            text = "."
    if text != OTHER:
        return Guess(piece, text, _SIGN)
    cost = _UNKNOWN_SMALL_MARK + _gap_cost(piece)
    is_tall = could_be_digit(piece, pen) and piece.height > _TALLEST_SMALL_MARK * height
    return None if is_tall else Guess(piece, OTHER, cost)


def _gap_cost(piece: Piece) -> float:
    """The strokes of one digit often just miss each other, and seldom stand well apart."""
    gap = piece.widest_gap / piece.digit_height
    return _GAP * gap + _WIDE_GAP * max(0.0, gap - _USUAL_GAP)


def border_cost(border: Border) -> float:
    return 0.0 if border.cut is None else _CUT


def neighbour_cost(left: Guess, right: Guess) -> float:
    """Two marks seldom share the same columns, though a point may be tucked under a 7."""
    if right.piece.middle < left.piece.middle:
        return math.inf
    shared = min(left.piece.box[2], right.piece.box[2]) - max(left.piece.box[0], right.piece.box[0])
    share = max(shared, 0) / min(left.piece.width, right.piece.width)
    cost = _OVERLAP * share**2 * (0.3 if {left.text, right.text} & {".", ","} else 1)
    if left.piece.is_cut and right.piece.is_cut:
        together = (right.piece.box[2] - left.piece.box[0]) / left.piece.digit_height
        cost += _NARROW_PAIR * max(0.0, _USUAL_PAIR_WIDTH - together)
    return cost
