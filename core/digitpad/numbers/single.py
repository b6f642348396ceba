"""Pictures and drawings of one mark: whether there is only one, and the finder's doubts of it."""

from dataclasses import replace

from digitpad.finder.drawn import whole
from digitpad.finder.maps import Kind
from digitpad.finder.segment import LETTERLIKE, Segment
from digitpad.finder.writing import Writing
from digitpad.numbers.doubt import SURE_FROM, digit_confidences, is_built_in
from digitpad.numbers.marks import Predict
from digitpad.prediction import Prediction, Verdict

_MOST_IF_SEVERAL = 0.5
_MOST_PARTS = 8
_WIDEST_SYMBOL = 2.5  # times its height


def in_context(prediction: Prediction, writing: Writing, main: Segment | None) -> Prediction:
    """`main` is the mark that was read; None if that was all of a drawing's ink, or nothing."""
    if prediction.verdict is Verdict.BLANK:
        return prediction
    confidence, is_sure = prediction.confidence, prediction.verdict is Verdict.SURE
    if main:
        confidence = digit_confidences([main], [prediction])[0] * writing.upright
        is_sure = confidence >= SURE_FROM
    if several := holds_several(writing):
        confidence, is_sure = min(confidence, _MOST_IF_SEVERAL), False
    verdict = Verdict.SURE if is_sure else Verdict.UNSURE
    if prediction.verdict is Verdict.NOT_A_DIGIT and not (main and main.kinds[Kind.DIGIT] > 0.9):
        verdict, confidence = prediction.verdict, min(confidence, prediction.confidence)
    return replace(prediction, verdict=verdict, confidence=confidence, several=several)


def holds_several(writing: Writing) -> bool:
    """Whether there are two digits, or one with a minus sign or a point before it."""
    marks = writing.marks
    digits = [each for each in marks if each.kind in LETTERLIKE]
    if len(digits) != 1:
        return len(digits) > 1
    signs = (each for each in marks if each.kind in (Kind.MINUS, Kind.POINT, Kind.COMMA))
    return any(sign.centre[0] < digits[0].box[0] for sign in signs)


def as_one_symbol(writing: Writing, predict: Predict) -> Writing:
    """A drawing of several parts, such as = or i, is one mark if it is no number.

    It is also one if it matches a taught sample more closely than its parts match anything.
    """
    parts = writing.marks
    if writing.ink is None or not 1 < len(parts) <= _MOST_PARTS:
        return writing
    symbol = whole(writing.ink)
    digits = [each for each in parts if each.kinds[Kind.DIGIT] > 0.5]
    if len(digits) > 2 or symbol.ink.shape[1] > _WIDEST_SYMBOL * len(symbol.ink):
        return writing
    if not digits and (
        symbol.ink.shape[1] < 1.3 * len(symbol.ink)
        or not any(each.kind in LETTERLIKE for each in parts)
    ):
        return replace(writing, segments=(symbol,))
    together, *apart = predict([symbol, *(each for each in parts if each.kind in LETTERLIKE)])
    distances = [each.neighbours[0].distance for each in (together, *apart) if each.neighbours]
    is_known = not is_built_in(together) and together.verdict is not Verdict.NOT_A_DIGIT
    is_closer = len(apart) < 2 or distances[0] < max(distances[1:])
    return replace(writing, segments=(symbol,)) if is_known and is_closer else writing
