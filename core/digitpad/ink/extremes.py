"""The highest or lowest value in the square round each pixel, and the filters built on those.

They equal SciPy's grey morphology, which took half of a photo's time: these go a whole row at a
step, and double their reach with each.
"""

import numpy as np

from digitpad.arrays import Array


def highest(values: Array, size: int) -> Array:
    return _extreme(np.maximum, values, size // 2, (size - 1) // 2)


def lowest(values: Array, size: int) -> Array:
    return _extreme(np.minimum, values, size // 2, (size - 1) // 2)


def opened(values: Array, size: int) -> Array:
    """Without the high parts that are narrower than `size`."""
    return _extreme(np.maximum, lowest(values, size), (size - 1) // 2, size // 2)


def closed(values: Array, size: int) -> Array:
    """Without the low parts that are narrower than `size`."""
    return lowest(_extreme(np.maximum, values, (size - 1) // 2, size // 2), size)


def contrasts(values: Array, size: int) -> Array:
    """From the lowest to the highest; `size` is odd."""
    ranges: Array = highest(values, size) - lowest(values, size)
    return ranges


def _extreme(pick: np.ufunc, values: Array, before: int, after: int) -> Array:
    result = values.copy()
    for view in (result, result.T):
        for reach, onward in ((before, True), (after, False)):
            done = 0
            while done < reach:
                shift = min(done + 1, reach - done)
                early, late = view[:-shift], view[shift:]
                (late if onward else early)[:] = pick(early, late)
                done += shift
    return result
