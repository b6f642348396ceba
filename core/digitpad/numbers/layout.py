"""Sort marks into lines, and part each line into numbers."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

import cv2

from digitpad.finder.maps import Kind
from digitpad.finder.segment import LETTERLIKE, Segment

# In digit heights.
_SAME_LINE = 0.62
_NARROWEST_SPACE, _WIDEST_GAP = 0.78, 1.45
_GUTTERS = (0.6, 0.85)  # the narrowest, in tight writing and in wide
_SIGN_REACH = 1.3


class _Line:
    """Places are along the page's lines and down from them."""

    def __init__(self, first: Segment, along: float, down: float) -> None:
        self.segments, self.size = [first], first.size
        self.along, self.down = along, down

    def cost(self, segment: Segment, along: float, down: float) -> float:
        """Infinite if a mark is off the line. A near line beats a far one that is more level."""
        size = max(self.size, segment.size)
        off, ahead = abs(down - self.down) / size, abs(along - self.along) / size
        if off > 1 or not 0.4 < segment.size / self.size < 2.5:
            return math.inf
        off /= 1 + 0.04 * min(ahead, 6)
        return off + 0.1 * ahead if off < _SAME_LINE else math.inf

    def add(self, segment: Segment, along: float, down: float) -> None:
        """A running mean of the line's level follows a curved line, but not one odd mark."""
        self.along = along
        self.down += 0.6 * (down - self.down)
        self.size += 0.3 * (segment.size - self.size)
        self.segments.append(segment)


def find_lines(segments: Sequence[Segment]) -> list[list[Segment]]:
    """From the top down, each from the left. Signs join the line of the nearest digit."""
    if len(segments) < 2:
        return [list(segments)] if segments else []
    tilt = median(segment.tilt for segment in segments)
    digits = [segment for segment in segments if segment.kind in LETTERLIKE]
    lines: list[_Line] = []
    for segment in sorted(digits, key=lambda each: _placed(each, tilt)[0]):
        place = _placed(segment, tilt)
        costs = [line.cost(segment, *place) for line in lines]
        if (best := min(costs, default=math.inf)) < math.inf:
            lines[costs.index(best)].add(segment, *place)
        else:
            lines.append(_Line(segment, *place))
    members = [line.segments for line in lines]
    line_of = {segment: line for line in members for segment in line}
    for sign in (segment for segment in segments if segment not in line_of):
        digit = min(digits, key=lambda digit: apart(digit, sign, tilt), default=None)
        if digit and apart(digit, sign, tilt) < 2 * _SIGN_REACH:
            line_of[digit].append(sign)
        else:
            members.append([sign])
    members.sort(key=lambda line: fmean(_placed(each, tilt)[1] for each in line))
    return [in_order(line) for line in members]


def apart(digit: Segment, other: Segment, tilt: float) -> float:
    """In digit heights. A sign sits low beside its digit, so height counts only beyond that."""
    along, down = _rotated(
        other.centre[0] - digit.centre[0], other.centre[1] - digit.centre[1], tilt
    )
    return abs(along) / digit.size + 4 * max(abs(down / digit.size - 0.15) - 0.55, 0)


def split_numbers(line: list[Segment], space: float | None = None) -> list[list[Segment]]:
    """A gap is a space if it is wide, both for the digits' size and for this writer's spacing.

    `space`, in digit heights, takes the place of that rule.
    """
    gaps = [_gap(left, right) for left, right in pairwise(line)]
    usual = sorted(gaps)[(len(gaps) - 1) // 2] if len(gaps) > 1 else 0.45
    widest = _WIDEST_GAP if len(gaps) > 1 and usual < 0.9 else 0.9
    space = space or min(max(1.9 * usual, _NARROWEST_SPACE), widest)
    numbers = [line[:1]]
    for gap, segment in zip(gaps, line[1:], strict=True):
        # Writers leave room round a sign.
        beside_sign = segment.kind not in LETTERLIKE or numbers[-1][-1].kind not in LETTERLIKE
        is_minus = segment.kind == Kind.MINUS and segment is not line[-1]
        if gap > (max(space, _SIGN_REACH) if beside_sign and not is_minus else space):
            numbers.append([])
        numbers[-1].append(segment)
    return numbers


def split_at_gutters(lines: list[list[Segment]]) -> list[list[Segment]]:
    """At every gap that may lie between two columns, by the spacing of the whole page."""
    gaps = sorted(_gap(left, right) for line in lines for left, right in pairwise(line))
    tight = gaps[len(gaps) // 4] if gaps else 0
    space = min(max(2.5 * tight, _GUTTERS[0]), _GUTTERS[1])
    return [run for line in lines for run in split_numbers(line, space)]


def _gap(left: Segment, right: Segment) -> float:
    tilt = (left.tilt + right.tilt) / 2
    (x0, y0), (x1, y1) = (((a + c) / 2, (b + d) / 2) for a, b, c, d in (left.box, right.box))
    # A tilted mark's box is wider than the mark.
    widths = sum(
        max(c - a - 0.5 * abs(math.sin(tilt)) * (d - b), 0) for a, b, c, d in (left.box, right.box)
    )
    return (_rotated(x1 - x0, y1 - y0, tilt)[0] - widths / 2) / max(left.size, right.size)


def in_order(line: list[Segment]) -> list[Segment]:
    """Along the line, with the writer's lean taken out: an italic digit hangs over its point."""
    tilt, digits = (
        median(each.tilt for each in line),
        [each for each in line if each.kind in LETTERLIKE],
    )
    if not digits or len(digits) == len(line):
        return sorted(line, key=lambda each: _placed(each, tilt)[0])
    moments = [cv2.moments(each.ink) for each in digits[:9]]
    lean = median(each["mu11"] / (each["mu02"] + 1e-9) for each in moments)
    return sorted(
        line, key=lambda each: each.centre[0] - min(max(lean, -0.7), 0.4) * each.centre[1]
    )


def _placed(segment: Segment, tilt: float) -> tuple[float, float]:
    return _rotated(segment.centre[0], segment.centre[1], tilt)


def _rotated(x: float, y: float, tilt: float) -> tuple[float, float]:
    """Along a line of that tilt, and down from it."""
    cos, sin = math.cos(tilt), math.sin(tilt)
    return x * cos + y * sin, y * cos - x * sin
