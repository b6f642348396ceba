"""A quick look at whether ink holds one mark or several. `numbers` takes the slow, sure look."""

import numpy as np

from digitpad.arrays import INK_EDGE, Array, Ink

_SLANTS = np.array([0.0, 0.2, 0.4, -0.2])
_WIDEST_DIGIT = 1.6
_ENOUGH_PIXELS = 4000


def holds_several(ink: Ink) -> bool:
    """Whether digits stand side by side or one above another, or one has a minus sign."""
    rows, columns = np.divmod(np.flatnonzero(ink >= INK_EDGE), ink.shape[1])
    if not len(rows):
        return False
    rows -= rows[0]
    height = int(rows[-1]) + 1
    if _is_stacked(rows):
        return True
    if len(rows) > _ENOUGH_PIXELS:
        # At random: a regular stride would leave whole columns out.
        some = np.random.default_rng(0).integers(len(rows), size=_ENOUGH_PIXELS)
        rows, columns = rows[some], columns[some]
    upright = columns + _SLANTS[:, None] * rows
    ordered = np.sort(upright, axis=1)
    steps = ordered[:, 1:] - ordered[:, :-1]
    for slant in np.flatnonzero((steps > max(1.5, 0.02 * height)).any(axis=1)):
        gaps = np.flatnonzero(steps[slant] > max(1.5, 0.02 * height))
        for gap in gaps[np.argsort(-steps[slant, gaps])[:4]]:
            on_left = upright[slant] <= ordered[slant, gap]
            if _are_two(rows, columns, on_left, steps[slant, gap] / height):
                return True
    # Digits that touch. A lone dash is wide too, but it has few pixels for its height.
    width = (ordered[:, -1] - ordered[:, 0]).min() + 1
    return bool(width > _WIDEST_DIGIT * height and _crosses_often(ink))


def _is_stacked(rows: Array) -> bool:
    """`rows` is in ascending order."""
    breaks = np.flatnonzero(rows[1:] - rows[:-1] > 1)
    if not len(breaks):
        return False
    tops, bottoms = np.append(rows[0], rows[breaks + 1]), np.append(rows[breaks], rows[-1]) + 1
    heights = bottoms - tops
    is_line = heights > 0.35 * heights.max()
    gaps = tops[is_line][1:] - bottoms[is_line][:-1]
    return bool((gaps > 0.15 * heights.max() + 1).any())


def _are_two(rows: Array, columns: Array, on_left: Array, gap: float) -> bool:
    """`gap` is in heights of the whole. The strokes of an open 4 are close, and one is short."""
    left, right = rows[on_left], rows[~on_left]
    shorter, taller = sorted((np.ptp(left) + 1, np.ptp(right) + 1))
    if shorter > (0.45 if gap > 0.15 else 0.72) * taller:
        return True
    level = (left.mean() - right.min()) / taller
    is_flat = np.ptp(columns[on_left]) > max(1.5 * np.ptp(left), 0.2 * taller)
    return bool(is_flat and 0.25 < level < 0.8 and gap > 0.06)


def _crosses_often(ink: Ink) -> bool:
    """Whether a row through the ink meets more than one stroke, on average."""
    inked = ink >= INK_EDGE
    starts = np.count_nonzero(inked[:, 1:] & ~inked[:, :-1]) + np.count_nonzero(inked[:, 0])
    return bool(starts > 1.8 * np.count_nonzero(inked.any(axis=1)))
