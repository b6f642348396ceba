"""One mark as the finder hands it on: its own ink, its place, and what is known about it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.arrays import Array, Ink
from digitpad.finder.maps import Kind
from digitpad.ink.strokes import Box

LETTERLIKE = (Kind.DIGIT, Kind.OTHER)
"""The kinds of mark that the neighbours read."""
DOUBTFUL = 0.2
"""A `presence` that is too low for a mark to be read, but high enough for a flag."""
FAINT = 0.1
"""The `presence` that the network may leave to a shape unlike any upright digit."""

_SLASH_PRIORS = 0.4, 5.0  # real pages have few slashes, but those overtop their digits
_DARK, _FAINTEST_POINT = 0.25, 0.04
_MILD_TILT, _ROCK = 0.08, 0.25  # radians


class Evidence(NamedTuple):
    """How clearly the network saw a mark. `finder.presence` turns this into a chance."""

    peak: float = 1.0
    """The height of its peak in the heat map, 0 to 1."""
    mass: float = 1.0
    """The volume under that peak, over a perfect one's."""
    solidity: float = 1.0
    """The mean chance of ink in its inked cells."""
    area: float = 0.15
    """Its ink, in squares of the digits' height."""
    spread: float = 0.0
    """How far from the peak its ink's offsets point on average, in digit heights."""
    rival: float = 0.0
    """The height of the highest other peak within it."""
    contrast: float = 1.0
    """How much of the paper's light its ink takes, 0 to 1."""
    printed: float = 0.0
    """The chance that it lies in a printed word."""
    is_rule: bool = False
    """Whether it is a box, or a dash that comes from further left. Such ink is seldom a mark."""


@dataclass(frozen=True, eq=False)
class Segment:
    """Places and sizes are in the picture's pixels."""

    box: Box
    centre: tuple[float, float]
    size: float
    """The height of the digits on its line."""
    ink: Ink = field(repr=False)
    """What lies in `box`, at the resolution at which it was found."""
    kinds: Array = field(default_factory=lambda: np.eye(len(Kind))[Kind.DIGIT], repr=False)
    """The chance of each `Kind`."""
    digits: Array | None = field(default=None, repr=False)
    """The network's own chance for each digit."""
    upright: float = 0.25
    """The chance that it is the right way up. A 0 is so even when it is upside down."""
    evidence: Evidence = field(default_factory=Evidence)
    tilt: float = 0.0
    """Radians by which its line falls to the right."""
    presence: float = 1.0
    """The chance that it is a mark at all, and not dirt, a rule or part of another mark."""

    @cached_property
    def kind(self) -> Kind:
        """Digits and other handwriting count together, since both go to the neighbours."""
        chances = self.kinds[: Kind.FRAGMENT].copy()
        chances[Kind.SLASH] *= _SLASH_PRIORS[int(self.height > 1.28)]
        chances[Kind.DIGIT if chances[Kind.DIGIT] > chances[Kind.OTHER] else Kind.OTHER] = (
            self.letterlike
        )
        return Kind(int(chances.argmax()))

    @property
    def is_taken(self) -> bool:
        """Whether it is read. A dark point is, on less evidence: small ones are easily missed."""
        is_point = self.kind in (Kind.POINT, Kind.COMMA) and self.evidence.contrast > _DARK
        is_dot = is_point and self.height < 0.2
        return self.presence >= (_FAINTEST_POINT if is_dot else 0.5)

    @property
    def is_other(self) -> bool:
        """Whether the network plainly takes it for handwriting that is no digit."""
        return bool(self.kinds[Kind.OTHER] > 0.65)

    @property
    def height(self) -> float:
        """In digit heights."""
        return float(self.box[3] - self.box[1]) / self.size

    @property
    def letterlike(self) -> float:
        return float(self.kinds[Kind.DIGIT] + self.kinds[Kind.OTHER])

    def placed(self, x: float, y: float, scale: float = 1.0) -> "Segment":
        """The same mark, if its pixels are `scale` times as large and begin at (x, y)."""
        left, top, right, bottom = (edge * scale for edge in self.box)
        return replace(
            self,
            box=(x + left, y + top, x + right, y + bottom),
            centre=(x + self.centre[0] * scale, y + self.centre[1] * scale),
            size=self.size * scale,
        )


def digit_like(segments: Sequence[Segment]) -> list[Segment]:
    """The marks that are taken, and that go to the neighbours."""
    return [each for each in segments if each.is_taken and each.kind in LETTERLIKE]


def resized_ink(segment: Segment, shape: tuple[int, ...]) -> Ink:
    ink: Ink = np.asarray(cv2.resize(segment.ink, shape[::-1], interpolation=cv2.INTER_LINEAR))
    return ink


def upright_ink(segment: Segment) -> Ink:
    """A mark's ink with its line's tilt taken out, as far as the normaliser would mind it."""
    angle = math.copysign(
        min(max(2 * (abs(segment.tilt) - _MILD_TILT), 0), abs(segment.tilt)), segment.tilt
    )
    return _turned(segment.ink, angle) if angle else segment.ink


def rocked(segment: Segment) -> tuple[Segment, Segment]:
    """Test-time augmentation: the mark turned a little each way, since hands lean."""
    left, right = (replace(segment, ink=_turned(segment.ink, a)) for a in (_ROCK, -_ROCK))
    return left, right


def _turned(ink: Ink, angle: float) -> Ink:
    """Anticlockwise, by radians."""
    height, width = ink.shape
    zoom = 1.5 if height < 60 else 1.0  # interpolation would blur a small mark
    side = math.ceil(zoom * math.hypot(height, width)) + 2
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(angle), zoom)
    matrix[:, 2] += (side - width) / 2, (side - height) / 2
    turned: Array = cv2.warpAffine(ink, matrix, (side, side))
    left, top, width, height = cv2.boundingRect(turned)
    return turned[top : top + height, left : left + width]
