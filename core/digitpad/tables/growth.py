"""Grow lattices from the candidate rules, and part those of neighbouring tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from digitpad.arrays import Array
from digitpad.tables.lattice import Lattice
from digitpad.tables.rules import MIN_SEED, REACH
from digitpad.tables.selection import choose_rules

MAX_FAILURES = 8


def find_lattices(candidates: Lattice) -> Iterator[Lattice]:
    """Grow a lattice from each rule that joins long rules, best first, and split it at gutters."""
    free = candidates.joints.copy()
    across, down = _clean_lengths(candidates), _clean_lengths(candidates.T).T
    promise = free * (across > MIN_SEED / 2) * np.sqrt(across) * down
    failures = 0
    while failures < MAX_FAILURES and promise.any():
        seed = int(promise.sum(axis=1).argmax())
        columns = np.flatnonzero(promise[seed])
        promise[seed] = 0
        lengths = down[seed, columns]
        columns = columns[lengths >= 0.4 * np.sort(lengths)[-3:][0]]
        rows, columns = _grow(candidates, free, columns)
        failures += len(rows) * len(columns) < 8
        if len(rows) >= 2 and len(columns) >= 2:
            for lattice in list(_separate(candidates, free, rows, columns)):
                free &= ~_taken(candidates, lattice)
                yield lattice
            promise *= free


def _clean_lengths(lattice: Lattice) -> Array:
    """The length of the level stroke at each crossing, discounted where it is a line of text."""
    rules, x = lattice.level, lattice.x
    start, stop = x - MIN_SEED, x + MIN_SEED
    purity = rules.purity(start, stop) / np.maximum(rules.coverage(start, stop), 0.01)
    return np.asarray(rules.run_lengths(x) * purity**2)


def _grow(candidates: Lattice, free: Array, columns: Array) -> tuple[Array, Array]:
    """Biclustering of the joints: choose rows and columns in turn, until they agree."""
    for _ in range(4):
        rows = choose_rules(candidates, free, columns)
        columns, before = choose_rules(candidates.T, free.T, rows), columns
        if len(columns) < 2 or np.array_equal(columns, before):
            break
    return rows, columns


def _separate(candidates: Lattice, free: Array, rows: Array, columns: Array) -> Iterator[Lattice]:
    """Neighbouring tables share some rules and not others, so each is grown again on its own."""
    found = candidates.take(rows, columns)
    if (boxes := _join_boxes(found)) is not found:
        yield from _pieces(boxes)
    elif _gutters(found).any():
        yield from _regrow(candidates, free, found, columns)
    elif _gutters(found.T).any():
        yield from (piece.T for piece in _regrow(candidates.T, free.T, found.T, rows))
    else:
        yield found


def _regrow(candidates: Lattice, free: Array, found: Lattice, columns: Array) -> Iterator[Lattice]:
    for part in _split(found):
        own = _grow(candidates, free & _within(candidates.x, found.x[:, part]), columns[part])
        if min(map(len, own)) >= 2:
            yield from _pieces(candidates.take(*own))


def _pieces(lattice: Lattice) -> Iterator[Lattice]:
    for columns in _split(lattice):
        for rows in _split(lattice.take(np.arange(len(lattice.level)), columns).T):
            yield lattice.take(rows, columns)


def _taken(candidates: Lattice, lattice: Lattice) -> Array:
    """The joints that a lattice uses up. A frame of a few cells may have a table inside it."""
    inside = _within(candidates.x, lattice.x) & _within(candidates.y, lattice.y)
    if min(lattice.x.shape) > 2:
        return np.asarray(inside)
    own = np.isin(candidates.x, lattice.x) & np.isin(candidates.y, lattice.y)
    return np.asarray(inside & own)


def _within(values: Array, span: Array) -> Array:
    return np.asarray((values > span.min() - REACH) & (values < span.max() + REACH))


def _gutters(lattice: Lattice) -> Array:
    """Which columns are only the gap between two tables, as no rules run across them."""
    rules, edges = lattice.level, lattice.edges
    places = lattice.x[:, :-1, None] + np.diff(lattice.x)[..., None] * np.linspace(0.1, 0.9, 15)
    # Writing may hide every rule at one place too, but it leaves no bare paper there.
    cut = ((rules.contrast_at(places) > 0).mean(axis=0) <= 0.25) & (
        rules.blank_at(places).mean(axis=0) > 0.3
    )
    return np.asarray(
        (cut.any(axis=1) | (edges.mean(axis=0) < 0.5)) & ((edges > 0.8).sum(axis=0) < 2)
    )


def _join_boxes(lattice: Lattice) -> Lattice:
    """Rule across the small gaps between separate boxes, so that they make a row."""
    gutters, widths = _gutters(lattice), lattice.widths
    if not gutters.any() or gutters.all() or (len(lattice.level) > 2 and gutters.mean() < 0.3):
        return lattice
    gaps = np.flatnonzero(gutters & (widths < 0.6 * np.median(widths[~gutters])))
    contrast = lattice.level.contrast.copy()
    strength = lattice.level.strength(lattice.x[:, :1], lattice.x[:, -1:])
    for gap in gaps:
        contrast[:, int(lattice.x[0, gap]) : int(lattice.x[0, gap + 1]) + 1] = strength
    joined = replace(lattice, level=replace(lattice.level, contrast=contrast))
    return joined.take(np.arange(len(contrast)), np.delete(np.arange(len(widths) + 1), gaps))


def _split(lattice: Lattice) -> list[Array]:
    """The upright rules of each of the tables that stand side by side."""
    parts = np.split(np.arange(len(lattice.upright)), np.flatnonzero(_gutters(lattice)) + 1)
    return [part for part in parts if len(part) >= 2]
