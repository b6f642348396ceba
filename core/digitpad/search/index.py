"""Exemplars made ready for nearest-neighbour search under one distance."""

import math
from numbers import Integral, Real

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.jit import CORES, in_parts
from digitpad.search.distances import (
    CHEBYSHEV,
    COSINE,
    DISTANCES,
    EUCLIDEAN,
    HAMMING,
    JACCARD,
    MANHATTAN,
    MINKOWSKI,
)
from digitpad.search.forms import Form, as_bytes, as_matrix, blocks, frozen, padded, whole_rows
from digitpad.search.scan import empty_shortlists, scan, scan_for_one

_POWERS = {MANHATTAN: 1.0, EUCLIDEAN: 2.0, CHEBYSHEV: math.inf}
_MAX_P_ON_BYTES = 100  # 255^p must fit in a float
_QUERIES_A_PART = 256


def check_count(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)


def check_distance(distance: object, p: object) -> tuple[int, float]:
    """The kind of distance to run and its power. Minkowski with p of 1, 2 or inf has a name."""
    if not isinstance(distance, str) or distance not in DISTANCES:
        raise InputError(f"unknown distance {distance!r}; choose from {', '.join(DISTANCES)}")
    if not isinstance(p, Real) or not float(p) >= 1:
        raise InputError(f"p must be a number of at least 1, not {p!r}")
    kind = DISTANCES.index(distance)
    if kind == MINKOWSKI:
        return next((named for named in _POWERS if _POWERS[named] == p), kind), float(p)
    return kind, _POWERS.get(kind, 1.0)


class Index:
    """Finds the nearest rows of `vectors`, ordered by distance, then values, then label.

    `vectors` is (n, d), or with `packed` holds bits as `numpy.packbits` gives them, as must the
    queries then. It is not copied and must not change. `labels` are integer codes, one a row.
    """

    def __init__(
        self,
        vectors: object,
        distance: str,
        p: float = 2.0,
        labels: Array | None = None,
        cells: Array | None = None,
        packed: bool = False,
    ) -> None:
        kind, self._p = check_distance(distance, p)
        matrix = as_matrix(vectors, "the exemplars")
        if len(matrix) == 0:
            raise InputError("there are no exemplars to search")
        self._width, self._packed = matrix.shape[1], packed
        codes = np.zeros(len(matrix), np.int64) if labels is None else np.asarray(labels, np.int64)
        if codes.shape != (len(matrix),):
            raise InputError(f"there are {len(matrix)} exemplars but labels of shape {codes.shape}")
        powers = np.append(np.abs(np.arange(-255.0, 256)) ** min(self._p, _MAX_P_ON_BYTES), self._p)
        self._plain = Form(kind, frozen(powers), frozen(matrix), frozen(codes))
        self._least = -128 if matrix.dtype == np.int8 else 0
        self._on_bits = packed or kind == JACCARD or (kind <= COSINE and _holds_bits(matrix))
        self._compact = self._compact_form(kind, matrix)

    def __len__(self) -> int:
        return len(self._plain.exemplars)

    def search(self, queries: object, k: int) -> tuple[Array, Array]:
        """The distances (float64) and rows (int64) of each query's k nearest, both (q, k)."""
        k = check_count(k, "k")
        if k > len(self):
            raise InputError(f"k is {k}, but there are only {len(self)} exemplars")
        matrix = as_matrix(queries, "the queries")
        if matrix.shape[1] != self._width:
            raise InputError(
                f"the queries have {matrix.shape[1]} features, but the exemplars {self._width}"
            )
        distances, rows = empty_shortlists(len(matrix), k)
        method = scan_for_one if len(matrix) == 1 else scan

        def search_part(part: slice) -> None:
            for which, form, encoded in self._encode(matrix[part]):
                distances[part][which], rows[part][which] = method(form, encoded, k)

        in_parts(search_part, len(matrix), min(len(matrix) // CORES or 1, _QUERIES_A_PART))
        if self._packed and self._plain.kind in (EUCLIDEAN, MINKOWSKI):
            distances **= 1 / self._p
        return distances, rows

    def _compact_form(self, kind: int, matrix: Array) -> Form | None:
        """The exemplars as bits or bytes, where that loses nothing."""
        if self._on_bits:
            counted = HAMMING if kind in (MANHATTAN, EUCLIDEAN, MINKOWSKI) else kind
            return self._plain._replace(kind=counted, exemplars=self._bits(matrix))
        too_steep = kind == MINKOWSKI and self._p > _MAX_P_ON_BYTES
        if matrix.dtype.itemsize > 1 or kind <= COSINE or too_steep:
            return None
        return self._plain._replace(exemplars=as_bytes(matrix, self._least))

    def _bits(self, matrix: Array) -> Array:
        if self._packed and matrix.dtype != np.uint8:
            raise InputError(f"packed bits must be uint8, not {matrix.dtype.name}")
        if self._packed:
            return padded(matrix)
        return padded(
            np.vstack([np.packbits(matrix[rows] != 0, axis=1) for rows in blocks(matrix)])
        )

    def _encode(self, queries: Array) -> list[tuple[Array | slice, Form, Array]]:
        """Groups of queries (which ones, the form that suits them, and their values in it)."""
        everything = slice(None)
        if self._compact is None:
            return [(everything, self._plain, frozen(queries.astype(np.float64)))]
        if self._on_bits:
            always = self._packed or self._plain.kind == JACCARD
            fits = True if always else whole_rows(queries, 0, 1)
        else:
            always = queries.dtype == self._plain.exemplars.dtype
            fits = True if always else whole_rows(queries, self._least, self._least + 255)
        if np.all(fits):
            return [(everything, self._compact, self._compact_queries(queries))]
        rest = ~np.asarray(fits)
        groups: list[tuple[Array | slice, Form, Array]] = [
            (rest, self._plain, frozen(queries[rest].astype(np.float64)))
        ]
        if not rest.all():
            groups.append((~rest, self._compact, self._compact_queries(queries[~rest])))
        return groups

    def _compact_queries(self, queries: Array) -> Array:
        if self._on_bits:
            return self._bits(queries).view(np.int64)
        return as_bytes(queries, self._least)


def _holds_bits(matrix: Array) -> bool:
    return matrix.dtype.itemsize == 1 and matrix.view(np.uint8).max() <= 1
