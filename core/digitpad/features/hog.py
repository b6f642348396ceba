"""Histograms of oriented gradients."""

import math

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.features.smoothing import blur
from digitpad.jit import kernel, parallel_map

CELLS = 6
DIRECTIONS = 8


def hog(images: Array) -> Array:
    """Shape (n, height, width), from 0 to 1, to unit vectors of shape (n, 288).

    Each pixel's gradient is split between the two nearest of 8 directions, and pooled into a
    6x6 grid of overlapping cells. The square root keeps strong edges from drowning weak ones.
    """
    count, height, width = images.shape
    down, across = _pooling(height), _pooling(width).T
    vectors = np.empty((count, DIRECTIONS * CELLS * CELLS), np.float32)

    def describe(part: slice) -> None:
        planes = _split_gradients(np.ascontiguousarray(images[part], dtype=np.float32))
        histograms = (down @ planes @ across).reshape(len(planes), -1)
        vectors[part] = np.sqrt(histograms / (histograms.sum(axis=1, keepdims=True) + 1e-6))

    parallel_map(describe, count, 32)
    return vectors


def hog_vectors(packed: Packed) -> Array:
    """The bitmaps' HOG as bytes. A unit vector's entries are small, so 512 stands for 1."""
    scaled: Array = np.minimum(hog(blur(packed, 0.8)) * 512 + 0.5, 255)
    return scaled.astype(np.uint8)


def _pooling(length: int) -> Array:
    """Shape (cells, length): each pixel's weight in each cell."""
    cell = length / CELLS
    offsets = np.subtract.outer((np.arange(CELLS) + 0.5) * cell, np.arange(length) + 0.5)
    weights: Array = np.exp(-2 * (offsets / cell) ** 2).astype(np.float32)
    return weights


@kernel
def _split_gradients(images: Array) -> Array:
    """Shape (n, 8, height, width): each gradient as a sum of an axis and a diagonal direction."""
    count, height, width = images.shape
    planes = np.zeros((count, DIRECTIONS, height, width), np.float32)
    for n in range(count):
        for y in range(height):
            for x in range(width):
                dx = images[n, y, min(x + 1, width - 1)] - images[n, y, max(x - 1, 0)]
                dy = images[n, min(y + 1, height - 1), x] - images[n, max(y - 1, 0), x]
                axis = (dx < 0) if abs(dx) >= abs(dy) else 2 + (dy < 0)
                planes[n, axis, y, x] = abs(abs(dx) - abs(dy))
                diagonal = 4 + (dx < 0) + 2 * (dy < 0)
                planes[n, diagonal, y, x] = math.sqrt(2) * min(abs(dx), abs(dy))
    return planes
