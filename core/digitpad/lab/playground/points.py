"""Labelled points in a plane, and the examples to start from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from digitpad.arrays import Array

CLASSES = 5
Place = tuple[float, float]


@dataclass(frozen=True)
class View:
    """The square of the plane that is drawn."""

    centre: Place
    side: float

    @classmethod
    def around(cls, xy: Array) -> "View":
        low, high = xy.min(axis=0), xy.max(axis=0)
        x, y = (low + high) / 2
        return cls((float(x), float(y)), 1.15 * float((high - low).max()) or 1.0)

    @property
    def corner(self) -> Place:
        return self.centre[0] - self.side / 2, self.centre[1] - self.side / 2

    def grid(self, cells: int) -> Array:
        """The centres of `cells` x `cells` squares, row by row from the bottom: (cells², 2)."""
        steps = (np.arange(cells) + 0.5) * self.side / cells
        return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + self.corner

    def holds(self, place: Place) -> bool:
        return bool(np.abs(np.subtract(place, self.centre)).max() <= self.side / 2)


@dataclass(frozen=True, eq=False)
class Points:
    xy: Array
    labels: Array
    """Class numbers below `CLASSES`."""
    view: View
    star: Place
    """A telling place to ask about first."""

    def __len__(self) -> int:
        return len(self.labels)

    def adding(self, place: Place, label: int) -> "Points":
        xy, labels = np.vstack([self.xy, place]), np.append(self.labels, label)
        return Points(xy, labels, self.view, self.star)

    def without(self, row: int) -> "Points":
        xy, labels = np.delete(self.xy, row, axis=0), np.delete(self.labels, row)
        return Points(xy, labels, self.view, self.star)


def _blobs(count: int, centres: int, star: Place) -> Points:
    from sklearn.datasets import make_blobs

    xy, labels = make_blobs(n_samples=count, centers=centres, random_state=8)
    return Points(xy, labels, View.around(xy), star)


_ABOUT_ORIGIN = View((0.0, 0.0), 12.0)


def rings() -> Points:
    from sklearn.datasets import make_circles

    xy, labels = make_circles(n_samples=300, noise=0.08, factor=0.45, random_state=8)
    return Points(4.5 * xy, labels, _ABOUT_ORIGIN, (2.2, 2.4))


def xor() -> Points:
    signs = np.tile([[1, 1], [-1, 1], [-1, -1], [1, -1]], (60, 1))
    xy = 2.5 * signs + np.random.default_rng(8).normal(0, 0.95, signs.shape)
    return Points(xy, (signs[:, 0] != signs[:, 1]).astype(int), _ABOUT_ORIGIN, (0.4, 1.5))


def spirals() -> Points:
    labels = np.repeat(np.arange(3), 120)
    along = np.tile(np.linspace(0.08, 1, 120), 3)
    angle = 5 * along + labels * 2 * np.pi / 3 + np.random.default_rng(8).normal(0, 0.2, 360)
    xy = 5.3 * along[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return Points(xy, labels, _ABOUT_ORIGIN, (1.5, 1.5))


def no_points() -> Points:
    return Points(np.empty((0, 2)), np.empty(0, int), _ABOUT_ORIGIN, (0.0, 0.0))


EXAMPLES: dict[str, Callable[[], Points]] = {
    "Two blobs": partial(_blobs, 200, 2, (6.75, 4.82)),
    "Five blobs": partial(_blobs, 500, 5, (0.0, 5.0)),
    "Rings": rings,
    "XOR": xor,
    "Spirals": spirals,
    "Your own": no_points,
}
