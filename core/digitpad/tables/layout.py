"""From a lattice of rules to cells: is it a table, where are its borders, and what is merged?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from digitpad.arrays import Array
from digitpad.tables.grid import Grid, positions
from digitpad.tables.growth import find_lattices
from digitpad.tables.lattice import MIN_CELL, Lattice
from digitpad.tables.selection import MAX_ROUGHNESS

MIN_OPEN_CELL = 0.55
"""Rules that stick out by this share of a cell hold cells whose outer border is missing."""
MAX_SQUARES = 600
END = np.arange(2, 7)
"""Offsets from a crossing at which a wall begins."""


def find_tables(candidates: Lattice) -> Iterator[Grid]:
    """The tables among candidate rules, in the flat view."""
    for lattice in filter(_is_well_drawn, find_lattices(candidates)):
        overhangs = np.array([_overhangs(lattice), _overhangs(lattice.T)])
        if _is_squared_paper(lattice, overhangs):
            yield from find_tables(_darker(lattice, candidates))
            return
        if grid := _to_grid(lattice, overhangs):
            yield grid


def _darker(paper: Lattice, candidates: Lattice) -> Lattice:
    """What is left of the candidates without the paper's own ruling: a table drawn on it."""
    floor = 2 * np.median(paper.level.strength(paper.x[:, :1], paper.x[:, -1:]))
    level, upright = (
        replace(rules, contrast=rules.contrast * (rules.contrast > floor))
        for rules in (candidates.level, candidates.upright)
    )
    return replace(candidates, level=level, upright=upright)


def _to_grid(lattice: Lattice, sides: Array) -> Grid | None:
    """The lattice's cells, with those that lack an outer border; None if they are no table."""
    corners = np.stack([lattice.x, lattice.y], axis=-1)
    padding = np.zeros((2, 2), int)
    for axis, widths, overhangs in zip(
        (1, 0), (lattice.widths, lattice.T.widths), sides, strict=True
    ):
        padding[axis] = overhangs >= max(MIN_OPEN_CELL * np.median(widths), MIN_CELL)
        corners = np.pad(corners, padding[axis] * np.eye(3, dtype=int)[:, [axis]], mode="edge")
        outermost = np.moveaxis(corners, axis, 0)[..., 1 - axis]
        outermost[[0, -1]] += (padding[axis] * overhangs * (-1, 1))[:, None]
    if len(lattice.upright) == 2:
        boxed = len(corners) > 3 and (sides[0] < 2 * MIN_CELL).all()
        if not (boxed or (padding[1].all() and (sides[1] < MIN_CELL).all())):
            return None  # Lined paper with two margins, or a box with a line in it.
    return Grid(corners, _anchors(lattice, padding))


def _is_well_drawn(lattice: Lattice) -> bool:
    """Writing forms a few rough cells by chance, so the fewer the cells, the more is asked."""
    cells = len(lattice.widths) * len(lattice.T.widths)
    leeway = min(cells / 12, 1)
    if cells < 2 or lattice.joints.mean() < 0.9 - 0.2 * leeway:
        return False
    for side in (lattice, lattice.T):
        rules, ends = side.level, (side.x[:, :1], side.x[:, -1:])
        if (
            np.median(side.widths) < 20 - 8 * leeway
            or np.median(side.edges.mean(axis=1)) < 0.95 - 0.25 * leeway
            or rules.evenness(*ends).mean() < 0.83 - 0.28 * leeway
            or (rules.roughness(*ends) < 2 * MAX_ROUGHNESS * rules.strength(*ends)).sum() < 2
        ):
            return False
    return True


def _overhangs(lattice: Lattice) -> list[int]:
    """How far most level rules go on past the first and the last upright one."""
    length = lattice.level.drawn.shape[1]
    result = []
    for side, step in ((0, -1), (-1, 1)):
        x = (lattice.x[:, [side]].astype(int) + step * np.arange(length)).clip(-1, length)
        share = np.take_along_axis(np.pad(lattice.level.drawn, ((0, 0), (0, 1))), x, 1).mean(axis=0)
        gutter = np.convolve(share, np.ones(MIN_CELL) / MIN_CELL)[MIN_CELL - 1 :] < 0.15
        result.append(int(np.cumsum(share[: gutter.argmax() + 1] - 0.45).argmax()))
    return result


def _is_squared_paper(lattice: Lattice, overhangs: Array) -> bool:
    """Equal squares that have no border around them, or are more than a table would have.

    A table drawn on the paper hides some of its lines, and a register has a wide column for names.
    """
    sides = np.array([np.quantile(side.widths, [0.2, 0.6]) for side in (lattice, lattice.T)])
    squares = len(lattice.widths) * len(lattice.T.widths)
    unbounded = (overhangs > max(0.1 * sides.mean(), 5)).sum() >= 3
    endless = squares > MAX_SQUARES and lattice.widths.max() < 2.5 * sides.mean()
    return bool(sides.max() < 1.35 * sides.min() and ((unbounded and squares >= 16) or endless))


def _missing_walls(lattice: Lattice) -> Array:
    """Shape (inner level rules, columns): True where a merged cell lies across the rule.

    A gap in the middle of a rule is a break, unless its neighbours have the same gap.
    A rule that stops cleanly before the table's side leaves a merged cell.
    """
    rules, start, stop = lattice.level, lattice.x[:, :-1], lattice.x[:, 1:]
    edges = lattice.edges[1:-1]
    bare = (edges < 0.5) & (rules.blankness(start, stop)[1:-1] > 0.35)
    # A heading may lie where the wall would be, but it leaves both ends free.
    ends = np.stack([start[..., None] + END, stop[..., None] - END], axis=-2)
    rough = rules.roughness(start, stop) > MAX_ROUGHNESS * rules.strength(start, stop)
    free = rough & (rules.contrast_at(ends) == 0).any(axis=-1).all(axis=-1)
    headed = free[1:-1] & (edges > 0.3) & (np.median(edges, axis=1, keepdims=True) > 0.9)
    absent = bare | headed | rules.blank_at(ends)[1:-1].any(axis=-1).all(axis=-1)
    missing = np.zeros(edges.shape, bool)
    for order in (slice(None), slice(None, None, -1)):
        run = np.logical_and.accumulate(absent[:, order], axis=1)
        following = np.take_along_axis(edges[:, order], run.argmin(axis=1)[:, None], axis=1)
        missing[:, order] |= run & (following > 0.6)
    return np.asarray(missing | (absent.all(axis=0) & (len(edges) >= 2)))


def _anchors(lattice: Lattice, padding: Array) -> Array:
    """Each position's merged cell: the largest rectangle from its top left with no wall inside."""
    open_below = np.pad(_missing_walls(lattice), padding)
    open_right = np.pad(_missing_walls(lattice.T).T, padding)
    rows, columns = len(open_right), open_below.shape[1]
    anchors = positions(rows, columns)
    for row, column in np.ndindex(rows, columns) if open_below.any() or open_right.any() else ():
        if tuple(anchors[row, column]) != (row, column):
            continue
        right, bottom = column + 1, row + 1
        while right < columns and open_right[row, right - 1] and anchors[row, right, 0] == row:
            right += 1
        while (
            bottom < rows
            and open_below[bottom - 1, column:right].all()
            and open_right[bottom, column : right - 1].all()
        ):
            bottom += 1
        anchors[row:bottom, column:right] = row, column
    return anchors
