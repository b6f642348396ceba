"""Two bitmaps laid over each other."""

import numpy as np

from digitpad.arrays import Array, Bitmap


def overlay(first: Bitmap, second: Bitmap) -> Array:
    """For each pixel: 0 in neither, 1 only in the first, 2 only in the second, 3 in both."""
    return first.astype(np.uint8) + 2 * second.astype(np.uint8)


def differences(first: Bitmap, second: Bitmap) -> tuple[int, int]:
    """How many pixels only the first has, and only the second. Their sum is Hamming's distance."""
    return int(np.count_nonzero(first & ~second)), int(np.count_nonzero(second & ~first))
