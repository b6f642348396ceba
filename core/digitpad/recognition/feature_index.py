"""A data set under one metric, ready to be searched. The pad and every experiment use it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from threading import Lock
from weakref import WeakValueDictionary

import numpy as np

from digitpad.arrays import Array
from digitpad.bitmap.bits import digests
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import BUILTIN, builtin
from digitpad.features.metrics import METRICS, SHORTLIST
from digitpad.progress import Progress, in_batches, silent
from digitpad.recognition.settings import Settings
from digitpad.recognition.vector_cache import builtin_vectors
from digitpad.search.knn import KNN
from digitpad.search.neighbours import Neighbours

_SPACING_SAMPLES = 48
_WORK_BETWEEN_REPORTS = 4 * 10**9
_QUERIES_AT_ONCE = (128, 2048)
_RERANKED_AT_ONCE = 256
_BUILDING = defaultdict[str, Lock](Lock)
_IN_USE = WeakValueDictionary[str, Array]()  # so that jobs under related metrics share one copy


def vectors_of(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Array:
    """What is searched: a set's own features, or else its bitmaps' vectors under the metric."""
    if dataset.features is not None:
        bits = dataset.features.dtype == np.bool_
        return np.packbits(dataset.features, axis=1) if bits else dataset.features
    if settings.vectors_key in dataset.derived:
        return dataset.derived[settings.vectors_key]
    return METRICS[settings.metric].vectors(dataset.packed, settings.smoothing, progress)


def with_vectors(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Dataset:
    """The set with its vectors worked out, so that no search or subset does so again."""
    if dataset.features is not None:
        return dataset
    return dataset.with_derived(settings.vectors_key, vectors_of(dataset, settings, progress))


class FeatureIndex:
    """A `KNN` that takes samples: it applies the metric's feature map, unit and re-ranking.

    Where the set has `features`, those are compared, and the metric must be a plain distance.
    """

    def __init__(self, dataset: Dataset, settings: Settings, progress: Progress = silent) -> None:
        self.dataset, self.settings = with_vectors(dataset, settings, progress), settings
        self.vectors = vectors_of(self.dataset, settings)
        self._metric = metric = METRICS[settings.metric]
        if dataset.features is None:
            self._step, packed = metric.step(settings.smoothing), metric.on_bits(settings.smoothing)
            cells = dataset.derived.get(f"{settings.vectors_key} cells")
        else:
            self._step, packed, cells = 1.0, dataset.features.dtype == np.bool_, None
        self.knn = KNN(settings.k, metric.distance, settings.vote, settings.p)
        self.knn.fit_lazily(self.vectors, dataset.labels, cells, packed)

    def __len__(self) -> int:
        return len(self.dataset)

    def take(self, rows: Array | Sequence[int] | slice) -> "FeatureIndex":
        return FeatureIndex(self.dataset.take(rows), self.settings)

    def search(self, queries: Dataset, k: int, progress: Progress = silent) -> Neighbours:
        """Each query's k nearest samples, or all of them if there are fewer."""
        fewest, most = _QUERIES_AT_ONCE
        size = min(max(_WORK_BETWEEN_REPORTS // self.vectors.size, fewest), most)
        batches = in_batches(
            len(queries), _RERANKED_AT_ONCE if self._metric.rerank else size, progress
        )
        k = min(k, len(self))
        return Neighbours.join([self._search(queries.take(rows), k) for rows in batches])

    def error_rate(self, test: Dataset, progress: Progress = silent) -> float:
        """Under this index's own k and vote."""
        neighbours = self.search(test, self.settings.k, progress)
        return neighbours.error_rate(test.labels, self.settings.vote)

    @cached_property
    def spacing(self) -> float:
        """The median distance between neighbouring exemplars: the yardstick for near and far."""
        # Sampled by a hash of their content, so that the exemplars' order changes nothing.
        hashes = digests(self.dataset.packed) % np.uint64(1_000_003)
        sample = np.argpartition(hashes, min(_SPACING_SAMPLES, len(self)) - 1)[:_SPACING_SAMPLES]
        distances = self.search(self.dataset.take(sample), 4).distances
        apart = distances[distances > 0]
        return float(np.median(apart)) if len(apart) else 1.0

    def _search(self, queries: Dataset, k: int) -> Neighbours:
        vectors = vectors_of(queries, self.settings)
        if self._metric.rerank is None:
            found = self.knn.search(vectors, k)
            return replace(found, distances=found.distances * self._step)
        shortlist = self.knn.search(vectors, max(k, min(SHORTLIST, len(self))))
        distances = self._metric.rerank(queries.packed, self.dataset.packed[shortlist.rows])
        return replace(shortlist, distances=distances).sorted_by(distances).first(k)


def with_cached_vectors(exemplars: Dataset, geometry: Settings) -> Dataset:
    """As `with_vectors`, through the disk cache. A user's own set is never put there."""
    if exemplars.name == BUILTIN and exemplars is builtin():
        key = geometry.vectors_key
        if (vectors := _IN_USE.get(key)) is None:
            vectors = _IN_USE[key] = builtin_vectors(exemplars, geometry)
        return exemplars.with_derived(key, vectors)
    return with_vectors(exemplars, geometry)


def shared_index(exemplars: Dataset, geometry: Settings) -> FeatureIndex:
    """The latest is kept, so that dragging k's slider does not rebuild it at every step."""
    with _BUILDING[geometry.vectors_key]:  # or each waiting thread would build a copy of its own
        return _latest_index(exemplars, geometry)


@lru_cache(maxsize=1)
def _latest_index(exemplars: Dataset, geometry: Settings) -> FeatureIndex:
    _latest_index.cache_clear()  # first, so that the old index and the new are not held at once
    return FeatureIndex(with_cached_vectors(exemplars, geometry), geometry)
