"""The full scan: every exemplar is measured against every query. It needs no preparation."""

import math

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import CORES, in_parts, lean_kernel
from digitpad.search.distances import distance
from digitpad.search.forms import Form
from digitpad.search.shortlist import offer, sort_nearest_first

_TILE_BYTES = 1 << 14
_BYTES_WORTH_A_THREAD = 1 << 23


def empty_shortlists(queries: int, k: int) -> tuple[Array, Array]:
    return np.full((queries, k), math.inf), np.full((queries, k), -1, np.int64)


def scan(form: Form, queries: Array, k: int) -> tuple[Array, Array]:
    """The k nearest exemplars of each query, on one core."""
    return _scan_rows(form, np.arange(len(form.exemplars)), queries, k)


def scan_for_one(form: Form, query: Array, k: int) -> tuple[Array, Array]:
    """The same for a single query, with the exemplars shared out among the cores."""
    count = len(form.exemplars)
    parts = min(CORES, form.exemplars.nbytes // _BYTES_WORTH_A_THREAD)
    if parts < 2:
        return scan(form, query, k)

    def nearest_in(part: slice) -> Array:
        return _scan_rows(form, np.arange(part.start, part.stop), query, k)[1][0]

    finalists = np.concatenate(in_parts(nearest_in, count, -(-count // parts)))
    return _scan_rows(form, finalists[finalists >= 0], query, k)


def _scan_rows(form: Form, candidates: Array, queries: Array, k: int) -> tuple[Array, Array]:
    distances, rows = empty_shortlists(len(queries), k)
    tile = max(_TILE_BYTES // form.exemplars[0].nbytes, 8)
    _scan(*form, candidates, tile, queries, distances, rows)
    return distances, rows


@lean_kernel
def _scan(
    kind: int,
    powers: Array,
    exemplars: Array,
    labels: Array,
    candidates: Array,
    tile: int,
    queries: Array,
    distances: Array,
    rows: Array,
) -> None:
    for first in range(0, len(candidates), tile):  # a tile stays in the cache for all queries
        for query in range(len(queries)):
            limit = distances[query, 0]
            for row in candidates[first : first + tile]:
                found = distance(kind, powers, exemplars, row, queries, query, limit)
                if found <= limit:
                    offer(exemplars, labels, distances[query], rows[query], found, row)
                    limit = distances[query, 0]
    sort_nearest_first(exemplars, labels, distances, rows)
