"""How far to trust a mark on paper: the neighbours' confidence, and the finder's doubts."""

import re
from collections.abc import Sequence

import numpy as np

from digitpad.arrays import Array
from digitpad.calibration import chance, log_odds
from digitpad.finder.maps import Kind
from digitpad.finder.presence import clarity
from digitpad.finder.segment import Segment
from digitpad.numbers.reading import UNKNOWN, Number
from digitpad.prediction import Prediction, Verdict

SURE_FROM = 0.97
"""The confidence from which a digit, or a short number, goes unflagged."""
_SURE_OF_LONG = 0.9

SIGNS = {Kind.POINT: ".", Kind.COMMA: ",", Kind.MINUS: "-", Kind.SLASH: "/", Kind.COLON: ":"}

_BUILT_IN = ("mnist", "strokes", "font")
_POSSIBLE = re.compile(
    r"""-?( 0+ ([.,]0+)?                                 # 12 and 12.5
          | 0{1,3} (?P<thousands>[.,])000 ((?P=thousands)000)* ((?!(?P=thousands))[.,]0+)?
          | 0+([.,]0+)? ([/:-] 0+([.,]0+)?)+             # 9/10, 12:30 and 555-0100
          | 00? \. 00? \. (00|0000)                      # a date
        ) ([.,]?-+)?                                     # a dash that closes an amount
    """,
    re.VERBOSE,
)


def digit_evidence(segments: Sequence[Segment], predictions: Sequence[Prediction]) -> Array:
    """A row for each mark that the neighbours have read."""
    rows = []
    for segment, prediction in zip(segments, predictions, strict=True):
        is_digit, agreement = segment.letterlike, prediction.confidence
        # The network knows nothing of the user's samples, so it is not asked about those.
        if segment.digits is not None and prediction.digit and is_built_in(prediction):
            is_digit, agreement = segment.kinds[Kind.DIGIT], segment.digits[int(prediction.digit)]
        vote = min(prediction.confidence / max(1 - prediction.strangeness, 1e-6), 1.0)
        rows.append((vote, 1 - prediction.strangeness, agreement, is_digit, segment.presence))
    return np.column_stack([clarity(segments), log_odds(np.array(rows), 3e-4)])


def digit_confidences(
    segments: Sequence[Segment], predictions: Sequence[Prediction]
) -> list[float]:
    if not segments:
        return []
    chances: list[float] = chance(digit_evidence(segments, predictions), "finder", "right").tolist()
    return chances


def is_sure(number: Number) -> bool:
    """Small doubts add up along a number, so less is asked of a long one with no weak digit."""
    needed = np.interp(len(number.marks), (3, 6), (SURE_FROM, _SURE_OF_LONG))
    weakest = min((mark.confidence for mark in number.marks if mark.prediction), default=1.0)
    return bool(number.confidence >= needed and weakest >= SURE_FROM)


def sign_confidence(segment: Segment) -> float:
    """A point taken for a comma is no error."""
    alike = [Kind.POINT, Kind.COMMA] if segment.kind in (Kind.POINT, Kind.COMMA) else [segment.kind]
    return segment.presence * float(
        segment.kinds[alike].sum() / segment.kinds[: Kind.FRAGMENT].sum()
    )


def text_of(prediction: Prediction, segment: Segment) -> str:
    """The vote's winner, unless both the neighbours and the finder find the mark strange."""
    odds = (
        prediction.strangeness * segment.kinds[Kind.OTHER],
        (1 - prediction.strangeness) * segment.kinds[Kind.DIGIT],
    )
    is_strange = prediction.verdict is Verdict.NOT_A_DIGIT and odds[0] >= odds[1]
    is_strange |= segment.is_other and segment.height < 0.75  # such as a closing =
    if not is_built_in(prediction):
        is_strange = prediction.strangeness >= 0.5
    return UNKNOWN if is_strange or prediction.digit is None else prediction.digit


def is_possible(form: str) -> bool:
    """Whether people write such a number. In `form`, each digit or taught symbol is a 0."""
    return _POSSIBLE.fullmatch(form) is not None


def is_built_in(prediction: Prediction) -> bool:
    voters = (each for each in prediction.neighbours if each.label == prediction.digit)
    nearest = next(voters, None)
    return nearest is not None and nearest.source in _BUILT_IN
