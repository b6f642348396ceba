"""Exemplars under one metric, ready to be searched."""

from collections.abc import Sequence
from functools import cached_property
from pkgutil import resolve_name

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.bitmap.bits import digests
from digitpad.features.metrics import METRICS, SHORTLIST
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import Exemplars, is_builtin
from digitpad.recognition.settings import Settings
from digitpad.recognition.vector_cache import cached_vectors
from digitpad.search.index import Index

_PROBES = 48
_RERANKED_AT_ONCE = 256


class Space:
    def __init__(
        self,
        exemplars: Exemplars,
        settings: Settings,
        progress: Progress = silent,
        vectors: Array | None = None,
    ) -> None:
        self.exemplars = exemplars
        self.settings = settings
        self._metric = METRICS[settings.metric]
        vectors = exemplars.vectors.get(settings.metric, vectors)
        self.vectors = self.transform(exemplars.packed, progress) if vectors is None else vectors
        self.classes, self.codes = np.unique(exemplars.labels, return_inverse=True)
        self._index = Index(
            self.vectors,
            self._metric.distance,
            p=settings.p,
            labels=self.codes,
            cells=exemplars.cells.get(settings.metric),
            packed=self._metric.on_bits(settings.smoothing),
        )

    def transform(self, packed: Packed, progress: Progress = silent) -> Array:
        """Bitmaps as vectors of the same form as `vectors`."""
        return self._metric.vectors(packed, self.settings.smoothing, progress)

    def take(self, rows: Array | Sequence[int] | slice) -> "Space":
        """The space of some of the exemplars, without working out their vectors again."""
        return Space(self.exemplars.take(rows), self.settings, vectors=self.vectors[rows])

    def search(self, packed: Packed, k: int, vectors: Array | None = None) -> tuple[Array, Array]:
        """Distances and rows of each bitmap's k nearest exemplars, each of shape (n, k).

        `vectors` saves the work of `transform`, where the caller has done it.
        """
        queries = self.transform(packed) if vectors is None else vectors
        if self._metric.rerank is None:
            distances, rows = self._index.search(queries, k)
            return distances * self._metric.step(self.settings.smoothing), rows

        _, rows = self._index.search(queries, max(k, min(SHORTLIST, len(self.exemplars))))
        measure = resolve_name(self._metric.rerank)
        distances = np.empty(rows.shape)
        for start in range(0, len(rows), _RERANKED_AT_ONCE):
            part = slice(start, start + _RERANKED_AT_ONCE)
            distances[part] = measure(packed[part], self.exemplars.packed[rows[part]])
        order = np.argsort(distances, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)

    @cached_property
    def spacing(self) -> float:
        """The usual distance from an exemplar to the next: the yardstick for near and far."""
        # Chosen by content, so that the exemplars' order changes nothing.
        lots = digests(self.exemplars.packed) % np.uint64(1_000_003)
        probes = np.argpartition(lots, min(_PROBES, len(lots)) - 1)[:_PROBES]
        nearest = min(4, len(self.exemplars))
        distances, _ = self.search(self.exemplars.packed[probes], nearest, self.vectors[probes])
        apart = distances[distances > 0]
        return float(np.median(apart)) if len(apart) else 1.0


_latest: Space | None = None


def shared_space(exemplars: Exemplars, settings: Settings) -> Space:
    """The latest space is kept: a change of k costs nothing, and one of p reuses the vectors."""
    global _latest
    geometry, space = settings.geometry, _latest
    alike = space and space.exemplars is exemplars and _same_vectors(space.settings, geometry)
    if space and alike and space.settings == geometry:
        return space
    vectors = space.vectors if space and alike else None
    space = _latest = None  # a large one must go before the next is built
    if vectors is None:
        vectors = _from_disk(exemplars, geometry)
    space = _latest = Space(exemplars, geometry, vectors=vectors)
    return space


def _from_disk(exemplars: Exemplars, geometry: Settings) -> Array | None:
    """Nothing of a user's own data sets is left in the cache."""
    metric = METRICS[geometry.metric]
    derived = geometry.metric not in exemplars.vectors and not metric.on_bits(geometry.smoothing)
    if derived and geometry.smoothing == Settings.smoothing and is_builtin(exemplars):
        return cached_vectors(metric, exemplars.packed, geometry.smoothing)
    return None


def _same_vectors(one: Settings, other: Settings) -> bool:
    features = METRICS[one.metric].features == METRICS[other.metric].features
    return features and one.smoothing == other.smoothing
