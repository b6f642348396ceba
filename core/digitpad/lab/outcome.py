"""Each test sample's answer, with the neighbours that gave it."""

from dataclasses import dataclass, replace

import numpy as np

from digitpad.arrays import Array
from digitpad.bitmap.bits import unpack
from digitpad.lab.cloud import Nearby
from digitpad.lab.samples import Samples, unstacked
from digitpad.lab.study import Study
from digitpad.recognition.scores import Scores


@dataclass(frozen=True)
class Shown:
    name: str
    label: str
    picture: Array
    """What was compared: the bitmap (bool), or the image that features were taken from."""
    distance: float = 0.0


@dataclass(frozen=True, eq=False)
class Outcome:
    study: Study
    scores: Scores
    nearby: Nearby

    @classmethod
    def of(cls, study: Study, scores: Scores, nearby: Nearby) -> "Outcome":
        """Only the training samples that are someone's neighbour stay in memory."""
        kept, rows = np.unique(nearby.rows, return_inverse=True)
        train, test = study.train.to_show(kept), study.test.to_show(np.arange(len(study.test)))
        among_kept = replace(nearby, rows=rows.reshape(nearby.rows.shape))
        return cls(replace(study, train=train, test=test), scores, among_kept)

    def rows(self, cell: tuple[str, str] | None) -> list[int]:
        """The test samples with this true and predicted label or, for None, all the wrong ones."""
        true, predicted = self.scores.true, self.scores.predicted
        chosen = (true == cell[0]) & (predicted == cell[1]) if cell else true != predicted
        rows: list[int] = np.flatnonzero(chosen).tolist()
        return rows

    def sample(self, row: int) -> Shown:
        return self._shown(self.study.test, row, 0.0)

    def neighbours(self, row: int) -> list[Shown]:
        pairs = zip(
            self.nearby.rows[row].tolist(), self.nearby.distances[row].tolist(), strict=True
        )
        return [self._shown(self.study.train, *pair) for pair in pairs]

    def _shown(self, samples: Samples, row: int, distance: float) -> Shown:
        if self.study.options.on_bitmaps:
            picture = unpack(samples.exemplars().packed[row])
        else:
            picture = unstacked(samples.images(self.study.shape)[row])
        return Shown(samples.names.item(row), samples.labels.item(row), picture, distance)
