"""Exemplars made ready for nearest-neighbour search under one distance."""

import math
from copy import copy
from numbers import Real
from typing import Protocol

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.jit import CORES, parallel_map
from digitpad.search.bit_sliced import BitSlicedIndex
from digitpad.search.blocked_layout import MAX_WIDTH
from digitpad.search.distances import (
    BYTE_RUN,
    CHEBYSHEV,
    COSINE,
    DISTANCES,
    EUCLIDEAN,
    MANHATTAN,
    MAX_P_ON_BYTES,
    MINKOWSKI,
)
from digitpad.search.encodings import Encoder, Queries, as_matrix, read_only
from digitpad.search.flat import FlatIndex, QuantizedIndex
from digitpad.search.heap import empty_heaps
from digitpad.search.ivf import IVFIndex

_POWERS = {MANHATTAN: 1.0, EUCLIDEAN: 2.0, CHEBYSHEV: math.inf}
_QUERIES_A_PART = 256
_ROWS_WORTH_PREPARING = 2048
_QUERIES_WORTH_PREPARING = 256
_FLOATS_WORTH_QUANTIZING = 32
_BYTES_WORTH_QUANTIZING = 512
_SMALLEST_BATCH = 96  # reading the pad asks for fewer at a time, and so never waits for k-means


def check_count(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or int(value) < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)


def check_distance(distance: object, p: object) -> tuple[int, float]:
    """The kind of distance to run and its power. Minkowski with p of 1, 2 or inf has a name."""
    if not isinstance(distance, str) or distance not in DISTANCES:
        raise InputError(f"unknown distance {distance!r}; choose from {', '.join(DISTANCES)}")
    if not isinstance(p, Real) or not float(p) >= 1:
        raise InputError(f"p must be a number of at least 1, not {p!r}")
    kind = DISTANCES.index(distance)
    if kind == MINKOWSKI:
        return next((named for named in _POWERS if _POWERS[named] == p), kind), float(p)
    return kind, _POWERS.get(kind, 1.0)


class Backend(Protocol):
    """One method of search. All of them give the same result, ties included."""

    def search(self, batch: Queries, k: int, probes: int | None) -> tuple[Array, Array]:
        """Distances and rows, both of shape (n_queries, k). Only `IVFIndex` reads `probes`."""


