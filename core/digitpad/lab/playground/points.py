"""Labelled points in a plane: the examples to start from, or two columns of a table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.datasets import make_circles

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.lab.splits import draw, hold_out
from digitpad.plots.colours import label_colour, series_colour

MOST_POINTS = 1000
TEST_POINTS = 300
MOST_CLASSES = 30
_TABLE_TEST_SHARE = 0.3
_SEED = 8

type Place = tuple[float, float]


class View(NamedTuple):
    """The part of the plane that is drawn."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, xy: Array, square: bool = True) -> "View":
        low, high = xy.min(axis=0), xy.max(axis=0)
        sides = np.full(2, (high - low).max()) if square else high - low
        middle, reach = (low + high) / 2, np.where(sides > 0, 0.575 * sides, 0.5)
        return cls(*(middle - reach).tolist(), *(middle + reach).tolist())

    @property
    def centre(self) -> Place:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def steps(self, cells: int) -> Array:
        """The x and the y of the cells' centres, shape (2, cells)."""
        shares = (np.arange(cells)[:, None] + 0.5) / cells
        steps: Array = (np.array(self[:2]) + shares * np.subtract(self[2:], self[:2])).T
        return steps

    def grid(self, cells: int) -> Array:
        """The centres of `cells` x `cells` cells, row by row from the bottom: (cells², 2)."""
        return np.stack(np.meshgrid(*self.steps(cells)), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Points:
    xy: Array
    labels: Array
    """Places in `classes`."""
    view: View
    star: Place
    """A telling place to ask about first."""
    test_xy: Array = field(default_factory=lambda: np.empty((0, 2)))
    test_labels: Array = field(default_factory=lambda: np.empty(0, int))
    classes: tuple[str, ...] = tuple(f"class {number}" for number in range(5))
    axes: tuple[str, str] = ("x", "y")
    from_table: bool = False
    """Then the axes have units of their own."""

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def colours(self) -> list[str]:
        colour = series_colour if self.from_table else label_colour
        return [colour(number) for number in range(len(self.classes))]

    def adding(self, place: Place, label: int) -> "Points":
        return replace(self, xy=np.vstack([self.xy, place]), labels=np.append(self.labels, label))

    def without(self, row: int) -> "Points":
        return replace(self, xy=np.delete(self.xy, row, 0), labels=np.delete(self.labels, row))


def from_table(table: Dataset, x: int, y: int) -> Points:
    """Two of its columns. Without a test part, some rows are held out as test points."""
    classes = tuple(table.label_counts()) if table.is_table else ()
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(
            f"{table.name}: the Playground takes a table of features "
            f"with 2 to {MOST_CLASSES} labels"
        )
    parts = table.parts or [table.take(rows) for rows in hold_out(table, _TABLE_TEST_SHARE, 0)]
    arrays = []
    for part, most in zip(parts, (MOST_POINTS, TEST_POINTS), strict=True):
        some = part.take(draw(part.labels, most, 0))
        arrays.append(some.raw()[:, [x, y]].astype(float))
        arrays.append(np.array([classes.index(label) for label in some.labels]))
    xy, labels, test_xy, test_labels = arrays
    view, axes = View.around(np.vstack([xy, test_xy]), False), (table.names[x], table.names[y])
    return Points(xy, labels, view, view.centre, test_xy, test_labels, classes, axes, True)


_Sampler = Callable[[int, float, int], tuple[Array, Array]]
"""From a count, the noise (1 is usual) and a seed, to points and their labels."""

_ABOUT_ORIGIN = View(-6, -6, 6, 6)


@dataclass(frozen=True)
class Example:
    sample: _Sampler
    count: int
    star: Place
    view: View | None = _ABOUT_ORIGIN
    """None to fit the usual points."""

    @cached_property
    def _view(self) -> View:
        return self.view or View.around(self.sample(self.count, 1, _SEED)[0])

    def __call__(self, count: int | None = None, noise: float = 1.0) -> Points:
        """The test points are drawn in the same way, with another seed."""
        training = self.sample(count or self.count, noise, _SEED)
        test = self.sample(TEST_POINTS, noise, _SEED + 1)
        return Points(*training, self._view, self.star, *test)


def _blobs(blobs: int) -> _Sampler:
    def sample(count: int, noise: float, seed: int) -> tuple[Array, Array]:
        # As scikit-learn's make_blobs draws them, whose points the textbook shows.
        rng = np.random.RandomState(_SEED)
        centres = rng.uniform(-10, 10, (blobs, 2))
        rng = rng if seed == _SEED else np.random.RandomState(seed)
        labels, order = (
            np.sort(np.arange(count) % blobs),
            np.random.default_rng(0).permutation(count),
        )
        return rng.normal(centres[labels], noise)[order], labels[order]

    return sample


def _rings(count: int, noise: float, seed: int) -> tuple[Array, Array]:
    xy, labels = make_circles(count, noise=0.08 * noise, factor=0.45, random_state=seed)
    return 4.5 * xy, labels


def _xor(count: int, noise: float, seed: int) -> tuple[Array, Array]:
    signs = np.resize([[1, 1], [-1, 1], [-1, -1], [1, -1]], (count, 2))
    xy = 2.5 * signs + np.random.default_rng(seed).normal(0, 0.95 * noise, signs.shape)
    return xy, (signs[:, 0] != signs[:, 1]).astype(int)


def _spirals(count: int, noise: float, seed: int) -> tuple[Array, Array]:
    labels, along = np.arange(count) % 3, np.linspace(0.08, 1, count)
    scatter = np.random.default_rng(seed).normal(0, 0.2 * noise, count)
    angle = 5 * along + labels * 2 * np.pi / 3 + scatter
    return 5.3 * along[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), labels


def no_points() -> Points:
    return Points(np.empty((0, 2)), np.empty(0, int), _ABOUT_ORIGIN, (0.0, 0.0))


EXAMPLES = {
    "Two blobs": Example(_blobs(2), 200, (6.75, 4.82), None),
    "Five blobs": Example(_blobs(5), 500, (0.0, 5.0), None),
    "Rings": Example(_rings, 300, (2.2, 2.4)),
    "XOR": Example(_xor, 240, (0.4, 1.5)),
    "Spirals": Example(_spirals, 360, (1.5, 1.5)),
}
