"""Pictures and drawings of one mark: whether there is only one, and the finder's doubts of it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from digitpad.finder.drawn import whole
from digitpad.finder.maps import Kind
from digitpad.finder.segment import LETTERLIKE, Segment, digit_like
from digitpad.finder.writing import Writing, main_mark, to_ink
from digitpad.ink.samples import is_one_piece
from digitpad.numbers.doubt import SURE_FROM, is_built_in
from digitpad.numbers.votes import Predict, ask, surest
from digitpad.prediction import Prediction, Verdict

_MOST_IF_SEVERAL = 0.5
_MOST_PARTS = 8
_WIDEST_SYMBOL = 2.5  # times its height


def predict_each(writings: Sequence[Writing], predict: Predict) -> list[Prediction]:
    """The answer for each picture's main mark, by the surest look at it."""
    writings = [as_one_symbol(each, predict) for each in writings]
    looks = list(map(_looks_at_main_mark, writings))
    predict([segment for segments in looks for segment in segments])  # one batch, and remembered
    return [_judged(*each, predict) for each in zip(looks, writings, strict=True)]


def _looks_at_main_mark(writing: Writing) -> list[Segment]:
    main = main_mark(writing) if writing.ink is None else None
    if main is None:
        return [whole(to_ink(writing))]
    others = (each for look in writing.second_looks for each in look.segments if each.is_taken)
    return [
        main,
        *(each for each in others if math.dist(each.centre, main.centre) < 0.25 * main.size),
    ]


def _judged(segments: list[Segment], writing: Writing, predict: Predict) -> Prediction:
    prediction, main = predict(segments)[0], None
    if prediction.verdict is Verdict.BLANK:
        return prediction
    confidence, is_sure = prediction.confidence, prediction.verdict is Verdict.SURE
    if writing.ink is None:
        votes = ask(segments, predict, on_paper=True)
        best, confidence = surest([(v.prediction.digit or "", v.confidence) for v in votes])
        prediction, main = votes[best].prediction, segments[best]
        confidence *= writing.upright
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
    digits = digit_like(marks)
    if len(digits) != 1:
        return len(digits) > 1
    signs = (each for each in marks if each.kind in (Kind.MINUS, Kind.POINT, Kind.COMMA))
    return any(sign.centre[0] < digits[0].box[0] and sign.presence > 0.5 for sign in signs)


def as_one_symbol(writing: Writing, predict: Predict) -> Writing:
    """A drawing of several parts, such as = or i, is one mark if it is no number.

    It is also one if it is one joined, sure digit, or matches a taught sample more closely than
    its parts match anything.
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
    if together.verdict is Verdict.SURE and is_one_piece(writing.ink):
        return replace(writing, segments=(symbol,))
    distances = [each.neighbours[0].distance for each in (together, *apart) if each.neighbours]
    is_known = not is_built_in(together) and together.verdict is not Verdict.NOT_A_DIGIT
    is_closer = len(apart) < 2 or distances[0] < max(distances[1:])
    return replace(writing, segments=(symbol,)) if is_known and is_closer else writing
