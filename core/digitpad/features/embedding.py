"""The `learned` metric's 64 numbers: 16 from a small network, and 48 for the bitmap's outline.

The network's numbers say which digit a shape is like. Alone they would find neighbours that look
nothing like the drawing, so the principal components of the blurred bitmap follow them.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from digitpad.arrays import SIDE, Array, Packed
from digitpad.bitmap.bits import unpack
from digitpad.features.blas import one_blas_thread
from digitpad.jit import parallel_map
from digitpad_assets import FOLDER

Weights = Mapping[str, Array]


@cache
def shipped_weights() -> Weights:
    with np.load(FOLDER / "embedding.npz", allow_pickle=False) as arrays:
        return dict(arrays)


def embed(packed: Packed, weights: Weights | None = None) -> Array:
    """Shape (n, 128) to int8 vectors of shape (n, 64)."""
    used = weights or shipped_weights()
    width = used["dense"].shape[1] + used["outline"].shape[1]
    vectors = np.empty((len(packed), width), np.int8)

    def fill(part: slice) -> None:
        pixels = unpack(packed[part]).astype(np.float32)
        outline = (pixels.reshape(-1, 1, SIDE * SIDE) @ used["outline"])[:, 0]
        both = np.hstack([network(pixels, used) * used["radius"], outline + used["outline_bias"]])
        vectors[part] = np.clip(np.rint(both), -127, 127)

    with one_blas_thread():
        parallel_map(fill, len(packed), 16)
    return vectors


def network(pixels: Array, weights: Weights) -> Array:
    """Float32 bitmaps of shape (n, 32, 32) to unit vectors of shape (n, 16).

    Each product is taken an image at a time, so that its batch cannot change an image's rounding.
    """
    maps = pixels[..., np.newaxis]
    for layer, stride in enumerate(weights["strides"]):
        maps = _convolve(maps, weights[f"kernel{layer}"], int(stride))
        maps += weights[f"bias{layer}"]
        np.maximum(maps, 0, out=maps)
    output = (maps.reshape(len(maps), 1, -1) @ weights["dense"])[:, 0] + weights["dense_bias"]
    unit: Array = output / np.linalg.norm(output, axis=1, keepdims=True)
    return unit


def _convolve(maps: Array, kernel: Array, stride: int) -> Array:
    """Shape (n, side, side, inputs) through a kernel of shape (size, size, inputs, outputs)."""
    count, side, _, inputs = maps.shape
    size, outputs = len(kernel), kernel.shape[3]
    edge = size // 2
    padded = np.zeros((count, side + 2 * edge, side + 2 * edge, inputs), np.float32)
    padded[:, edge:-edge, edge:-edge] = maps
    # What sliding_window_view gives, without its checks, which take longer than a lone product.
    image, down, across, value = padded.strides
    shape = count, side // stride, side // stride, size, size * inputs
    steps = image, stride * down, stride * across, down, value
    patches = np.ndarray(shape, np.float32, padded, strides=steps)
    product: Array = patches.reshape(count, -1, size * size * inputs) @ kernel.reshape(-1, outputs)
    return product.reshape(*shape[:3], outputs)
