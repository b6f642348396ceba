"""What a group of exemplars looks like on the whole."""

import numpy as np

from digitpad.arrays import SIDE, Array, Packed
from digitpad.features.smoothing import smooth

_ROWS_AT_ONCE = 2048


def summarise(packed: Packed) -> tuple[Array, Array]:
    """The mean image, from 0 to 1, and the rows in order of their distance from it."""
    parts = [
        packed[start : start + _ROWS_AT_ONCE] for start in range(0, len(packed), _ROWS_AT_ONCE)
    ]
    mean = np.zeros(SIDE * SIDE, np.float32)
    for part in parts:
        mean += np.unpackbits(part, axis=1).sum(axis=0) / len(packed)
    # Smoothed, since a line one pixel aside is still typical.
    distances = [np.square(smooth(part, 1.0) - 255 * mean).sum(axis=1) for part in parts]
    order = np.argsort(np.concatenate([np.empty(0), *distances]), kind="stable")
    return mean.reshape(SIDE, SIDE), order
