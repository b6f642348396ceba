"""Test-time augmentation: doubtful marks are viewed again, smaller and larger.

The finder only offers these views. The one that the neighbours read most surely is taken.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from digitpad.arrays import Array
from digitpad.finder.maps import BEST_SIZE, Kind
from digitpad.finder.presence import without_ghosts
from digitpad.finder.segment import DOUBTFUL, LETTERLIKE, Segment
from digitpad.finder.views import Pyramid, View
from digitpad.ink.strokes import Box

_ZOOMS = (0.75, 1.2)
_PLAIN_FROM = 0.85
_MOST_PLACES = 16
_LONGEST = 16  # marks in a number
_NEAR, _MARGIN = 1.0, 0.7  # digit heights


@dataclass(frozen=True, eq=False)
class Look:
    """A small copy of one place. The network sees it only if a reader asks for its segments."""

    pixels: Array = field(repr=False)
    box: Box
    tilt: float

    @cached_property
    def segments(self) -> list[Segment]:
        found = without_ghosts(View(self.pixels, self.box).segments)
        return [replace(each, tilt=self.tilt) for each in found]

    def holds(self, box: Box) -> bool:
        return bool((np.subtract(box, self.box) * (1, 1, -1, -1) >= -1).all())

    def placed(self, x: float, y: float, scale: float) -> "Look":
        left, top, right, bottom = np.multiply(self.box, scale) + np.tile([x, y], 2)
        return replace(self, box=(left, top, right, bottom))


def second_looks(picture: Pyramid, segments: Sequence[Segment]) -> tuple[Look, ...]:
    """Two looks at each of the most doubtful places, the one least like the first view first."""
    marks = [each for each in segments if each.presence >= DOUBTFUL and not each.evidence.is_rule]
    doubtful = sorted((each for each in marks if _plainness(each) < _PLAIN_FROM), key=_plainness)
    boxes, looks = np.array([each.box for each in marks]), list[Look]()
    for mark in doubtful:
        if len(looks) >= _MOST_PLACES * len(_ZOOMS):
            break
        if any(look.holds(mark.box) for look in looks):
            continue
        left, top, right, bottom = _number_round(mark, boxes)
        margin = _MARGIN * mark.size
        box = (
            max(left - margin, 0),
            max(top - margin, 0),
            min(right + margin, picture.width),
            min(bottom + margin, picture.height),
        )
        if right - left < _LONGEST * mark.size:
            was_small = mark.size * len(mark.ink) / (mark.box[3] - mark.box[1]) < 0.92 * BEST_SIZE
            scales = (zoom * BEST_SIZE / mark.size for zoom in sorted(_ZOOMS, reverse=was_small))
            looks += (Look(*picture.pixels(box, scale), mark.tilt) for scale in scales)
    return tuple(looks)


def _plainness(mark: Segment) -> float:
    """The network's own chance that it has this mark right."""
    if mark.kind in LETTERLIKE and mark.digits is not None:
        return float(mark.presence * mark.kinds[Kind.DIGIT] * mark.digits.max())
    return 1 - mark.presence * mark.letterlike


def _number_round(mark: Segment, boxes: Array) -> Box:
    """The box of a mark and of those that stand in a row with it."""
    left, top, right, bottom = mark.box
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    row, reach = boxes[np.abs(middles - mark.centre[1]) < 0.7 * mark.size], _NEAR * mark.size
    for _ in range(_LONGEST):
        near = row[(row[:, 2] > left - reach) & (row[:, 0] < right + reach)]
        grown = *near[:, :2].min(axis=0, initial=np.inf), *near[:, 2:].max(axis=0, initial=-np.inf)
        if not len(near) or grown == (left, top, right, bottom):
            break
        left, top, right, bottom = grown
    return left, top, right, bottom
