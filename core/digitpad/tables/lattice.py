"""Which candidate rules make a table: those that cross most of each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad.arrays import Array
from digitpad.tables.rules import MIN_SEED, REACH, Rules, crossings

MIN_CELL = 9
MAX_SEEDS = 60
FAINTEST = 0.2
ARMS = np.outer((-1, 1), np.arange(3, 8))
"""Offsets along a rule to either side of a crossing."""


@dataclass(frozen=True)
class Lattice:
    """Level and upright rules, and what is drawn between their crossings.

    Everything is worked out for the level rules; `T` gives the same for the upright ones.
    """

    level: Rules
    upright: Rules
    x: Array
    y: Array

    @classmethod
    def of(cls, level: Rules, upright: Rules) -> "Lattice":
        return cls(level, upright, *crossings(level, upright))

    @cached_property
    def T(self) -> "Lattice":
        return Lattice(self.upright, self.level, self.y.T, self.x.T)

    def take(self, rows: Array, columns: Array) -> "Lattice":
        both = np.ix_(rows, columns)
        return Lattice(self.level[rows], self.upright[columns], self.x[both], self.y[both])

    @cached_property
    def edges(self) -> Array:
        """Shape (level rules, upright rules - 1): the share of each cell's wall that is drawn."""
        return self.level.coverage(self.x[:, :-1], self.x[:, 1:])

    @cached_property
    def joints(self) -> Array:
        """Shape (level rules, upright rules): True where both rules reach their crossing."""
        return np.asarray(self.level.reaches(self.x) & self.upright.reaches(self.y.T).T)

    @cached_property
    def widths(self) -> Array:
        """The width of each column."""
        return np.asarray(np.diff(self.x.mean(axis=0)))


def find_lattices(candidates: Lattice) -> Iterator[Lattice]:
    """Biclustering of the joints: from a rule with many, choose rows and columns in turn."""
    free = candidates.joints.copy()
    untried = free.copy()
    for _ in range(MAX_SEEDS):
        seed = int(untried.sum(axis=1).argmax())
        columns = np.flatnonzero(untried[seed])
        if len(columns) < 2:
            return
        untried[seed] = False
        for _ in range(4):
            rows = _choose_rules(candidates, free, columns)
            columns, before = _choose_rules(candidates.T, free.T, rows), columns
            if np.array_equal(columns, before):
                break
        if len(rows) < 2 or len(columns) < 2:
            continue
        free[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] = False
        untried &= free
        for own_columns in _split(candidates.take(rows, columns)):
            for own_rows in _split(candidates.take(rows, columns[own_columns]).T):
                yield candidates.take(rows[own_rows], columns[own_columns])


def _choose_rules(candidates: Lattice, free: Array, columns: Array) -> Array:
    """The level rules that belong with these upright ones."""
    if len(columns) < 2:
        return columns[:0]
    rows = np.flatnonzero(free[:, columns].sum(axis=1) >= 2)
    rules, x = candidates.level[rows], candidates.x[np.ix_(rows, columns)]
    first, last = x[:, :1], x[:, -1:]
    coverage, strength = rules.coverage(first, last)[:, 0], rules.strength(first, last)[:, 0]

    # Writing that lines up from cell to cell stops short of the rules between the cells.
    arms = rules.contrast_at(x[..., None, None] + ARMS).min(axis=3) > 0.35 * strength[:, None, None]
    arms[:, 0, 0] = arms[:, -1, 1] = True
    through = arms.all(axis=2).mean(axis=1)
    spans = (through >= 0.4) & (coverage >= 0.5)
    if spans.sum() < 2:
        return rows[:0]
    spans &= (coverage >= 0.8 * np.quantile(coverage[spans], 0.75)) | (through >= 0.65)
    usual = np.median(strength[spans])

    # The rule under a merged header is whole over a few cells, and missing from the others.
    joints = free[np.ix_(rows, columns)]
    whole = (rules.coverage(x[:, :-1], x[:, 1:]) > 0.9) & joints[:, :-1] & joints[:, 1:]
    length = (whole * np.diff(x)).sum(axis=1)
    partial = (whole.sum(axis=1) >= 2) & (length > 0.6 * coverage * (last - first)[:, 0])
    partial &= (length > 2 * MIN_SEED) & (strength > 0.4 * usual)
    chosen = (spans & (strength >= FAINTEST * usual)) | partial

    # A notebook's lines and moiré are fainter than a table on them, and run past it on both sides.
    beyond = np.hstack([first - MIN_SEED, last + REACH])
    passes = (rules.coverage(beyond, beyond + MIN_SEED - REACH) > 0.7).all(axis=1)
    if (chosen & ~passes).sum() >= 2:
        chosen &= ~passes | (strength > 0.6 * np.median(strength[chosen & ~passes]))
    y = candidates.y[np.ix_(rows, columns)].mean(axis=1)
    darkness = strength * coverage
    kept = _without_doubles(np.flatnonzero(chosen), y[chosen], darkness[chosen])

    # Less evidence will do where a rule is missing from an even series.
    faint = (through >= 0.25) & (coverage >= 0.35) & (strength < usual)
    chosen |= faint & _fills_series(y, y[kept])
    return np.asarray(rows[_without_doubles(np.flatnonzero(chosen), y[chosen], darkness[chosen])])


def _fills_series(y: Array, series: Array) -> Array:
    """Whether each y halves a gap that is twice as wide as the others."""
    if len(series) < 5:
        return np.zeros(len(y), bool)
    gaps = np.diff(series)
    pitch = np.median(gaps)
    if np.mean(np.abs(gaps / pitch - 1) < 0.2) < 0.7:
        return np.zeros(len(y), bool)
    middles = (series[:-1] + gaps / 2)[np.abs(gaps / pitch - 2) < 0.3]
    return np.asarray((np.abs(y[:, None] - middles) < 0.08 * pitch).any(axis=1))


def _without_doubles(rows: Array, y: Array, darkness: Array) -> Array:
    """Of rules too close to have cells between them, keep the darkest."""
    closest = max(MIN_CELL, 0.25 * float(np.median(np.diff(np.sort(y))))) if len(y) > 1 else 0
    kept: list[int] = []
    for rule in np.argsort(-darkness):
        if not kept or np.abs(y[kept] - y[rule]).min() >= min(closest, 2 * MIN_CELL):
            kept.append(rule)
    return np.asarray(rows[sorted(kept, key=lambda rule: y[rule])])


def _split(lattice: Lattice) -> list[Array]:
    """The upright rules of each table, where several stand side by side with a gap between."""
    edges = lattice.edges
    bridged = ((edges > 0.8).sum(axis=0) >= 2) | (edges.mean(axis=0) > 0.6)
    parts = np.split(np.arange(len(lattice.upright)), np.flatnonzero(~bridged) + 1)
    return [part for part in parts if len(part) >= 2]
