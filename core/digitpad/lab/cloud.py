"""Labelled points under one metric: what every experiment searches."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from digitpad.arrays import Array
from digitpad.lab.stages import in_batches
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import Exemplars
from digitpad.recognition.settings import Settings
from digitpad.recognition.space import Space
from digitpad.search.index import Index
from digitpad.search.vote import tally, winners

_WORK_BETWEEN_REPORTS = 4 * 10**9
_MOST_QUERIES_AT_ONCE = 2048


@dataclass(frozen=True)
class Nearby:
    """Some queries' neighbours, nearest first. One search serves every smaller k."""

    distances: Array
    rows: Array
    codes: Array
    """Each neighbour's label, as its place in `classes`."""
    classes: Array

    def vote(self, k: int, vote: str) -> tuple[Array, Array]:
        """Each query's label, and that label's share of the vote."""
        codes = self.codes[:, :k]
        shares = tally(codes, self.distances[:, :k], len(self.classes), vote)
        chosen = winners(shares, codes)
        return self.classes[chosen], shares[np.arange(len(chosen)), chosen]

    def reordered(self, order: Array) -> "Nearby":
        arrays = (self.distances, self.rows, self.codes)
        distances, rows, codes = (np.take_along_axis(array, order, 1) for array in arrays)
        return Nearby(distances, rows, codes, self.classes)

    def error_rate(self, labels: Array, k: int, vote: str) -> float:
        return float(np.mean(self.vote(k, vote)[0] != labels))


@dataclass(frozen=True, eq=False)
class Cloud:
    vectors: Array
    labels: Array
    settings: Settings
    bitmaps: Exemplars | None = None
    """Where the vectors stand for bitmaps. Without them the metric must be a plain distance."""

    @classmethod
    def of_bitmaps(cls, described: Exemplars, settings: Settings) -> "Cloud":
        return cls(described.vectors[settings.metric], described.labels, settings, described)

    @classmethod
    def in_lp(cls, vectors: Array, p: float, labels: Array | None = None) -> "Cloud":
        known = np.zeros(len(vectors), int) if labels is None else labels
        return cls(vectors, known, Settings(metric="minkowski", p=p))

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Array | slice) -> "Cloud":
        if self.bitmaps is not None:
            return self.of_bitmaps(self.bitmaps.take(rows), self.settings)
        return replace(self, vectors=self.vectors[rows], labels=self.labels[rows])

    def nearest(self, queries: "Cloud", k: int, progress: Progress = silent) -> Nearby:
        """The k nearest of these points to each query, or all of them if there are fewer."""
        k = min(k, len(self))
        size = max(64, _WORK_BETWEEN_REPORTS // self.vectors.size)
        size = min(size, _MOST_QUERIES_AT_ONCE)
        distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), np.int64)
        for part in in_batches(len(queries), size, progress):
            distances[part], rows[part] = self._search(queries, part, k)
        return Nearby(distances, rows, self._coded[1][rows], self._coded[0])

    def error_rate(self, queries: "Cloud", progress: Progress = silent) -> float:
        k, vote = self.settings.k, self.settings.vote
        return self.nearest(queries, k, progress).error_rate(queries.labels, k, vote)

    def prepare(self) -> None:
        """Build the index now, and not in the first search."""
        self.nearest(self.take(slice(0, 2)), 1)

    def _search(self, queries: "Cloud", part: slice, k: int) -> tuple[Array, Array]:
        if isinstance(self._index, Index):
            return self._index.search(queries.vectors[part], k)
        assert queries.bitmaps is not None
        return self._index.search(queries.bitmaps.packed[part], k, queries.vectors[part])

    @cached_property
    def _coded(self) -> tuple[Array, Array]:
        return np.unique(self.labels, return_inverse=True)

    @cached_property
    def _index(self) -> Space | Index:
        if self.bitmaps is not None:
            return Space(self.bitmaps, self.settings)
        return Index(self.vectors, self.settings.metric, self.settings.p, self._coded[1])
