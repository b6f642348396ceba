"""Find long straight lines, and lift them off the writing that crosses them."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from digitpad.arrays import Array

_STEEPEST = 0.45
_MOST_POINTS = 12_000
_MOST_TRIES = 150
_SLENDERNESS = 12


@dataclass(frozen=True, eq=False)
class Line:
    """Within 25 degrees of level. An upright line is a level one of the transposed picture."""

    upright: bool
    along: Array
    """Its columns."""
    across: Array
    """Its middle's row in each column."""
    width: float
    depth: float

    @property
    def length(self) -> int:
        return len(self.along)

    @property
    def ends(self) -> Array:
        """Shape (2, 2): x and y of each end."""
        ends = np.array([self.along[[0, -1]], self.across[[0, -1]]]).T
        return ends[:, ::-1] if self.upright else ends

    def is_like(self, width: float, depth: float) -> bool:
        """Whether a pen of this width and depth could have drawn it."""
        return 0.65 < self.width * self.depth / (width * depth) < 1.55 and (
            0.6 < self.depth / depth < 1.7
        )

    def erase(self, depth: Array) -> None:
        """Clear the columns that hold the line alone, and keep those where a stroke meets it."""
        view = depth.T if self.upright else depth
        rows, band = _band(view, self.along, self.across, _reach(self.width))
        mass = band.sum(axis=0)
        usual = ndimage.percentile_filter(mass, 35, max(9, self.length // 4), mode="mirror")
        usual = np.clip(usual, self.width * self.depth, 1.15 * self.width * self.depth)
        middle = len(band) // 2
        core = band[max(middle - int(self.width), 0) : middle + int(self.width) + 1]
        crossed = (mass > 1.45 * usual) | (core.max(axis=0) > 1.5 * self.depth + 0.03)
        # A stroke that runs along the line adds less to it, but leads to where it joins.
        crossed = ndimage.binary_propagation(crossed, mask=crossed | (mass > 1.2 * usual))
        kept = band * crossed
        if band.max() > 2 * self.depth:
            kept *= ndimage.maximum_filter1d(band, 3, axis=0) > 1.3 * self.depth
        inside = (rows >= 0) & (rows < len(view))
        view[rows[inside], np.broadcast_to(self.along, rows.shape)[inside]] = kept[inside]


def find_lines(depth: Array, upright: bool, shortest: float) -> list[Line]:
    """The straight lines at least `shortest` pixels long, by a Hough transform. Paper is 0."""
    view = depth.T if upright else depth
    # Upper edges only: a line of any width then votes once a column.
    tops = view > 0
    tops[1:] &= view[:-1] <= 0
    rows, columns = np.nonzero(tops)
    if not len(rows) or np.ptp(columns) + 1 < shortest:
        return []
    thinning = 1 + len(rows) // _MOST_POINTS
    rows, columns = rows[columns % thinning == 0], columns[columns % thinning == 0]
    cell = max(1.0, view.shape[1] / 250)
    half_width = view.shape[1] / 2
    steps = int(_STEEPEST * half_width / cell) + 1
    slopes = np.linspace(-_STEEPEST, _STEEPEST, 2 * steps + 1, dtype=np.float32)
    lift = _STEEPEST * half_width + 1
    cells = int((len(view) + 2 * lift) / cell) + 2
    offsets = rows.astype(np.float32) + lift - np.outer(slopes, np.float32(columns - half_width))
    ballots = (offsets / cell).astype(np.int32) + cells * np.arange(len(slopes))[:, None]

    def count(chosen: Array | slice) -> Array:
        return np.bincount(ballots[:, chosen].ravel(), minlength=cells * len(slopes))

    votes, unspent = count(np.s_[:]), np.ones(len(rows), bool)
    lines: list[Line] = []
    for _ in range(_MOST_TRIES):
        pairs = votes[:-1] + votes[1:]
        best = int(pairs.argmax())
        if pairs[best] * thinning < max(0.45 * shortest, 6):
            break
        ballot = ballots[best // cells]
        voters = unspent & (ballot >= best) & (ballot <= best + 1)
        if np.ptp(columns[voters]) > 2:
            guess = np.polyfit(columns[voters], rows[voters], 1)
            line = _trace(view, guess, cell, upright)
            if line and line.length >= shortest:
                lines.append(line)
                away = rows - np.interp(columns, line.along, line.across, np.inf, np.inf)
                voters |= unspent & (np.abs(away) <= _reach(line.width) + 1)
        votes -= count(voters)
        unspent &= ~voters
    return lines


def _trace(view: Array, guess: Array, cell: float, upright: bool) -> Line | None:
    """Follow the line whose upper edge is near `guess`; paper may bend it a little."""
    along: Array = np.arange(view.shape[1])
    across: Array = np.polyval(guess, along)
    reach = min(int(cell), len(view)) + 2
    thickness = _thickness(view, along, across)
    across = across + (thickness - 1) / 2
    reach += int(thickness / 2)
    for _ in range(2):
        rows, band = _band(view, along, across, reach)
        mass = band.sum(axis=0)
        start, stop = _longest_run(mass > 0, bridge=int(3 * cell))
        inked = (mass > 0) & (along >= start) & (along < stop)
        if inked.sum() < 6:
            return None
        alone = inked & (mass < 1.4 * np.quantile(mass[inked], 0.35))
        middles = (rows * band).sum(axis=0)[alone] / mass[alone]
        across = np.polyval(np.polyfit(along[alone], middles, 2), along)
    length = stop - start
    depth = float(np.median(band.max(axis=0)[alone]))
    width = float(np.median(mass[alone])) / depth
    wobble = np.quantile(np.abs(middles - across[alone]), 0.8)
    bow = abs(across[(start + stop) // 2] - (across[start] + across[stop - 1]) / 2)
    straight = wobble < 0.6 + length / 800 and bow < 0.5 + length / 60
    if not straight or alone.sum() < 0.4 * length or length < _SLENDERNESS * width:
        return None
    return Line(upright, along[start:stop], across[start:stop], width, depth)


def _thickness(view: Array, along: Array, top: Array) -> float:
    """The usual length of the ink that runs down from an upper edge."""
    deepest = min(len(along) // (2 * _SLENDERNESS), len(view)) + 2
    inked = _band(view, along, top + deepest - 1, deepest)[1] > 0
    begun = np.maximum.accumulate(inked, axis=0)
    runs = (begun & ~np.maximum.accumulate(begun & ~inked, axis=0)).sum(axis=0)[begun[2]]
    return float(np.quantile(runs, 0.35)) if len(runs) else 1.0


def _reach(width: float) -> int:
    return int(0.6 * width + 2)


def _band(view: Array, along: Array, across: Array, reach: int) -> tuple[Array, Array]:
    """Row numbers and depths within `reach` of a curve, shape (2 * reach + 1, columns)."""
    rows = np.rint(across).astype(int) + np.arange(-reach, reach + 1)[:, None]
    inside = (rows >= 0) & (rows < len(view))
    return rows, view[np.where(inside, rows, 0), along] * inside


def _longest_run(inked: Array, bridge: int) -> tuple[int, int]:
    places = np.flatnonzero(inked)
    if not len(places):
        return 0, 0
    run = max(np.split(places, np.flatnonzero(np.diff(places) > bridge + 1) + 1), key=len)
    return int(run[0]), int(run[-1]) + 1
