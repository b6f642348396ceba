"""Combs: a base line with evenly spaced teeth, and a digit between each two."""

from collections.abc import Iterator

import numpy as np

from digitpad.arrays import Array
from digitpad.tables.grid import Grid
from digitpad.tables.lattice import MIN_CELL, Lattice

MIN_TEETH = 4
MIN_PITCH = 14
CELL_ASPECT = 1.5
"""The room for a digit above the base line, in cell widths, where the teeth are shorter."""


def find_combs(candidates: Lattice) -> Iterator[Grid]:
    """Each comb as one row of cells in the flat view."""
    upright, y = candidates.upright, candidates.y.T
    standing = candidates.joints & (upright.coverage(y - MIN_CELL, y - 2).T > 0.7)
    strengths = upright.strength(y - MIN_CELL, y).T
    crosses = upright.reaches(y + MIN_CELL, 1).T
    for base in np.flatnonzero((standing & ~crosses).sum(axis=1) >= MIN_TEETH - 2):
        for start, stop in _runs(candidates.level.drawn[base]):
            x, y = candidates.x[base], candidates.y[base]
            usual = np.median(candidates.level.contrast[base, start : stop + 1])
            on = (x > start - MIN_CELL) & (x < stop + MIN_CELL)
            teeth = np.flatnonzero(on & standing[base] & (strengths[base] > 0.25 * usual))
            teeth = teeth[_evenly_spaced(x[teeth], start, stop)]
            if len(teeth) < MIN_TEETH or crosses[base, teeth[1:-1]].any():
                continue
            heights = [
                y[tooth] - _runs(upright.drawn[tooth, : int(y[tooth])])[-1, 0] for tooth in teeth
            ]
            pitch, low = np.diff(x[teeth]).mean(), np.quantile(heights, 0.3)
            even = (
                candidates.level[np.array([base])].evenness(x[teeth[:1]], x[teeth[-1:]])[0] >= 0.9
            )
            alike = (np.abs(heights - low)[1:-1] <= 0.15 * low + 1).mean() > 0.5
            if not (even and alike and 0.15 * pitch < low < 2 * CELL_ASPECT * pitch):
                continue
            bottom = np.column_stack([x, y])[teeth]
            top = bottom - (0, low if low > pitch else CELL_ASPECT * pitch)
            anchors = np.moveaxis(np.indices((1, len(teeth) - 1)), 0, -1)
            yield Grid(np.stack([top, bottom]), anchors)


def _runs(drawn: Array) -> Array:
    """Shape (n, 2): where each stretch of a rule starts and stops, across small breaks."""
    ink = np.flatnonzero(drawn)
    breaks = np.flatnonzero(np.diff(ink) > MIN_CELL)
    return np.column_stack([ink[np.append(0, breaks + 1)], ink[np.append(breaks, -1)]])


def _evenly_spaced(x: Array, start: int, stop: int) -> Array:
    """The most teeth that divide a base line evenly from end to end; the rest are writing."""
    distinct = int((np.diff(x) > MIN_CELL / 2).sum()) + 1
    for count in range(distinct, max(MIN_TEETH - 1, distinct // 2), -1):
        places, pitch = np.linspace(x[0], x[-1], count, retstep=True)
        errors = np.abs(x - places[:, None])
        flush = max(x[0] - start, stop - x[-1]) < max(0.4 * pitch, MIN_CELL)
        if flush and pitch >= MIN_PITCH and errors.min(axis=1).max() < 0.1 * pitch:
            return np.asarray(errors.argmin(axis=1))
    return np.empty(0, int)
