"""What the neighbours say of each mark. A doubtful digit on paper is also shown to them turned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import batched

from digitpad.finder.maps import Kind
from digitpad.finder.segment import Segment, rocked
from digitpad.numbers import doubt
from digitpad.prediction import Prediction

Predict = Callable[[Sequence[Segment]], list[Prediction]]
"""Asks the neighbours about each mark, and remembers their answers."""

ENOUGH = 0.85
"""The confidence from which a mark or a number is not looked at again."""
_TURNED = 0.7  # the weight of a turned view, so that the plain one wins a close call


@dataclass(frozen=True)
class Vote:
    prediction: Prediction
    text: str
    confidence: float


def ask(segments: Sequence[Segment], predict: Predict, on_paper: bool) -> list[Vote]:
    """A vote for each mark. A drawing is asked about once, to keep up with the pen."""
    votes = _votes(segments, predict)
    doubtful = [n for n, vote in enumerate(votes) if on_paper and _is_doubtful(vote, segments[n])]
    again = _votes([each for n in doubtful for each in rocked(segments[n])], predict)
    for n, others in zip(doubtful, batched(again, 2, strict=True), strict=True):
        tried = [votes[n], *(replace(v, confidence=_TURNED * v.confidence) for v in others)]
        best, confidence = surest([(each.text, each.confidence) for each in tried])
        plainest = next(each for each in tried if each.text == tried[best].text)
        votes[n] = replace(plainest, confidence=confidence)
    return votes


def surest(readings: Sequence[tuple[str, float]]) -> tuple[int, float]:
    """Which of several looks' texts and confidences is the surest, and how sure, given the rest."""
    best = max(range(len(readings)), key=lambda n: readings[n][1])
    text, confidence = readings[best]
    agreeing = sum(each for other, each in readings if other == text)
    return best, confidence * agreeing / (sum(each for _, each in readings) + 1e-9)


def _votes(segments: Sequence[Segment], predict: Predict) -> list[Vote]:
    predictions = predict(segments)
    confidences = doubt.digit_confidences(segments, predictions)
    return [
        Vote(prediction, doubt.text_of(prediction, segment), confidence)
        for segment, prediction, confidence in zip(segments, predictions, confidences, strict=True)
    ]


def _is_doubtful(vote: Vote, segment: Segment) -> bool:
    """A taught symbol is left as it is: a + that is turned is another symbol."""
    is_digit = segment.kinds[Kind.DIGIT] > 0.5 and doubt.is_built_in(vote.prediction)
    return is_digit and vote.confidence < ENOUGH
