"""How a page's lines are tilted."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad.finder.segment import Segment, digit_like

_STEEPEST = math.radians(33)
_NEIGHBOURS = 400


def with_tilt(segments: Sequence[Segment], angle: float | None = None) -> list[Segment]:
    """Give every mark the page's tilt: that of its table if it has one, else of its lines."""
    if angle is None:
        angle = _line_angle(digit_like(segments))
    return [replace(each, tilt=angle) for each in segments] if angle else list(segments)


def _line_angle(digits: Sequence[Segment]) -> float:
    """The median direction from a digit to the next few on its line (as in the docstrum method).

    The answer is shrunk by its standard error, since digits wander about their line.
    """
    if len(digits) < 3:
        return 0.0
    centres, sizes = (
        np.array([each.centre for each in digits]),
        np.array([each.size for each in digits]),
    )
    some = slice(None, None, len(digits) // _NEIGHBOURS + 1)
    steps = (centres - centres[some, None]) / sizes[some, None, None]
    angles, lengths = np.arctan2(steps[..., 1], steps[..., 0]), np.hypot(*steps.transpose(2, 0, 1))
    ahead = np.where((np.abs(angles) < _STEEPEST) & (lengths > 0.2), lengths, np.inf)
    has_next = ahead.min(axis=1) < 2.5
    if np.count_nonzero(has_next) < 2:
        return 0.0
    rough = float(np.median(angles[has_next, ahead[has_next].argmin(axis=1)]))
    on_line = (np.abs(lengths * np.sin(angles - rough)) < 0.5) & (ahead < 6)
    if not on_line.any():
        return 0.0
    angle = float(np.average(angles[on_line], weights=lengths[on_line] ** 2))
    error = 0.2 / float(lengths[on_line].max()) / math.sqrt(len(digits) / 2)
    return angle * angle**2 / (angle**2 + error**2)
