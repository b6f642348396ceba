"""A drawing as data: strokes in the pad's own units, over an opened image if there is one."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from digitpad.arrays import Ink

PAD_SIZE = (640, 480)
"""The pad's width and height in its own units, whatever the window's size. y points down."""

type Point = tuple[float, float, float]
"""x, y and pressure (0 to 1; 1 for a mouse)."""

type Disc = tuple[float, float, float]
"""x, y and radius."""

type Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_LIGHTEST_TOUCH = 0.4  # of the full width: a line never breaks, however softly it is drawn
_BACKDROP_SHARE = 0.86  # of the pad, which leaves room to draw around an image


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    width: float = 16.0
    erases: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", tuple(self.points))  # a list could change once traced

    def discs(self) -> list[Disc]:
        """The pen's tip at each point. The line is what these discs sweep."""
        return [
            (x, y, self.width / 2 * (_LIGHTEST_TOUCH + (1 - _LIGHTEST_TOUCH) * pressure))
            for x, y, pressure in self.points
        ]

    def box(self) -> Box:
        xs, ys, _ = zip(*self.points, strict=True)
        reach = self.width / 2
        return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach


@dataclass(frozen=True, eq=False)
class Drawing:
    strokes: tuple[Stroke, ...] = ()
    backdrop: Ink | None = None
    """An opened image's ink, under the strokes."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "strokes", tuple(self.strokes))

    @property
    def is_empty(self) -> bool:
        return not self.strokes and self.backdrop is None

    def added_since(self, earlier: "Drawing") -> tuple[Stroke, ...] | None:
        """What the pen has drawn since `earlier`; None if anything else has changed.

        The rest of a stroke that has grown begins at the point where it had got to.
        """
        count = len(earlier.strokes)
        if self.backdrop is not earlier.backdrop or len(self.strokes) < count:
            return None
        if earlier.strokes == self.strokes[:count]:
            return self.strokes[count:]
        was, now = earlier.strokes[-1], self.strokes[count - 1]
        grown = replace(now, points=now.points[: len(was.points)]) == was
        if not grown or earlier.strokes[:-1] != self.strokes[: count - 1]:
            return None
        return replace(now, points=now.points[max(len(was.points) - 1, 0) :]), *self.strokes[count:]

    def with_stroke(self, stroke: Stroke) -> "Drawing":
        return replace(self, strokes=(*self.strokes, stroke))


def backdrop_box(backdrop: Ink) -> Box:
    """Where an image lies on the pad."""
    height, width = backdrop.shape
    scale = _BACKDROP_SHARE * min(PAD_SIZE[0] / width, PAD_SIZE[1] / height)
    left, top = (PAD_SIZE[0] - width * scale) / 2, (PAD_SIZE[1] - height * scale) / 2
    return left, top, PAD_SIZE[0] - left, PAD_SIZE[1] - top


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def bridge(start: Disc, end: Disc) -> list[tuple[float, float]]:
    """The four corners of the band that joins two discs."""
    (x0, y0, r0), (x1, y1, r1) = start, end
    length = math.hypot(x1 - x0, y1 - y0) or 1.0
    across_x, across_y = (y0 - y1) / length, (x1 - x0) / length
    return [
        (x0 + across_x * r0, y0 + across_y * r0),
        (x1 + across_x * r1, y1 + across_y * r1),
        (x1 - across_x * r1, y1 - across_y * r1),
        (x0 - across_x * r0, y0 - across_y * r0),
    ]


def drawing_to_json(drawing: Drawing) -> str:
    """The strokes, in pad units. A backdrop is ink, and is stored as such."""
    strokes = [asdict(stroke) for stroke in drawing.strokes]
    return json.dumps({"pad": PAD_SIZE, "strokes": strokes}, separators=(",", ":"))
