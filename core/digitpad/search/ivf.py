"""An inverted file (IVF) index that triangle-inequality bounds make exact.

An exemplar at distance r from its cell's centre c is at least |q - c| - r from the query q. Each
cell lists its exemplars from the rim inwards, and is left once that bound passes the k-th distance.
All this is done on scalar-quantised bytes, allowing for the error. Whatever survives is measured
and ordered just as in a full scan, so the result is the same, ties included.

The cosine distance is half the squared Euclidean one between unit vectors, and is pruned so too.
"""

import math
from typing import NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import inlined_step, lean_kernel, step
from digitpad.search.blocked_layout import (
    FAR,
    PANEL,
    RUN,
    interleave,
    measure,
    prepare_query,
    runs_in,
    screen_for_two,
)
from digitpad.search.blocks import blocks
from digitpad.search.distances import COSINE, SLACK, distance
from digitpad.search.encodings import Encoded, Queries, read_only
from digitpad.search.heap import empty_heaps, heap_push, heap_sort
from digitpad.search.kmeans import assign_cells, members_of
from digitpad.search.quantizer import ScalarQuantizer
from digitpad.search.simd import below, fill, load, lowest_bit, smaller, smallest, store

_CELLS_READ_FIRST = 3  # by then the k-th distance is near its final value
_UNIT_ERROR = 1e-5  # covers the rounding of unit vectors to float32, and of a cosine near 1


class _Layout(NamedTuple):
    """The panels of the cells, then those of their centres."""

    panels: Array
    norms: Array
    members: Array  # (panels, 32) row numbers, or -1
    reach: Array  # (panels,) the distance from the centre to the panel's farthest exemplar
    starts: Array  # (cells + 1,) each cell's first panel


class _Batch(NamedTuple):
    """The state of a search. Each array but the last has a row for each query."""

    queries: Array  # in the encoding that the exact distance reads
    errors: Array  # by how many steps quantisation can overstate a distance
    radii: Array  # no neighbour lies farther than this, in quantiser steps
    doubled: Array
    norms: Array
    to_centres: Array  # squared distances; FAR once a cell has been read
    distances: Array
    rows: Array
    squares: Array  # room for one panel's squared distances
    step: float


def unit_vectors(vectors: Array) -> Array:
    """An all-zero vector stays so, which understates its distances, as a bound may."""
    units = np.empty(vectors.shape, np.float32)
    for rows in blocks(vectors):
        lengths = np.linalg.norm(vectors[rows].astype(np.float64), axis=1, keepdims=True)
        units[rows] = vectors[rows] / np.where(lengths > 0, lengths, np.inf)
    return units


