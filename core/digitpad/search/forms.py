"""Vectors in the forms that the kernels read: bits, bytes or floats."""

from typing import NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.search.distances import BYTE_RUN

MAX_MAGNITUDE = 1e150
"""Beyond this, squares overflow."""

_BLOCK_VALUES = 1 << 18


class Form(NamedTuple):
    """The exemplars in one form, with all that a kernel needs to measure and order them."""

    kind: int
    powers: Array
    exemplars: Array
    labels: Array


def as_matrix(values: object, name: str) -> Array:
    """Check for an (n, d) array of finite numbers; give it as uint8, int8, float32 or float64."""
    try:
        matrix = np.asarray(values)
        if matrix.dtype == object:
            matrix = matrix.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be rows of numbers, all of one length") from None
    if matrix.dtype.kind not in "buif":
        raise InputError(f"{name} must be real numbers, not {matrix.dtype.name}")
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(f"{name} must have shape (rows, features), not {matrix.shape}")
    if matrix.dtype.itemsize == 1:
        return matrix.astype(np.uint8) if matrix.dtype == np.bool_ else matrix
    low, high = float(matrix.min(initial=0)), float(matrix.max(initial=0))
    if not -MAX_MAGNITUDE <= low <= high <= MAX_MAGNITUDE:
        raise InputError(f"{name} hold NaN, infinity or a value beyond {MAX_MAGNITUDE:g}")
    for narrow, least in ((np.uint8, 0), (np.int8, -128)):
        if least <= low and high <= least + 255 and _all_whole(matrix):
            return matrix.astype(narrow)
    return matrix if matrix.dtype == np.float32 else matrix.astype(np.float64, copy=False)


def blocks(matrix: Array) -> list[slice]:
    """Runs of rows that are small enough for their temporary copies to stay in the cache."""
    size = max(_BLOCK_VALUES // matrix.shape[1], 1)
    return [slice(start, start + size) for start in range(0, len(matrix), size)]


def _all_whole(matrix: Array) -> bool:
    if matrix.dtype.kind != "f":
        return True
    return all((np.rint(matrix[rows]) == matrix[rows]).all() for rows in blocks(matrix))


def whole_rows(matrix: Array, low: int, high: int) -> Array:
    """Which rows hold nothing but whole numbers from `low` to `high`."""
    fits: Array = (matrix >= low) & (matrix <= high)
    if matrix.dtype.kind == "f":
        fits &= np.rint(matrix) == matrix
    return np.asarray(fits.all(axis=1))


def frozen(array: Array) -> Array:
    """A contiguous, read-only view: numba would compile again for each other kind of array."""
    array = np.ascontiguousarray(array).view()
    array.flags.writeable = False
    return array


def padded(matrix: Array) -> Array:
    """Rows of bytes, lengthened with zeros to whole runs."""
    missing = -matrix.shape[1] % BYTE_RUN
    if missing:
        matrix = np.hstack([matrix, np.zeros((len(matrix), missing), np.uint8)])
    return frozen(matrix)


def as_bytes(matrix: Array, least: int) -> Array:
    """Whole numbers from `least` to `least + 255`, shifted into padded rows of uint8."""
    if least == 0:
        return padded(matrix.astype(np.uint8, copy=False))
    return padded(matrix.astype(np.int8, copy=False).view(np.uint8) ^ np.uint8(128))
