"""Each test sample's answer, with the neighbours that gave it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from digitpad.arrays import Array, Ink
from digitpad.bitmap.bits import unpack
from digitpad.datasets.dataset import Dataset
from digitpad.lab.images import STACK, unstacked
from digitpad.recognition.evaluation import Evaluation

_VALUES_SHOWN = 13


@dataclass(frozen=True)
class Shown:
    name: str
    label: str
    picture: Array
    """What was compared: the bitmap (bool), the image that features came from, or a row's bars."""
    distance: float = 0.0
    values: str = ""
    """A table's row in words."""


@dataclass(frozen=True, eq=False)
class Outcome:
    train: Dataset
    test: Dataset
    scores: Evaluation
    originals: Dataset
    """The test samples as they came, before any was normalised."""

    @classmethod
    def of(cls, train: Dataset, test: Dataset, scores: Evaluation, originals: Dataset) -> "Outcome":
        """Only the training samples that are someone's neighbour stay in memory, and no vectors."""
        found = scores.neighbours
        kept, rows = np.unique(found.rows, return_inverse=True)
        among_kept = replace(found, rows=rows.reshape(found.rows.shape))
        train, test = _without_vectors(train).take(kept), _without_vectors(test)
        return cls(train, test, replace(scores, neighbours=among_kept), originals)

    def rows(self, cell: tuple[str, str] | None) -> list[int]:
        """The test samples with this true and predicted label or, for None, all the wrong ones."""
        true, predicted = self.scores.true, self.scores.predicted
        chosen = (true == cell[0]) & (predicted == cell[1]) if cell else true != predicted
        rows: list[int] = np.flatnonzero(chosen).tolist()
        return rows

    def sample(self, row: int) -> Shown:
        return self._shown(self.test, row, 0.0)

    def neighbours(self, row: int) -> list[Shown]:
        found = self.scores.neighbours
        pairs = zip(found.rows[row].tolist(), found.distances[row].tolist(), strict=True)
        return [self._shown(self.train, *pair) for pair in pairs]

    def ink(self, row: int) -> Ink:
        """A test sample, for the pad."""
        ink: Ink = self.originals.pictures[row].ink()
        return ink

    @cached_property
    def _ranges(self) -> tuple[Array, Array]:
        values = np.vstack([self.train.derived[STACK], self.test.derived[STACK]])
        return values.min(axis=0), np.ptp(values, axis=0)

    def _shown(self, samples: Dataset, row: int, distance: float) -> Shown:
        stack, values = samples.derived.get(STACK), ""
        if stack is None:
            picture = unpack(samples.packed[row])
        elif samples.is_table:
            low, span = self._ranges
            picture, values = _bars((stack[row] - low) / (span + 1e-12)), values_text(samples, row)
        else:
            picture = unstacked(stack[row])
        return Shown(samples.ids.item(row), samples.labels.item(row), picture, distance, values)


def values_text(table: Dataset, row: int, between: str = ", ") -> str:
    """A row's first few features, as they were before any scaling."""
    values = table.derived.get(STACK, table.raw())[row, :_VALUES_SHOWN].tolist()
    pairs = zip(table.names, values, strict=False)
    return between.join(f"{name[:30]} {value:g}" for name, value in pairs)


def _bars(shares: Array) -> Array:
    """A square bitmap with a bar for each of the first features, from its lowest to its highest."""
    heights = np.outer(0.05 + 0.95 * shares[:32], [1, 1, 1, 0]).ravel()
    side = 64 if len(heights) <= 64 else len(heights)
    bars: Array = (
        np.linspace(1, 0.001, side)[:, None] <= heights[np.arange(side) * len(heights) // side]
    )
    return bars


def _without_vectors(samples: Dataset) -> Dataset:
    stack = {key: values for key, values in samples.derived.items() if key == STACK}
    return replace(samples, features=samples.features if samples.is_table else None, derived=stack)
