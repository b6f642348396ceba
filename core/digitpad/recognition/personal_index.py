"""The exemplars as one user has them: with their own samples added, and hidden ones left out."""

from collections.abc import Collection

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import TAUGHT
from digitpad.prediction import Neighbour
from digitpad.progress import Progress, silent
from digitpad.recognition.confidence import EVIDENCE
from digitpad.recognition.feature_index import FeatureIndex, with_vectors
from digitpad.recognition.settings import NEW_LABEL_SCALE, TAUGHT_SCALE, UNSUPPORTED_SCALE
from digitpad.search.neighbours import Neighbours


class PersonalIndex:
    """Taught samples have a small index of their own, so teaching never rebuilds the large one.

    Their rows follow the last row of `base`.
    """

    def __init__(
        self, base: FeatureIndex, taught: Dataset | None = None, hidden: Collection[str] = ()
    ) -> None:
        self.base = base
        self._taught = FeatureIndex(taught, base.settings) if taught else None
        self._hidden = np.flatnonzero(np.isin(base.dataset.ids, list(hidden)) if hidden else [])
        self._classes = base.knn.classes_
        if self._taught:
            self._classes = np.union1d(self._classes, self._taught.knn.classes_)
        self.is_own = ~np.isin(self._classes, [] if self.is_taught_alone else base.knn.classes_)
        """For each label, in the order of a search's `classes`: whether only the user has it."""

    def __len__(self) -> int:
        return len(self.base) + len(self._taught or ()) - len(self._hidden)

    @property
    def taught(self) -> tuple[Dataset, int] | None:
        """The user's samples, and the row of the first one."""
        if self._taught:
            return self._taught.dataset, len(self.base)
        return (self.base.dataset, 0) if self.is_taught_alone else None

    @property
    def is_taught_alone(self) -> bool:
        return bool(self.base.dataset.sources[0] == TAUGHT)

    def over(self, base: FeatureIndex) -> "PersonalIndex":
        """The same user's view of the same exemplars, under the metric of `base`."""
        taught = self._taught.dataset if self._taught else None
        return PersonalIndex(base, taught, self.base.dataset.ids[self._hidden].tolist())

    def search(
        self, queries: Dataset, k: int, progress: Progress = silent
    ) -> tuple[Neighbours, Array]:
        """The neighbours, and what each one's distance was multiplied by: below 1 if taught."""
        queries = with_vectors(queries, self.base.settings)
        found = self.base.search(queries, k + len(self._hidden), progress)
        if not self._taught and not len(self._hidden):
            return found, np.ones(found.rows.shape)
        distances = np.where(np.isin(found.rows, self._hidden), np.inf, found.distances)
        columns = [distances, found.rows, self._recoded(found), np.ones(distances.shape)]
        if self._taught:
            own = self._taught.search(queries, k)
            codes, nearby = self._recoded(own), self._recoded(found.first(EVIDENCE))
            supported = (codes[:, :, None] == nearby[:, None, :]).any(axis=2)
            alone = np.where(self.is_own, NEW_LABEL_SCALE, UNSUPPORTED_SCALE)
            scales = np.where(supported, TAUGHT_SCALE, alone[codes])
            own_columns = [own.distances * scales, own.rows + len(self.base), codes, scales]
            # In front, so that the stable sort puts a taught sample first among equals.
            columns = [np.hstack(pair) for pair in zip(own_columns, columns, strict=True)]
        order = np.argsort(columns[0], axis=1, kind="stable")[:, : min(k, len(self))]
        distances, rows, codes, scales = (np.take_along_axis(each, order, 1) for each in columns)
        return Neighbours(distances, rows, codes, self._classes), scales

    def neighbour(self, row: int, distance: float, scale: float) -> Neighbour:
        samples = self.base.dataset
        if self._taught and row >= len(samples):
            samples, row = self._taught.dataset, row - len(samples)
        id, label, source = (
            each.item(row) for each in (samples.ids, samples.labels, samples.sources)
        )
        return Neighbour(id, label, distance, source, samples.packed[row], scale)

    def _recoded(self, found: Neighbours) -> Array:
        codes: Array = np.searchsorted(self._classes, found.classes)[found.codes]
        return codes