class IVFIndex:
    """IVF with triangle-inequality bounds. `cells` may bring a ready result of `assign_cells`."""

    def __init__(self, vectors: Array, cells: Array | None, cosine: bool) -> None:
        self._cosine = cosine
        vectors = unit_vectors(vectors) if cosine else vectors
        cells = assign_cells(vectors) if cells is None else cells
        self._quantizer = ScalarQuantizer(vectors)
        groups = [rows for rows in members_of(cells) if len(rows)]
        self.count = len(groups)
        # Whole panels, and one more: rows of 512 would all fall in the same few lines of the cache.
        self._spaced_count = (-(-self.count // PANEL) + 1) * PANEL
        starts = np.cumsum([0, *(-(-len(rows) // PANEL) for rows in groups)])
        count, runs = starts[-1] + -(-self.count // PANEL), runs_in(vectors.shape[1])
        panels = np.empty((count, runs * RUN // 2, PANEL, 2), np.uint8)
        norms = np.empty((count, runs, PANEL), np.int32)
        members, reach = np.full((count, PANEL), -1, np.int64), np.zeros(count)
        centres = np.empty((self.count, vectors.shape[1]), np.uint8)
        self._error = 0.0
        for cell, rows in enumerate(groups):
            points, errors = self._quantizer.encode(vectors[rows])
            self._error = max(self._error, errors.max())
            centres[cell] = np.rint(points.mean(axis=0, dtype=np.float32))
            gaps = points.astype(np.int32) - centres[cell]
            radii = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
            inwards = np.argsort(-radii)
            own = slice(starts[cell], starts[cell + 1])
            panels[own], norms[own] = interleave(points[inwards])
            members[own].ravel()[: len(rows)] = rows[inwards]
            reach[own] = radii[inwards[::PANEL]]
        panels[starts[-1] :], norms[starts[-1] :] = interleave(centres)
        self._layout = _Layout(*map(read_only, (panels, norms, members, reach, starts)))

    def search(self, batch: Queries, k: int, probes: int | None) -> tuple[Array, Array]:
        """With `probes`, read only that many cells."""
        queries = batch.encoded
        distances, rows = empty_heaps(len(queries), k)
        values = unit_vectors(batch.values) if self._cosine else batch.values
        points, errors = self._quantizer.encode(values)
        count, runs = len(queries), runs_in(points.shape[1])
        state = _Batch(
            queries,
            errors + self._error,
            np.empty(count),
            np.zeros((count, runs * RUN), np.int16),
            np.empty((count, runs), np.int32),
            np.empty((count, self._spaced_count), np.int32),
            distances,
            rows,
            np.empty(PANEL, np.int32),
            self._quantizer.step,
        )
        first_cells = min(probes or _CELLS_READ_FIRST, self.count)
        _search(batch.against, self._layout, state, points, first_cells, probes is None)
        return distances, rows


@inlined_step
def _squared_bound(radius: float) -> int:
    """A whole number above the square of every distance up to `radius`."""
    return int(min(radius * radius + 1, FAR))


@inlined_step
def _in_reach(layout: _Layout, batch: _Batch, cell: int, panel: int, query: int) -> bool:
    within = layout.reach[panel] + batch.radii[query]
    return bool(batch.to_centres[query, cell] < _squared_bound(within))


@step
def _read_panels(
    stored: Encoded, layout: _Layout, batch: _Batch, cell: int, first: int, end: int, query: int
) -> None:
    kind, powers, exemplars, labels = stored
    distances, rows = batch.distances[query], batch.rows[query]
    doubled, norms = batch.doubled[query], batch.norms[query]
    for panel in range(first, end):
        if not _in_reach(layout, batch, cell, panel, query):
            return
        bound = _squared_bound(batch.radii[query])
        near, squares = measure(layout.panels, layout.norms, panel, doubled, norms, bound)
        store(batch.squares, 0, squares)
        while near:
            place = lowest_bit(near)
            near &= near - 1
            row = layout.members[panel, place]
            if row < 0 or batch.squares[place] >= bound:
                continue
            if batch.queries.itemsize == 1:
                found = math.sqrt(batch.squares[place])  # quantising leaves bytes as they are
            else:
                found = distance(kind, powers, exemplars, row, batch.queries, query, distances[0])
            heap_push(exemplars, labels, distances, rows, found, row)
            limit = math.sqrt(2 * distances[0]) + _UNIT_ERROR if kind == COSINE else distances[0]
            batch.radii[query] = limit * SLACK / batch.step + batch.errors[query]
            bound = _squared_bound(batch.radii[query])


@inlined_step
def _measure_centres(layout: _Layout, batch: _Batch, query: int) -> None:
    cells, to_centres = len(layout.starts) - 1, batch.to_centres[query]
    doubled, norms = batch.doubled[query], batch.norms[query]
    for at in range(0, cells, PANEL):
        panel = layout.starts[cells] + at // PANEL
        store(to_centres, at, measure(layout.panels, layout.norms, panel, doubled, norms, FAR)[1])
    for at in range(cells, len(to_centres)):
        to_centres[at] = FAR


@inlined_step
def _nearest_unread(to_centres: Array) -> int:
    least = fill(np.int32(FAR), PANEL)
    for at in range(0, len(to_centres), PANEL):
        least = smaller(least, load(to_centres, at, PANEL))
    bound = fill(np.int32(smallest(least) + 1), PANEL)
    at = 0
    while not below(load(to_centres, at, PANEL), bound):
        at += PANEL
    return int(at + lowest_bit(below(load(to_centres, at, PANEL), bound)))


@inlined_step
def _read_for_two(
    stored: Encoded, layout: _Layout, batch: _Batch, cell: int, a: int, b: int
) -> None:
    end = layout.starts[cell + 1]
    for panel in range(layout.starts[cell], end):
        wanted_by_a = _in_reach(layout, batch, cell, panel, a)
        if not (wanted_by_a and _in_reach(layout, batch, cell, panel, b)):
            _read_panels(stored, layout, batch, cell, panel, end, a if wanted_by_a else b)
            return
        bounds = _squared_bound(batch.radii[a]), _squared_bound(batch.radii[b])
        near = screen_for_two(
            layout.panels, layout.norms, panel, batch.doubled, batch.norms, (a, b), bounds
        )
        for which in range(2):
            if near[which]:
                _read_panels(stored, layout, batch, cell, panel, panel + 1, b if which else a)


@lean_kernel
def _search(
    stored: Encoded, layout: _Layout, batch: _Batch, points: Array, first_cells: int, exact: bool
) -> None:
    starts = layout.starts
    for query in range(len(points)):
        prepare_query(points[query], batch.doubled[query], batch.norms[query])
        _measure_centres(layout, batch, query)
        batch.radii[query] = math.inf
        done = 0
        while done < first_cells or batch.distances[query, 0] == math.inf:
            cell = _nearest_unread(batch.to_centres[query])
            _read_panels(stored, layout, batch, cell, starts[cell], starts[cell + 1], query)
            batch.to_centres[query, cell] = FAR
            done += 1
    for cell in range(len(starts) - 1 if exact else 0):  # it stays in the cache for all queries
        unpaired = -1
        for query in range(len(points)):
            if not _in_reach(layout, batch, cell, starts[cell], query):
                continue
            if unpaired < 0:
                unpaired = query
            else:
                _read_for_two(stored, layout, batch, cell, unpaired, query)
                unpaired = -1
        if unpaired >= 0:
            _read_panels(stored, layout, batch, cell, starts[cell], starts[cell + 1], unpaired)
    heap_sort(stored.exemplars, stored.labels, batch.distances, batch.rows)
