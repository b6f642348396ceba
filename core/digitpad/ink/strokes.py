"""A drawing as data, and the one way that it becomes ink."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from digitpad.arrays import Ink

PAD_SIZE = (640, 480)
"""The pad's width and height in its own units, whatever the window's size. y points down."""

Point = tuple[float, float, float]
"""x, y and pressure (0 to 1; 1 for a mouse)."""

Disc = tuple[float, float, float]
"""x, y and radius."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_LIGHTEST_TOUCH = 0.4  # of the full width: a line never breaks, however softly it is drawn
_BACKDROP_SHARE = 0.86  # of the pad, which leaves room to draw around an image
_MOST_ZOOM = 2.0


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


def drawing_of(ink: Ink) -> Drawing:
    """An image's ink on the pad, without the empty part of the page."""
    written = Image.fromarray(ink).getbbox()
    if written is None:
        return Drawing()
    left, top, right, bottom = written
    margin = max(right - left, bottom - top) // 16 + 1
    rows = slice(max(top - margin, 0), bottom + margin)
    columns = slice(max(left - margin, 0), right + margin)
    return Drawing(backdrop=ink[rows, columns].copy())


def backdrop_box(backdrop: Ink) -> Box:
    """Where an image lies on the pad."""
    height, width = backdrop.shape
    scale = _BACKDROP_SHARE * min(PAD_SIZE[0] / width, PAD_SIZE[1] / height)
    left, top = (PAD_SIZE[0] - width * scale) / 2, (PAD_SIZE[1] - height * scale) / 2
    return left, top, PAD_SIZE[0] - left, PAD_SIZE[1] - top


def box_on_pad(drawing: Drawing, box: Box) -> Box:
    """Turn a box in the pixels of `rasterise(drawing)` into pad units."""
    x, y, scale = 0.0, 0.0, 1 / _zoom(drawing)
    if drawing.backdrop is not None and not drawing.strokes:
        x, y, right, _ = backdrop_box(drawing.backdrop)
        scale = (right - x) / drawing.backdrop.shape[1]
    return x + box[0] * scale, y + box[1] * scale, x + box[2] * scale, y + box[3] * scale


def ink_box(drawing: Drawing, ink: Ink) -> Box:
    """The part of the pad that `ink`, which is `rasterise(drawing)`, covers."""
    return box_on_pad(drawing, Image.fromarray(ink).getbbox() or (0, 0, 0, 0))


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


_last_traced: tuple[Drawing, Image.Image] | None = None


def rasterise(drawing: Drawing) -> Ink:
    """An image that nobody has drawn on keeps its own pixels, so it reads as its file does."""
    global _last_traced
    if drawing.backdrop is not None and not drawing.strokes:
        return drawing.backdrop
    # While the pen moves, only its newest ink is traced.
    last, zoom = _last_traced, _zoom(drawing)
    added = drawing.added_since(last[0]) if last else None
    image = last[1].copy() if last and added is not None else _ground(drawing.backdrop, zoom)
    for stroke in drawing.strokes if added is None else added:
        _trace(image, stroke, zoom)
    _last_traced = drawing, image
    return np.asarray(image)


def _ground(backdrop: Ink | None, zoom: float) -> Image.Image:
    image = Image.new("L", (round(PAD_SIZE[0] * zoom), round(PAD_SIZE[1] * zoom)))
    if backdrop is not None:
        left, top, right, bottom = (round(edge * zoom) for edge in backdrop_box(backdrop))
        size = (max(right - left, 1), max(bottom - top, 1))
        image.paste(Image.fromarray(backdrop).resize(size, Image.Resampling.BILINEAR), (left, top))
    return image


def _zoom(drawing: Drawing) -> float:
    """Pixels per pad unit: more than one where a large image would lose its thin lines."""
    if drawing.backdrop is None:
        return 1.0
    left, _, right, _ = backdrop_box(drawing.backdrop)
    return min(max(int(drawing.backdrop.shape[1]) / (right - left), 1.0), _MOST_ZOOM)


def _trace(image: Image.Image, stroke: Stroke, zoom: float) -> None:
    pen, shade = ImageDraw.Draw(image), 0 if stroke.erases else 255
    # Pillow fills both end pixels of a shape, which adds half a pixel to every radius.
    tips = [(x * zoom, y * zoom, max(radius * zoom - 0.5, 0.0)) for x, y, radius in stroke.discs()]
    for x, y, radius in tips:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), shade)
    for start, end in pairwise(tips):
        pen.polygon(bridge(start, end), shade)


def drawing_to_json(drawing: Drawing) -> str:
    """The strokes, in pad units. A backdrop is ink, and is stored as such."""
    strokes = [asdict(stroke) for stroke in drawing.strokes]
    return json.dumps({"pad": PAD_SIZE, "strokes": strokes}, separators=(",", ":"))
