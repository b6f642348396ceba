"""Lossless encodings of vectors that the kernels read: packed bits, bytes or floats."""

from typing import NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.search.blocks import blocks
from digitpad.search.distances import (
    BYTE_RUN,
    COSINE,
    EUCLIDEAN,
    HAMMING,
    JACCARD,
    MANHATTAN,
    MAX_P_ON_BYTES,
    MINKOWSKI,
    powers_of,
)

MAX_MAGNITUDE = 1e150
"""Beyond this, squares overflow."""

SIGN_BIT = np.array(128, np.uint8)


class Encoded(NamedTuple):
    """The exemplars in one encoding, with all that a kernel needs to measure and order them."""

    kind: int
    powers: Array
    exemplars: Array
    labels: Array


class Queries(NamedTuple):
    """Those queries of a batch that share an encoding."""

    which: Array | slice  # their places in the batch
    values: Array  # as they were given
    encoded: Array
    against: Encoded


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
    low = float(np.minimum.reduce(matrix, None, initial=0))
    high = float(np.maximum.reduce(matrix, None, initial=0))
    if not -MAX_MAGNITUDE <= low <= high <= MAX_MAGNITUDE:
        raise InputError(f"{name} hold NaN, infinity or a value beyond {MAX_MAGNITUDE:g}")
    for narrow, least in ((np.uint8, 0), (np.int8, -128)):
        if least <= low and high <= least + 255:
            narrowed = matrix.astype(narrow)
            if not any(np.count_nonzero(narrowed[rows] != matrix[rows]) for rows in blocks(matrix)):
                return narrowed
    return matrix if matrix.dtype == np.float32 else matrix.astype(np.float64, copy=False)


def read_only(array: Array) -> Array:
    """A contiguous, read-only view: numba would compile again for each other kind of array."""
    if not array.flags.writeable and array.flags.c_contiguous:
        return array
    array = np.ascontiguousarray(array).view()
    array.setflags(write=False)
    return array


class Encoder:
    """The exemplars as they are, and as bits or bytes where that loses nothing.

    A query takes the compact encoding if it too loses nothing by it, whatever else is in its batch.
    """

    def __init__(self, vectors: Array, kind: int, p: float, labels: Array, packed: bool) -> None:
        self._plain = Encoded(kind, read_only(powers_of(p)), read_only(vectors), read_only(labels))
        self._packed, self._always_bits = packed, packed or kind == JACCARD
        self._compact: Encoded | None = None
        self.bits: Array | None = None
        in_bytes, for_bits = vectors.dtype.itemsize == 1, kind in (HAMMING, COSINE)
        if self._always_bits or (for_bits and _are_bits(vectors)):
            self._range = 0, 1
            self.bits = self._as_bits(vectors)
            counted = HAMMING if kind in (MANHATTAN, EUCLIDEAN, MINKOWSKI) else kind
            self._compact = self._plain._replace(kind=counted, exemplars=self.bits)
        elif in_bytes and not for_bits and (kind != MINKOWSKI or p <= MAX_P_ON_BYTES):
            self._range = (-128, 127) if vectors.dtype == np.int8 else (0, 255)
            self._compact = self._plain._replace(exemplars=self._as_bytes(vectors))

    def encode(self, queries: Array) -> list[Queries]:
        """The queries in one group, or in two if only some fit the compact encoding."""
        if self._compact is None:
            return [self._plainly(queries, slice(None))]
        same_bytes = self.bits is None and queries.dtype == self._plain.exemplars.dtype
        if self._always_bits or same_bytes or (self.bits is not None and _are_bits(queries)):
            return [self._compactly(self._compact, queries, slice(None))]
        low, high = self._range
        fits = ((queries >= low) & (queries <= high) & (np.trunc(queries) == queries)).all(axis=1)
        groups = [self._compactly(self._compact, queries, fits)] if fits.any() else []
        return groups if fits.all() else [*groups, self._plainly(queries, ~fits)]

    def _plainly(self, queries: Array, which: Array | slice) -> Queries:
        values = queries[which]
        return Queries(which, values, read_only(values.astype(np.float64)), self._plain)

    def _compactly(self, stored: Encoded, queries: Array, which: Array | slice) -> Queries:
        values = queries[which]
        if self.bits is None:
            return Queries(which, values, self._as_bytes(values), stored)
        return Queries(which, values, self._as_bits(values).view(np.int64), stored)

    def _as_bits(self, matrix: Array) -> Array:
        if not self._packed:
            matrix = np.vstack([np.packbits(matrix[rows] != 0, axis=1) for rows in blocks(matrix)])
        elif matrix.dtype != np.uint8:
            raise InputError(f"packed bits must be uint8, not {matrix.dtype.name}")
        return padded(matrix)

    def _as_bytes(self, matrix: Array) -> Array:
        """int8 is shifted into uint8, which changes neither distances nor order."""
        if self._range[0] == 0:
            return padded(matrix.astype(np.uint8, copy=False))
        return padded(matrix.astype(np.int8, copy=False).view(np.uint8) ^ SIGN_BIT)


def _are_bits(matrix: Array) -> bool:
    return matrix.dtype.itemsize == 1 and bool(matrix.view(np.uint8).max() <= 1)


def padded(matrix: Array) -> Array:
    """Rows of bytes, lengthened with zeros to whole runs."""
    missing = -matrix.shape[1] % BYTE_RUN
    if missing:
        matrix = np.hstack([matrix, np.zeros((len(matrix), missing), np.uint8)])
    return read_only(matrix)
