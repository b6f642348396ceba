"""Brute force with early abandoning: a distance is given up once it passes the k-th best."""

import math
from typing import NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import CORES, lean_kernel, parallel_map
from digitpad.search.blocks import blocks
from digitpad.search.distances import SLACK, distance
from digitpad.search.encodings import Encoded, Queries, padded
from digitpad.search.heap import empty_heaps, heap_push, heap_sort
from digitpad.search.quantizer import ScalarQuantizer

_TILE_BYTES = 1 << 14
_BYTES_WORTH_A_THREAD = 1 << 22


class _Quantized(NamedTuple):
    exemplars: Array
    queries: Array
    errors: Array
    step: float


class FlatIndex:
    """Measures every exemplar. It needs no preparation and no memory."""

    def search(self, batch: Queries, k: int, probes: int | None) -> tuple[Array, Array]:
        return _search(batch.against, batch.encoded, k, None)


class QuantizedIndex:
    """Filter and refine by scalar quantisation, for the Minkowski distance of power `p`.

    The `width` features that vary most, as bytes, give a lower bound that rules most exemplars out.
    Only the rest are measured on their own values.
    """

    def __init__(self, vectors: Array, p: float, width: int) -> None:
        self._quantizer = ScalarQuantizer(vectors, p, width)
        rounded = [self._quantizer.encode(vectors[rows]) for rows in blocks(vectors)]
        self._exemplars = padded(np.vstack([points for points, _ in rounded]))
        self._error = max(errors.max() for _, errors in rounded)

    def search(self, batch: Queries, k: int, probes: int | None) -> tuple[Array, Array]:
        points, errors = self._quantizer.encode(batch.values)
        step = self._quantizer.step
        rough = _Quantized(self._exemplars, padded(points), errors + self._error, step)
        return _search(batch.against, batch.encoded, k, rough)


def _search(
    stored: Encoded, queries: Array, k: int, rough: _Quantized | None
) -> tuple[Array, Array]:
    """The k nearest exemplars of each query. A lone query's work is shared among the cores."""
    read = (rough or stored).exemplars
    tile = max(_TILE_BYTES // read[0].nbytes, 8)

    def among(candidates: Array) -> tuple[Array, Array]:
        distances, rows = empty_heaps(len(queries), k)
        _scan(stored, rough, candidates, tile, queries, distances, rows)
        return distances, rows

    candidates = np.arange(len(read))
    parts = min(CORES, read.nbytes // _BYTES_WORTH_A_THREAD)
    if len(queries) == 1 and parts > 1:
        size = -(-len(read) // parts)
        finalists = np.hstack(
            parallel_map(lambda part: among(candidates[part])[1], len(read), size)
        )
        candidates = finalists[finalists >= 0]
    return among(candidates)


@lean_kernel
def _scan(
    stored: Encoded,
    rough: _Quantized | None,
    candidates: Array,
    tile: int,
    queries: Array,
    distances: Array,
    rows: Array,
) -> None:
    kind, powers, exemplars, labels = stored
    for first in range(0, len(candidates), tile):  # a tile stays in the cache for all queries
        for query in range(len(queries)):
            limit = distances[query, 0]
            for row in candidates[first : first + tile]:
                if rough is not None:
                    radius = limit * SLACK / rough.step + rough.errors[query]
                    steps = distance(
                        kind, powers, rough.exemplars, row, rough.queries, query, radius
                    )
                    if steps == math.inf:
                        continue
                found = distance(kind, powers, exemplars, row, queries, query, limit)
                if found <= limit:
                    heap_push(exemplars, labels, distances[query], rows[query], found, row)
                    limit = distances[query, 0]
    heap_sort(exemplars, labels, distances, rows)
