"""The `learned` metric's 80 numbers: 48 from two small networks, and 32 for the bitmap's outline.

The networks' numbers say which digit or symbol a shape is like. Alone they would find neighbours
that look nothing like the drawing, so the principal components of the blurred bitmap follow them.
"""

from pathlib import Path

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.bitmap.bits import unpack
from digitpad.jit import parallel_map
from digitpad.networks import Network
from digitpad_assets import FOLDER

SHAPE_WIDTH, OUTLINE_WIDTH = 48, 32
"""The first ten of a shape's numbers are the digits' own axes."""
SPECIALIST_WIDTH = 16
"""A second network knows only digits. Added to those ten axes, it makes an ensemble for them."""
_SPECIALIST_WEIGHT = 0.8
RADIUS = 120.0
"""The length to which a shape's numbers are scaled."""


def open_embedder(path: Path) -> Network:
    return Network(path, ["vectors"])


_SHIPPED = open_embedder(FOLDER / "embedding.onnx")


def embed(packed: Packed, network: Network = _SHIPPED) -> Array:
    """Shape (n, 128) to int8 vectors of shape (n, 80)."""
    vectors = np.empty((len(packed), SHAPE_WIDTH + OUTLINE_WIDTH), np.int8)

    def fill(part: slice) -> None:
        (outputs,) = network(unpack(packed[part])[:, np.newaxis].astype(np.float32))
        shape, digits, outline = np.split(outputs, [SHAPE_WIDTH, -OUTLINE_WIDTH], axis=1)
        shape = _unit(shape)
        shape[:, :10] += _SPECIALIST_WEIGHT * _unit(digits)[:, :10]
        vectors[part] = np.clip(np.rint(np.hstack([RADIUS * _unit(shape), outline])), -127, 127)

    parallel_map(fill, len(packed), 32)
    return vectors


def _unit(rows: Array) -> Array:
    unit: Array = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit
