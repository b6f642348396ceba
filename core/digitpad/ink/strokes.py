"""A drawing as data, and the one way that it becomes ink."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from digitpad.arrays import Ink

PAD_SIZE = (640, 480)
"""The pad's width and height in its own units, whatever the window's size. y points down."""

Point = tuple[float, float, float]
"""x, y and pressure (0 to 1; 1 for a mouse)."""


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    width: float = 16.0
    erases: bool = False


@dataclass(frozen=True, eq=False)
class Drawing:
    strokes: tuple[Stroke, ...] = ()
    backdrop: Ink | None = None
    """An opened image's ink, under the strokes."""


def rasterise(drawing: Drawing) -> Ink:
    image = Image.new("L", PAD_SIZE)
    pen = ImageDraw.Draw(image)
    for stroke in drawing.strokes:
        fill = 0 if stroke.erases else 255
        for (x0, y0, _), (x1, y1, _) in pairwise(stroke.points):
            pen.line((x0, y0, x1, y1), fill, round(stroke.width))
        for x, y, _ in stroke.points:
            pen.circle((x, y), stroke.width / 2, fill)
    return np.asarray(image)
