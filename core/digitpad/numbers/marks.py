"""A run of marks becomes a number: its text, and the chance that this is what was written."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from digitpad.finder.maps import Kind
from digitpad.finder.segment import LETTERLIKE, Segment, upright_ink
from digitpad.ink.strokes import union
from digitpad.numbers import doubt
from digitpad.numbers.doubt import SIGNS, SURE_FROM
from digitpad.numbers.reading import UNKNOWN, Box, Mark, Number
from digitpad.numbers.votes import Vote

_IMPOSSIBLE = 0.3  # the most confidence that a number such as 1.9..90 gets
_DOTS = (Kind.POINT, Kind.COMMA, Kind.COLON)


def whole_box(box: tuple[float, ...], size: tuple[int, int]) -> Box:
    left, top, right, bottom = box
    return (
        max(round(left), 0),
        max(round(top), 0),
        min(round(right), size[0]),
        min(round(bottom), size[1]),
    )


def to_number(
    run: list[Segment],
    votes: Mapping[Segment, Vote],
    faint: Sequence[Segment],
    size: tuple[int, int],
) -> Number | None:
    """None for specks alone. `faint` are the candidates near the run that were not taken.

    A dot after the last digit is where the pen came to rest, and is left out.
    """
    colons = [each for each in run if each.kind == Kind.COLON]
    run = [each for each in run if not any(_is_part(each, colon) for colon in colons)]
    digits = [n for n, segment in enumerate(run) if segment.kind in LETTERLIKE]
    slashes = [n for n, segment in enumerate(run) if segment.kind == Kind.SLASH]
    digits += [n for n in slashes if n - 1 not in digits or n + 1 not in digits]
    last = max(digits, default=-1)
    marks, form, chances = [], "", []
    for n, segment in enumerate(run):
        prediction = None
        if n in digits:
            vote = votes[segment]
            text, prediction = vote.text, vote.prediction
            confidence = 0.0 if text == UNKNOWN else vote.confidence
            if n - 1 in digits and n + 1 in digits:
                confidence *= 1 - 0.5 * segment.kinds[Kind.SLASH].item()
        else:  # what follows the last digit has no value, so it matters only if it is a digit too
            text = SIGNS[segment.kind]
            confidence = doubt.sign_confidence(segment) if n < last else 1 - segment.letterlike
        chances.append(confidence)
        is_trailing = all(each.kind in _DOTS for each in run[n:])
        if is_trailing or (n == 0 and _is_stray(segment, run[min(digits, default=0)])):
            continue
        form += "0" if prediction else text
        box = whole_box(segment.box, size)
        marks.append(Mark(text, box, 0, upright_ink(segment), prediction, False, confidence))
    if not marks:
        return None
    end = run[last].centre[0]
    chances += [
        1 - each.presence * (each.letterlike if each.centre[0] > end else 1) for each in faint
    ]
    confidence = math.prod(chances) * (1 if doubt.is_possible(form) else _IMPOSSIBLE)
    box = whole_box(union(mark.box for mark in marks), size)
    return Number("".join(mark.text for mark in marks), confidence, False, 0, box, tuple(marks))


def _is_part(sign: Segment, colon: Segment) -> bool:
    """Whether it is one of the colon's dots, found a second time."""
    return sign.kind == Kind.POINT and abs(sign.centre[0] - colon.centre[0]) < 0.15 * colon.size


def _is_stray(sign: Segment, first_digit: Segment) -> bool:
    """Before the first digit, only a point at its foot can mean anything."""
    is_low = sign.centre[1] > first_digit.centre[1] + 0.2 * first_digit.size
    return sign.kind == Kind.COLON or (sign.kind in _DOTS and not (is_low and sign.presence > 0.08))


def flagged(number: Number) -> Number:
    """Its weakest mark is flagged with it, so that there is a place to look."""
    weakest = min(number.marks, key=lambda mark: mark.confidence)
    marks = tuple(
        replace(mark, unsure=mark is weakest or mark.confidence < SURE_FROM)
        for mark in number.marks
    )
    return replace(number, unsure=True, marks=marks)
