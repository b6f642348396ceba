"""The full scan: every exemplar is measured against every query. It needs no preparation."""

import math
from typing import NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import CORES, in_parts, lean_kernel
from digitpad.search.blocks import blocks
from digitpad.search.distances import SLACK, distance
from digitpad.search.forms import Form, padded
from digitpad.search.grid import Grid
from digitpad.search.shortlist import empty_shortlists, offer, sort_nearest_first

_TILE_BYTES = 1 << 14
_BYTES_WORTH_A_THREAD = 1 << 22


class Rough(NamedTuple):
    exemplars: Array
    queries: Array
    errors: Array
    step: float


class Screen:
    """The `width` features that vary most, as bytes: they rule most exemplars out cheaply."""

    def __init__(self, vectors: Array, p: float, width: int) -> None:
        self._grid = Grid(vectors, p, width)
        rounded = [self._grid.round(vectors[rows]) for rows in blocks(vectors)]
        self._exemplars = padded(np.vstack([points for points, _ in rounded]))
        self._error = max(errors.max() for _, errors in rounded)

    def against(self, queries: Array) -> Rough:
        points, errors = self._grid.round(queries)
        return Rough(self._exemplars, padded(points), errors + self._error, self._grid.step)


def scan(form: Form, queries: Array, k: int, rough: Rough | None) -> tuple[Array, Array]:
    """The k nearest exemplars of each query. A lone query's work is shared among the cores."""
    read = (rough or form).exemplars
    tile = max(_TILE_BYTES // read[0].nbytes, 8)

    def among(candidates: Array) -> tuple[Array, Array]:
        distances, rows = empty_shortlists(len(queries), k)
        _scan(form, rough, candidates, tile, queries, distances, rows)
        return distances, rows

    candidates = np.arange(len(read))
    parts = min(CORES, read.nbytes // _BYTES_WORTH_A_THREAD)
    if len(queries) == 1 and parts > 1:
        size = -(-len(read) // parts)
        finalists = np.hstack(in_parts(lambda part: among(candidates[part])[1], len(read), size))
        candidates = finalists[finalists >= 0]
    return among(candidates)


@lean_kernel
def _scan(
    form: Form,
    rough: Rough | None,
    candidates: Array,
    tile: int,
    queries: Array,
    distances: Array,
    rows: Array,
) -> None:
    kind, powers, exemplars, labels = form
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
                    offer(exemplars, labels, distances[query], rows[query], found, row)
                    limit = distances[query, 0]
    sort_nearest_first(exemplars, labels, distances, rows)
