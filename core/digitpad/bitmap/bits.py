"""Bitmaps as 128 bytes each, and back."""

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap, Packed


def pack(bitmaps: Bitmap) -> Packed:
    """Shape (n, 32, 32) or (32, 32) to (n, 128)."""
    return np.packbits(bitmaps.reshape(-1, SIDE * SIDE), axis=1)


def unpack(packed: Packed) -> Bitmap:
    """Shape (n, 128) to (n, 32, 32), or (128,) to (32, 32)."""
    return np.unpackbits(packed, axis=-1).view(np.bool_).reshape(*packed.shape[:-1], SIDE, SIDE)


def digests(packed: Packed) -> Array:
    """A number for each bitmap, which another one is very unlikely to share."""
    words = np.ascontiguousarray(packed).view(np.uint64)
    numbers: Array = words @ np.arange(1, 32, 2, dtype=np.uint64)
    return numbers


def overlay(first: Bitmap, second: Bitmap) -> Array:
    """For each pixel: 0 in neither, 1 only in the first, 2 only in the second, 3 in both."""
    return first.astype(np.uint8) + 2 * second.astype(np.uint8)


def differences(first: Bitmap, second: Bitmap) -> tuple[int, int]:
    """How many pixels only the first has, and only the second. Their sum is Hamming's distance."""
    return int(np.count_nonzero(first & ~second)), int(np.count_nonzero(second & ~first))
