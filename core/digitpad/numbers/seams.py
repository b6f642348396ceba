"""Paths from top to bottom along which a blob of touching digits might be cut."""

import numpy as np
from PIL import Image

from digitpad.arrays import Array

_ROWS = 36
_MOVES = np.array([0, -1, 1, -2, 2])
_MOVE_COSTS = np.array([0, 0.02, 0.04, 0.08, 0.1])
"""Handwriting leans to the right, so a seam goes down to the left more easily."""
_SLANTS = (0.0, 0.3)
_NARROWEST = 0.1
_SHARE_STEP = 0.07
_SAME = 0.025
_SEAMS_PER_HEIGHT = 16


def find_seams(mask: Array, digit_height: float) -> list[Array]:
    """Seams that cross little ink, each parting the blob in a way of its own.

    A seam holds, for each row of the blob, the column at which the right side begins.
    """
    scale = min(1.0, _ROWS / len(mask))
    size = max(2, round(mask.shape[1] * scale)), max(2, round(len(mask) * scale))
    shrunk = Image.fromarray(mask * np.uint8(255)).resize(size, Image.Resampling.BOX)
    cover = np.asarray(shrunk) / 255
    paths = np.concatenate([_cheapest_paths(cover), _straight_paths(cover.shape)])
    rows = np.arange(len(cover))
    crossed = cover[rows, paths].sum(axis=1)
    on_left = (np.cumsum(cover, axis=1) - cover / 2)[rows, paths]
    shares = on_left.sum(axis=1)
    per_digit = cover.sum() / max(1.0, mask.shape[1] / digit_height)
    usable = np.minimum(shares, cover.sum() - shares) > _NARROWEST * per_digit
    most = round(_SEAMS_PER_HEIGHT * max(1.0, mask.shape[1] / digit_height))
    chosen: list[int] = []
    # The cheapest for each share of the ink come first, lest all go through one open loop.
    bins = (shares / (_SHARE_STEP * per_digit)).astype(int)
    order = np.flatnonzero(usable)[np.argsort(crossed[usable], kind="stable")]
    _, firsts = np.unique(bins[order], return_index=True)
    for path in np.append(order[np.sort(firsts)], order):
        if (np.abs(on_left[chosen] - on_left[path]).sum(axis=1) > _SAME * per_digit).all():
            chosen.append(int(path))
            if len(chosen) == most:
                break
    full_rows = (np.arange(len(mask)) + 0.5) * len(cover) / len(mask) - 0.5
    columns = (paths[chosen] + 0.5) * mask.shape[1] / size[0]
    return [np.interp(full_rows, rows, path) for path in columns]


def _cheapest_paths(cover: Array) -> Array:
    """Shape (n, rows): for points all over the blob, the cheapest path through each."""
    height, width = cover.shape
    from_above, from_below = _steps(cover, _MOVES * -1), _steps(cover[::-1], _MOVES)[::-1]
    paths = []
    for start in (height // 6, height // 3, height // 2, 2 * height // 3, 5 * height // 6):
        path = np.empty((height, width), int)
        path[start] = np.arange(width)
        for row in range(start, 0, -1):
            path[row - 1] = from_above[row, path[row]]
        for row in range(start, height - 1):
            path[row + 1] = from_below[row, path[row]]
        paths.append(path.T)
    return np.concatenate(paths)


def _steps(cover: Array, moves: Array) -> Array:
    """For each pixel, the column in the row before from which it is reached most cheaply."""
    columns = np.arange(cover.shape[1])
    sources = np.clip(columns + moves[:, None], 0, cover.shape[1] - 1)
    halfway = (sources + columns) // 2
    steps = np.zeros(cover.shape, int)
    cost = cover[0]
    for row in range(1, len(cover)):
        leaps = 0.5 * cover[row, halfway] * (np.abs(moves) > 1)[:, None]
        offers = cost[sources] + _MOVE_COSTS[:, None] + leaps
        best = offers.argmin(axis=0)
        steps[row] = sources[best, columns]
        cost = offers[best, columns] + cover[row]
    return steps


def _straight_paths(shape: tuple[int, ...]) -> Array:
    """Two digits that share a stroke part along it, however much ink that crosses."""
    up = shape[0] / 2 - np.arange(shape[0])
    paths = [np.arange(shape[1])[:, None] + slant * up for slant in _SLANTS]
    return np.asarray(np.clip(np.rint(np.concatenate(paths)), 0, shape[1] - 1), int)
