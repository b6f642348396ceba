"""The bitmap blurred, so that lines that nearly meet count as nearly the same."""

import numpy as np

from digitpad.arrays import SIDE, Array, Packed
from digitpad.bitmap.bits import unpack

# Whole-number weights whose products stay below 2**24 make float32 sums exact, so that every
# processor and batch size gives the same bytes.
_WEIGHT = 2048


def blur(packed: Packed, sigma: float) -> Array:
    """A Gaussian blur with paper beyond the edges: float32, shape (n, 32, 32), from 0 to 1."""
    offsets = np.arange(1 - SIDE, SIDE)
    bell = np.exp(-0.5 * (offsets / max(sigma, 0.01)) ** 2)
    weights = np.floor(bell / bell.sum() * _WEIGHT).astype(np.float32)
    matrix = weights[np.subtract.outer(np.arange(SIDE), np.arange(SIDE)) + SIDE - 1]
    blurred: Array = matrix @ unpack(packed).astype(np.float32) @ matrix
    blurred /= weights.sum() ** 2
    return blurred


def smooth(packed: Packed, sigma: float) -> Array:
    """Shape (n, 1024), uint8, where 255 is full ink."""
    blurred = blur(packed, sigma).reshape(-1, SIDE * SIDE)
    blurred *= 255
    blurred += 0.5
    return blurred.astype(np.uint8)
