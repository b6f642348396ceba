"""Combs: a base line with evenly spaced teeth, and a digit between each two."""

from collections.abc import Iterator

import numpy as np

from digitpad.arrays import Array
from digitpad.tables.grid import Grid, positions
from digitpad.tables.lattice import MIN_CELL, Lattice
from digitpad.tables.rules import MIN_SEED
from digitpad.tables.selection import FAINTEST, MAX_ROUGHNESS

MIN_TEETH = 4
MIN_PITCH = 14
CELL_ASPECT = 1.5
"""The room for a digit above the base line, in cell widths, where the teeth are shorter."""


def find_combs(candidates: Lattice) -> Iterator[Grid]:
    """Each comb as one row of cells in the flat view."""
    x, y = candidates.x, candidates.y.T
    standing = candidates.joints & (candidates.upright.coverage(y - MIN_CELL, y - 2).T > 0.7)
    crosses = candidates.upright.reaches(y + MIN_CELL, 1).T
    unbroken = candidates.level.coverage(x - MIN_PITCH, x + MIN_PITCH) > 0.9
    inner = standing & unbroken & ~crosses
    for base in np.flatnonzero(inner.sum(axis=1) >= MIN_TEETH - 2):
        for start, stop in _runs(candidates.level.drawn[base], (MIN_TEETH - 1) * MIN_PITCH):
            on = standing[base] & (x[base] > start - MIN_CELL) & (x[base] < stop + MIN_CELL)
            if on.sum() >= MIN_TEETH and inner[base, on].sum() >= MIN_TEETH - 2:
                comb = _as_comb(candidates.take(np.array([base]), np.flatnonzero(on)), start, stop)
                yield from [comb] if comb else []


def _as_comb(lattice: Lattice, start: int, stop: int) -> Grid | None:
    """The comb, if one level rule is even, and the strokes on it alike and evenly spaced."""
    base, ends = lattice.level, np.array([[[start]], [[stop]]])
    usual = base.strength(*ends).item()
    if (
        base.evenness(*ends).item() < 0.85
        or base.roughness(*ends).item() > MAX_ROUGHNESS * usual / 2
    ):
        return None
    feet = lattice.y.T
    strength = lattice.upright.strength(feet - MIN_CELL, feet)[:, 0]
    teeth = np.flatnonzero(strength > FAINTEST * usual)
    teeth = teeth[_evenly_spaced(lattice.x[0, teeth], start, stop)]
    if not len(teeth) or lattice.upright.reaches(feet + MIN_CELL, 1)[teeth[1:-1]].any():
        return None
    if np.median(strength[teeth]) > 2 * usual:  # Writing on a notebook's line.
        return None
    x, y = lattice.x[0, teeth], lattice.y[0, teeth]
    heights = y - [
        _runs(lattice.upright.drawn[tooth, : int(foot)])[-1, 0]
        for tooth, foot in zip(teeth, y, strict=True)
    ]
    pitch, height = np.diff(x).mean(), np.quantile(heights, 0.3)
    alike = (np.abs(heights - height)[1:-1] <= 0.15 * height + 1).mean() >= 0.5
    if not (alike and 0.15 * pitch < height < 2 * CELL_ASPECT * pitch):
        return None
    if len(teeth) == MIN_TEETH:  # Writing does as well by chance, but not with walls so tall.
        walls = lattice.upright[teeth].evenness((y - height)[:, None], y[:, None])
        if height < max(pitch, MIN_SEED) or np.median(walls) < 0.7:
            return None
    bottom = np.column_stack([x, y])
    top = bottom - (0, height if height > pitch else CELL_ASPECT * pitch)
    return Grid(np.stack([top, bottom]), positions(1, len(teeth) - 1))


def _runs(drawn: Array, shortest: int = 0) -> Array:
    """Shape (n, 2): where each stretch of a rule starts and stops, across small breaks."""
    ink = np.flatnonzero(drawn)
    breaks = np.flatnonzero(np.diff(ink) > MIN_CELL)
    runs = np.column_stack([ink[np.append(0, breaks + 1)], ink[np.append(breaks, -1)]])
    return np.asarray(runs[runs[:, 1] - runs[:, 0] >= shortest])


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
