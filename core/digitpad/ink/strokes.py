"""A drawing as data, and the one way that it becomes ink."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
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
_POINTS_A_PIECE = 24


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    width: float = 16.0
    erases: bool = False

    def discs(self, start: int = 0) -> list[Disc]:
        """The pen's tip at each point from `start` on. The line is what these discs sweep."""
        return [
            (x, y, self.width / 2 * (_LIGHTEST_TOUCH + (1 - _LIGHTEST_TOUCH) * pressure))
            for x, y, pressure in self.points[start:]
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

    @property
    def is_empty(self) -> bool:
        return not self.strokes and self.backdrop is None

    def goes_on_from(self, earlier: "Drawing") -> bool:
        """Whether this is `earlier` after the pen has gone further, or drawn more strokes."""
        count = len(earlier.strokes)
        if self.backdrop is not earlier.backdrop or len(self.strokes) < max(count, 1):
            return False
        if count == 0:
            return True
        was, now = earlier.strokes[-1], self.strokes[count - 1]
        grown = Stroke(now.points[: len(was.points)], now.width, now.erases) == was
        return grown and earlier.strokes[:-1] == self.strokes[: count - 1]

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


def rasterise(drawing: Drawing) -> Ink:
    """An image that nobody has drawn on keeps its own pixels, so it reads as its file does."""
    if drawing.backdrop is not None and not drawing.strokes:
        return drawing.backdrop
    zoom = _zoom(drawing)
    image = Image.new("L", (round(PAD_SIZE[0] * zoom), round(PAD_SIZE[1] * zoom)))
    if drawing.backdrop is not None:
        left, top, right, bottom = (round(edge * zoom) for edge in backdrop_box(drawing.backdrop))
        size = (max(right - left, 1), max(bottom - top, 1))
        fitted = Image.fromarray(drawing.backdrop).resize(size, Image.Resampling.BILINEAR)
        image.paste(fitted, (left, top))
    for stroke in drawing.strokes:
        for start in range(0, len(stroke.points), _POINTS_A_PIECE):
            piece = Stroke(stroke.points[start : start + _POINTS_A_PIECE + 1], stroke.width)
            corner, mask = _stroke_mask(piece, zoom)
            image.paste(0 if stroke.erases else 255, corner, mask)
    return np.asarray(image)


def _zoom(drawing: Drawing) -> float:
    """Pixels per pad unit: more than one where a large image would lose its thin lines."""
    if drawing.backdrop is None:
        return 1.0
    left, _, right, _ = backdrop_box(drawing.backdrop)
    return min(max(int(drawing.backdrop.shape[1]) / (right - left), 1.0), _MOST_ZOOM)


@lru_cache(maxsize=128)  # while the pen moves, only the newest piece is traced again
def _stroke_mask(stroke: Stroke, zoom: float) -> tuple[tuple[int, int], Image.Image]:
    discs = np.array(stroke.discs()) * zoom
    centres, reach = discs[:, :2], discs[:, 2].max() + 1
    whole = np.multiply(PAD_SIZE, zoom)
    left, top = np.clip(centres.min(axis=0) - reach, 0, whole).astype(int).tolist()
    right, bottom = np.clip(centres.max(axis=0) + reach, 0, whole).astype(int).tolist()
    mask = Image.new("1", (right - left + 1, bottom - top + 1))
    pen = ImageDraw.Draw(mask)
    # Pillow fills both end pixels of a shape, which adds half a pixel to every radius.
    tips = [(x - left, y - top, max(radius - 0.5, 0.0)) for x, y, radius in discs.tolist()]
    for x, y, radius in tips:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), 1)
    for start, end in pairwise(tips):
        pen.polygon(bridge(start, end), 1)
    return (left, top), mask


def drawing_to_json(drawing: Drawing) -> str:
    """The strokes, in pad units. A backdrop is ink, and is stored as such."""
    strokes = [asdict(stroke) for stroke in drawing.strokes]
    return json.dumps({"pad": PAD_SIZE, "strokes": strokes}, separators=(",", ":"))
