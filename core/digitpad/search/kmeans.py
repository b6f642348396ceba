"""The IVF index's coarse quantiser: k-means cells. Any partition keeps a search exact."""

import numpy as np

from digitpad.arrays import Array
from digitpad.search.blocks import blocks
from digitpad.search.encodings import as_matrix
from digitpad.search.quantizer import ScalarQuantizer

MAX_CELLS = 512
_LEAST_ROWS_A_CELL = 192
_SAMPLE_A_CELL = 32
_ITERATIONS = 6
_ROWS_AT_ONCE = 1024


def assign_cells(vectors: object, rounds: int = _ITERATIONS, sample: int = _SAMPLE_A_CELL) -> Array:
    """A cell number for each row, as uint16, from `rounds` of k-means on `sample` rows a cell.

    scikit-learn's k-means is not used, because importing it takes longer than this whole job.
    """
    matrix = as_matrix(vectors, "the exemplars")
    quantizer = ScalarQuantizer(matrix)
    count = int(np.clip(len(matrix) // _LEAST_ROWS_A_CELL, 1, MAX_CELLS))
    drawn = np.random.default_rng(0).permutation(len(matrix))[: count * sample]
    points = np.vstack([quantizer.encode(matrix[drawn[rows]])[0] for rows in blocks(matrix)])
    centres = points[:count].astype(np.float32)
    for _ in range(rounds):
        for cell, members in enumerate(members_of(_nearest(points, centres), count)):
            if len(members):
                centres[cell] = points[members].mean(axis=0, dtype=np.float32)
    return np.concatenate(
        [_nearest(quantizer.encode(matrix[rows])[0], centres) for rows in blocks(matrix)]
    )


def members_of(cells: Array, count: int = 0) -> list[Array]:
    """The rows in each cell."""
    ends = np.cumsum(np.bincount(cells, minlength=count))
    return np.split(np.argsort(cells, kind="stable"), ends[:-1])


def _nearest(points: Array, centres: Array) -> Array:
    half_norms = np.einsum("ij,ij->i", centres, centres) / 2
    cells = np.empty(len(points), np.uint16)
    for start in range(0, len(points), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        closeness = points[rows].astype(np.float32) @ centres.T
        closeness -= half_norms
        cells[rows] = closeness.argmax(axis=1)
    return cells
