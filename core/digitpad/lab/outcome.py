"""Each test sample's answer, with the neighbours that gave it."""

from dataclasses import dataclass, replace

import numpy as np

from digitpad.arrays import Array
from digitpad.bitmap.bits import unpack
from digitpad.datasets.dataset import Dataset
from digitpad.lab.images import STACK, unstacked
from digitpad.recognition.evaluation import Evaluation


@dataclass(frozen=True)
class Shown:
    name: str
    label: str
    picture: Array
    """What was compared: the bitmap (bool), the image that features came from, or a table's row."""
    distance: float = 0.0


@dataclass(frozen=True, eq=False)
class Outcome:
    train: Dataset
    test: Dataset
    scores: Evaluation

    @classmethod
    def of(cls, train: Dataset, test: Dataset, scores: Evaluation) -> "Outcome":
        """Only the training samples that are someone's neighbour stay in memory, and no vectors."""
        found = scores.neighbours
        kept, rows = np.unique(found.rows, return_inverse=True)
        among_kept = replace(found, rows=rows.reshape(found.rows.shape))
        train, test = _without_vectors(train).take(kept), _without_vectors(test)
        return cls(train, test, replace(scores, neighbours=among_kept))

    def rows(self, cell: tuple[str, str] | None) -> list[int]:
        """The test samples with this true and predicted label or, for None, all the wrong ones."""
        true, predicted = self.scores.true, self.scores.predicted
        chosen = (true == cell[0]) & (predicted == cell[1]) if cell else true != predicted
        rows: list[int] = np.flatnonzero(chosen).tolist()
        return rows

    def sample(self, row: int) -> Shown:
        return _shown(self.test, row, 0.0)

    def neighbours(self, row: int) -> list[Shown]:
        found = self.scores.neighbours
        pairs = zip(found.rows[row].tolist(), found.distances[row].tolist(), strict=True)
        return [_shown(self.train, *pair) for pair in pairs]


def _without_vectors(samples: Dataset) -> Dataset:
    stack = {key: values for key, values in samples.derived.items() if key == STACK}
    return replace(samples, features=samples.features if samples.is_table else None, derived=stack)


def _shown(samples: Dataset, row: int, distance: float) -> Shown:
    stack = samples.derived.get(STACK)
    picture = unpack(samples.packed[row]) if stack is None else unstacked(stack[row])
    return Shown(samples.ids.item(row), samples.labels.item(row), picture, distance)
