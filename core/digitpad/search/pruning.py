"""Euclidean search that leaves out the cells which cannot hold a neighbour.

An exemplar at distance r from its cell's centre c is at least |q - c| - r from the query q. Each
cell lists its exemplars from the rim inwards, and is left once that bound passes the k-th distance.
All this is done on the int8 grid, with its errors allowed for; whatever survives is measured and
ordered just as in a full scan, so the result is the same, ties included.
"""

import math
from typing import NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import inlined_step, lean_kernel, step
from digitpad.search.cells import members_of
from digitpad.search.distances import SLACK, distance
from digitpad.search.forms import Form, frozen
from digitpad.search.grid import Grid
from digitpad.search.panels import (
    FAR,
    PANEL,
    RUN,
    interleave,
    measure_panel,
    prepare_query,
    runs_in,
)
from digitpad.search.scan import empty_shortlists
from digitpad.search.shortlist import offer, sort_nearest_first
from digitpad.search.simd import below, fill, load, lowest_bit, smaller, smallest

_CELLS_READ_FIRST = 3  # by then the k-th distance is near its final value
_ROUNDING = 1e-6


class _Layout(NamedTuple):
    """The panels of the cells, then those of their centres."""

    panels: Array
    norms: Array
    members: Array  # (panels, 32) row numbers, or -1
    reach: Array  # (panels,) the distance from the centre to the panel's farthest exemplar
    starts: Array  # (cells + 1,) each cell's first panel


class Cells:
    def __init__(self, vectors: Array, cells: Array) -> None:
        self._grid = Grid(vectors)
        groups = [rows for rows in members_of(cells) if len(rows)]
        self.count = len(groups)
        starts = np.cumsum([0, *(-(-len(rows) // PANEL) for rows in groups)])
        count, runs = starts[-1] + -(-self.count // PANEL), runs_in(vectors.shape[1])
        panels = np.empty((count, runs * RUN // 2, PANEL, 2), np.int8)
        norms = np.empty((count, runs, PANEL), np.int32)
        members, reach = np.full((count, PANEL), -1, np.int64), np.zeros(count)
        centres = np.empty((self.count, vectors.shape[1]), np.int8)
        self._error = _ROUNDING
        for cell, rows in enumerate(groups):
            points, errors = self._grid.round(vectors[rows])
            self._error = max(self._error, errors.max() + _ROUNDING)
            centres[cell] = np.rint(points.mean(axis=0, dtype=np.float32))
            gaps = points.astype(np.int32) - centres[cell]
            radii = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
            inwards = np.argsort(-radii)
            own = slice(starts[cell], starts[cell + 1])
            panels[own], norms[own] = interleave(points[inwards])
            members[own].ravel()[: len(rows)] = rows[inwards]
            reach[own] = radii[inwards[::PANEL]]
        panels[starts[-1] :], norms[starts[-1] :] = interleave(centres)
        self._layout = _Layout(*map(frozen, (panels, norms, members, reach, starts)))

    def search(
        self, form: Form, queries: Array, values: Array, k: int, probes: int | None
    ) -> tuple[Array, Array]:
        """`queries` are `values` in the given form. With `probes`, read only that many cells."""
        distances, rows = empty_shortlists(len(queries), k)
        points, errors = self._grid.round(values)
        runs = runs_in(points.shape[1])
        _search(
            *form,
            *self._layout,
            queries,
            points,
            errors + self._error,
            self._grid.step,
            min(probes or _CELLS_READ_FIRST, self.count),
            probes is None,
            np.zeros((len(queries), runs * RUN), np.int16),
            np.empty((len(queries), runs), np.int32),
            np.empty((len(queries), -(-self.count // PANEL) * PANEL + PANEL), np.int32),
            distances,
            rows,
        )
        return distances, rows


@inlined_step
def _squared_bound(radius: float) -> int:
    """A whole number above the square of every distance up to `radius`."""
    return int(min(radius * radius + 1, FAR))


@step
def _nearest_unread(to_centres: Array) -> int:
    least = fill(np.int32(FAR), PANEL)
    for at in range(0, len(to_centres) - PANEL, PANEL):
        least = smaller(least, load(to_centres, at, PANEL))
    bound = fill(np.int32(smallest(least) + 1), PANEL)
    at = 0
    while not below(load(to_centres, at, PANEL), bound):
        at += PANEL
    return int(at + lowest_bit(below(load(to_centres, at, PANEL), bound)))


@step
def _read_cell(
    form: Form,
    layout: _Layout,
    cell: int,
    queries: Array,
    query: int,
    doubled: Array,
    query_norms: Array,
    to_centres: Array,
    error: float,
    unit: float,
    distances: Array,
    rows: Array,
) -> None:
    """Every array but `queries` is one query's own. `to_centres` ends in room for one panel."""
    kind, powers, exemplars, labels = form
    panels, norms, members, reach, starts = layout
    to_centre, spare = math.sqrt(to_centres[cell]), len(to_centres) - PANEL
    to_centres[cell] = FAR
    radius = distances[0] * SLACK / unit + error
    for panel in range(starts[cell], starts[cell + 1]):
        if to_centre - reach[panel] > radius:
            return
        bound = _squared_bound(radius)
        near = measure_panel(panels, norms, panel, doubled, query_norms, bound, to_centres, spare)
        while near:
            place = lowest_bit(near)
            near &= near - 1
            row, square = members[panel, place], to_centres[spare + place]
            if row < 0 or square > radius * radius:
                continue
            if queries.itemsize == 1:
                found = math.sqrt(square)  # the grid holds bytes as they are
            else:
                found = distance(kind, powers, exemplars, row, queries, query, distances[0])
            offer(exemplars, labels, distances, rows, found, row)
            radius = distances[0] * SLACK / unit + error


@lean_kernel
def _search(
    kind: int,
    powers: Array,
    exemplars: Array,
    labels: Array,
    panels: Array,
    norms: Array,
    members: Array,
    reach: Array,
    starts: Array,
    queries: Array,
    points: Array,
    errors: Array,
    unit: float,
    first_cells: int,
    exact: bool,
    doubled: Array,
    query_norms: Array,
    to_centres: Array,
    distances: Array,
    rows: Array,
) -> None:
    form = Form(kind, powers, exemplars, labels)
    layout = _Layout(panels, norms, members, reach, starts)
    cells = len(starts) - 1

    def read(cell: int, query: int) -> None:
        _read_cell(
            form,
            layout,
            cell,
            queries,
            query,
            doubled[query],
            query_norms[query],
            to_centres[query],
            errors[query],
            unit,
            distances[query],
            rows[query],
        )

    for query in range(len(queries)):
        own, own_norms, squares = doubled[query], query_norms[query], to_centres[query]
        prepare_query(points[query], own, own_norms)
        for at in range(0, cells, PANEL):
            measure_panel(
                panels, norms, starts[cells] + at // PANEL, own, own_norms, FAR, squares, at
            )
        for at in range(cells, len(squares)):
            squares[at] = FAR
        done = 0
        while done < first_cells or distances[query, 0] == math.inf:
            read(_nearest_unread(squares), query)
            done += 1
    if exact:
        for cell in range(cells):  # a cell stays in the cache for all queries
            widest = reach[starts[cell]]
            for query in range(len(queries)):
                within = distances[query, 0] * SLACK / unit + errors[query] + widest
                square = to_centres[query, cell]
                if square != FAR and square <= within * within:
                    read(cell, query)
    sort_nearest_first(exemplars, labels, distances, rows)
