"""What is on a sheet, as geometry, and how each piece of it is turned into pixels."""

from dataclasses import dataclass, field
from enum import IntEnum

import cv2
import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from digitpad.finder.maps import Kind
from recipe.pen import Pen


class Layer(IntEnum):
    """Each layer wears in a way of its own."""

    HAND = 0
    PRINT = 1
    RULES = 2
    REVERSE = 3
    """The other side of the sheet, or erased pencil."""


@dataclass(frozen=True)
class Item:
    """Strokes of a pen or, if it has an image, that image with its corners at `paths[0]`."""

    paths: list[Array]
    layer: Layer
    darkness: float
    pen: Pen | None = None
    image: Array | None = None
    kind: Kind | None = None
    """None for whatever is not to be read."""
    label: int = -1
    """Its class among `recipe.samples`: a digit, or above 10 for a symbol; -1 for a sign."""
    size: float = 0.0
    """The height of the digits on its line."""


@dataclass(frozen=True)
class Patch:
    """An item's pixels: its whole shape and what shows of it, shape (2, h, w)."""

    item: Item
    place: tuple[slice, slice]
    pixels: Array
    visible: float
    """The share of it that is inside the picture."""


@dataclass
class Sheet:
    items: list[Item] = field(default_factory=list)

    def marks(self, since: int = 0) -> list[Item]:
        return [item for item in self.items[since:] if item.kind is not None]

    def render(
        self, linear: Array, corner: Array, shape: tuple[int, int], rng: Generator
    ) -> list[Patch]:
        """The picture shows a point of the sheet at `point @ linear - corner`."""
        patches = (_render(item, linear, corner, shape, rng) for item in self.items)
        return [patch for patch in patches if patch]


def bounds(items: list[Item], linear: Array | None = None) -> Array:
    """Left, top, right and bottom."""
    points = np.vstack([path for item in items for path in item.paths])
    points = points if linear is None else points @ linear
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def corners(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [left, bottom], [right, bottom]], float)


def _render(
    item: Item, linear: Array, corner: Array, shape: tuple[int, int], rng: Generator
) -> Patch | None:
    paths = [path @ linear - corner for path in item.paths]
    points = paths[0] if len(paths) == 1 else np.vstack(paths)
    margin = 2 + (2.2 * item.pen.radius if item.pen else 0)
    left, top = np.floor(points.min(axis=0) - margin).astype(int).tolist()
    right, bottom = np.ceil(points.max(axis=0) + margin).astype(int).tolist()
    x0, y0, x1, y1 = max(left, 0), max(top, 0), min(right, shape[1]), min(bottom, shape[0])
    if x0 >= x1 or y0 >= y1:
        return None
    if item.kind is None or item.size > 120:  # only a mark's hidden part is of interest
        left, top, right, bottom = x0, y0, x1, y1
    canvas = np.zeros((2, bottom - top, right - left), np.float32)
    if item.pen:
        for path in paths:
            item.pen.draw(canvas, path - (left, top), rng)
    elif item.image is not None:
        canvas[:] = _stamp(item.image, paths[0] - (left, top), canvas.shape[1:])
    inside = canvas[:, y0 - top : y1 - top, x0 - left : x1 - left]
    visible = 1.0 if inside.shape == canvas.shape else inside[0].sum() / (canvas[0].sum() + 1e-6)
    return Patch(item, (slice(y0, y1), slice(x0, x1)), inside, float(visible))


def _stamp(image: Array, place: Array, shape: tuple[int, ...]) -> Array:
    across, down = place[1] - place[0], place[2] - place[0]
    scale = float(np.hypot(*down)) / len(image)
    if scale < 0.8:  # area averaging, against aliasing
        size = [max(round(side * scale * 1.25), 1) for side in image.shape[::-1]]
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    steps = np.column_stack([across / image.shape[1], down / image.shape[0]])
    matrix = np.column_stack([steps, place[0] + steps.sum(axis=1) / 2])
    cover = cv2.warpAffine(image, matrix, shape[::-1]) * np.float32(1 / 255)
    sharp: Array = np.clip((cover - 0.5) * max(scale, 1) + 0.5, 0, 1) if scale > 1 else cover
    return sharp