class Index:
    """Finds the nearest rows of `vectors`, ordered by distance, then values, then label.

    `vectors` is (n, d), or with `packed` holds bits as `numpy.packbits` gives them, as must the
    queries then. It is not copied and must not change. `labels` are integer codes, one a row, and
    `cells` may bring a ready result of `assign_cells`.

    A new index is flat. `prepare`, or the arrival of a large batch, builds the fastest `Backend`
    for its vectors and distance. All methods may be called from several threads.
    """

    def __init__(
        self,
        vectors: object,
        distance: str,
        p: float = 2.0,
        labels: Array | None = None,
        cells: Array | None = None,
        packed: bool = False,
    ) -> None:
        self._kind, self._p = check_distance(distance, p)
        self._vectors = read_only(as_matrix(vectors, "the exemplars"))
        if len(self) == 0:
            raise InputError("there are no exemplars to search")
        for name, values in (("labels", labels), ("cells", cells)):
            if values is not None and np.shape(values) != (len(self),):
                shape = np.shape(values)
                raise InputError(f"there are {len(self)} exemplars but {name} of shape {shape}")
        codes = np.zeros(len(self), np.int64) if labels is None else np.asarray(labels, np.int64)
        self._packed, self._assigned = packed, cells
        self._encoder = Encoder(self._vectors, self._kind, self._p, codes, packed)
        self._has_cells = (
            self._kind in (EUCLIDEAN, COSINE)
            and self._encoder.bits is None
            and self._vectors.shape[1] <= MAX_WIDTH
        )
        self._backend: Backend = FlatIndex()
        self._asked_in_batches = 0

    def __len__(self) -> int:
        return len(self._vectors)

    @property
    def cell_count(self) -> int:
        """How many cells an approximate search chooses from."""
        return self._ivf().count

    def prepare(self) -> None:
        """Build a faster back end now, if this distance and this many exemplars have one."""
        if len(self) < _ROWS_WORTH_PREPARING or not isinstance(self._backend, FlatIndex):
            return
        if self._has_cells:
            self._ivf()
        elif self._encoder.bits is not None:
            self._backend = BitSlicedIndex(self._encoder.bits)
        elif width := self._quantized_width():
            self._backend = QuantizedIndex(self._vectors, self._p, width)

    def prepare_if_quick(self) -> None:
        """As `prepare`, where that needs no k-means. Searches on other threads never wait."""
        is_quick = self._assigned is not None or self._encoder.bits is not None
        if is_quick and isinstance(self._backend, FlatIndex):
            trial = copy(self)
            trial.prepare()
            trial.search(self._vectors[:1], 1)  # loads or compiles the kernel
            self._backend = trial._backend

    def search(self, queries: object, k: int, probes: int | None = None) -> tuple[Array, Array]:
        """The distances (float64) and rows (int64) of each query's k nearest, both (q, k).

        With `probes` the search is approximate: it stops after that many of the nearest cells, or
        as many more as it takes to find k exemplars.
        """
        k = check_count(k, "k")
        if k > len(self):
            raise InputError(f"k is {k}, but there are only {len(self)} exemplars")
        matrix = as_matrix(queries, "the queries")
        count, width = matrix.shape
        if width != self._vectors.shape[1]:
            raise InputError(
                f"the queries have {width} features, but the exemplars {self._vectors.shape[1]}"
            )
        if probes is not None:
            probes = check_count(probes, "probes")
            self._ivf()
        # Ready cells are quick to fill, but not so quick that the pen's lone queries should wait.
        if count >= (_SMALLEST_BATCH if self._assigned is None else 2):
            self._asked_in_batches += count
            if self._asked_in_batches >= _QUERIES_WORTH_PREPARING:
                self.prepare()
        if count == 1:
            distances, rows = self._backend.search(self._encoder.encode(matrix)[0], k, probes)
        else:
            distances, rows = self._search_in_parallel(matrix, k, probes)
        if self._packed and self._kind in (EUCLIDEAN, MINKOWSKI):
            distances **= 1 / self._p
        return distances, rows

    def _search_in_parallel(
        self, queries: Array, k: int, probes: int | None
    ) -> tuple[Array, Array]:
        distances, rows = empty_heaps(len(queries), k)

        def search_part(part: slice) -> None:
            for batch in self._encoder.encode(queries[part]):
                found = self._backend.search(batch, k, probes)
                distances[part][batch.which], rows[part][batch.which] = found

        parallel_map(
            search_part, len(queries), min(-(-len(queries) // CORES) or 1, _QUERIES_A_PART)
        )
        return distances, rows

    def _quantized_width(self) -> int:
        """How many features are worth quantising; 0 for none."""
        width = self._vectors.shape[1]
        if self._kind < MANHATTAN or (self._kind == MINKOWSKI and self._p > MAX_P_ON_BYTES):
            return 0
        if self._vectors.dtype.kind == "f":
            return width if width >= _FLOATS_WORTH_QUANTIZING else 0
        return width * 3 // 8 // BYTE_RUN * BYTE_RUN if width >= _BYTES_WORTH_QUANTIZING else 0

    def _ivf(self) -> IVFIndex:
        if not self._has_cells:
            raise InputError(
                "approximate search needs the Euclidean or cosine distance, "
                f"on at most {MAX_WIDTH} features that are not bits"
            )
        if not isinstance(self._backend, IVFIndex):  # two threads may both build it, harmlessly
            self._backend = IVFIndex(self._vectors, self._assigned, self._kind == COSINE)
        return self._backend
