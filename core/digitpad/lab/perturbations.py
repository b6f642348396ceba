"""Ways in which a picture changes while what it shows does not.

Each takes float images of shape (n, height, width, channels) with values from 0 to 1, an amount
(0 changes nothing) and a random generator. Lengths are in pixels of a subject 32 pixels across;
`zoom` is how many of the image's pixels make one of those.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw
from scipy import ndimage

from digitpad.arrays import SIDE, Array


def _centred(length: int) -> Array:
    return np.arange(length) - (length - 1) / 2


def _offsets(images: Array) -> Array:
    """Each pixel's (row, column) from the centre: (2, height, width)."""
    height, width = images.shape[1:3]
    return np.stack(np.meshgrid(_centred(height), _centred(width), indexing="ij"))


def _resample(images: Array, sources: Array) -> Array:
    """Read image i at `sources[i]`, which are offsets from its centre."""
    centre = -_offsets(images)[:, :1, :1]
    moved = np.empty_like(images)
    for row, channel in np.ndindex(len(images), images.shape[-1]):
        moved[row, ..., channel] = ndimage.map_coordinates(
            images[row, ..., channel], sources[row] + centre, order=1, mode="nearest"
        )
    return moved


def _directions(count: int, rng: Generator) -> Array:
    angles = rng.uniform(0, 2 * np.pi, count)
    return np.stack([np.sin(angles), np.cos(angles)], axis=1)[..., None, None]


def shift(images: Array, pixels: float, zoom: float, rng: Generator) -> Array:
    return _resample(images, _offsets(images) + zoom * pixels * _directions(len(images), rng))


def scale(images: Array, percent: float, zoom: float, rng: Generator) -> Array:
    """Half of the images grow by this much, and the others shrink by the same factor."""
    factors = (1 + percent / 100) ** rng.choice([-1, 1], len(images))
    return _resample(images, _offsets(images) * factors[:, None, None, None])


def rotate(images: Array, degrees: float, zoom: float, rng: Generator) -> Array:
    angles = np.radians(degrees) * rng.choice([-1, 1], len(images))
    turns = np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]])
    return _resample(images, np.einsum("abn,bhw->nahw", turns, _offsets(images)))


def deform(images: Array, pixels: float, zoom: float, rng: Generator) -> Array:
    """Move pixels along a smooth random field whose root mean square length is `pixels`."""
    noise = rng.normal(size=(len(images), 2, *images.shape[1:3]))
    field = ndimage.gaussian_filter(noise, 5 * zoom, mode="wrap", axes=(2, 3))
    field /= np.sqrt(2 * np.mean(field**2, axis=(1, 2, 3), keepdims=True))
    return _resample(images, _offsets(images) + zoom * pixels * field)


def occlude(images: Array, pixels: float, zoom: float, rng: Generator) -> Array:
    """Lay a square with this side, in the background's colour, somewhere over the subject."""
    centres = rng.uniform(-SIDE / 4, SIDE / 4, (len(images), 2, 1, 1)) * zoom
    covered = np.abs(_offsets(images) - centres).max(axis=1) < zoom * pixels / 2
    return np.where(covered[..., None], np.median(images, axis=(1, 2), keepdims=True), images)


def shade(images: Array, percent: float, zoom: float, rng: Generator) -> Array:
    """Let the light fall off across the subject, until one side has lost this much of it."""
    across = (_offsets(images) * _directions(len(images), rng)).sum(axis=1) / (SIDE * zoom)
    light = 1 - percent / 100 * (1 + np.tanh(2 * across)) / 2
    return np.asarray(images * light[..., None], images.dtype)


def clutter(images: Array, marks: float, zoom: float, rng: Generator) -> Array:
    """Scatter short dashes over and round the subject: black on light images, white on dark."""
    height, width = images.shape[1:3]
    marked = images.copy()
    for image in marked:
        dashes = Image.new("1", (width, height))
        pen = ImageDraw.Draw(dashes)
        for _ in range(round(marks)):
            start = np.array([width, height]) / 2 + rng.uniform(-0.6, 0.6, 2) * SIDE * zoom
            end = start + rng.uniform(-3, 3, 2) * zoom
            pen.line([*start, *end], fill=1, width=max(1, round(zoom)))
        image[np.asarray(dashes)] = np.median(image) < 0.5
    return marked


@dataclass(frozen=True)
class Perturbation:
    unit: str
    amounts: tuple[float, ...]
    apply: Callable[[Array, float, float, Generator], Array]


PERTURBATIONS = {
    "shift": Perturbation("pixels", (2, 4, 6), shift),
    "scale": Perturbation("% larger or smaller", (15, 30, 50), scale),
    "rotation": Perturbation("degrees", (15, 30, 45), rotate),
    "deformation": Perturbation("pixels", (1, 2, 3), deform),
    "occlusion": Perturbation("side of the square, pixels", (5, 10, 15), occlude),
    "lighting": Perturbation("% of the light lost", (30, 60, 90), shade),
    "clutter": Perturbation("stray marks", (3, 6, 12), clutter),
}
