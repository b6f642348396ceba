"""The distance between one query and one exemplar, on bits, on bytes and on floats.

    hamming    the number of positions where x and y differ
    jaccard    |x XOR y| / |x OR y|, and 0 between two empty sets
    cosine     1 - x.y / (|x| |y|), and 1 when either is all zeros
    minkowski  (sum of |x - y|^p)^(1/p); manhattan is p = 1, euclidean p = 2
    chebyshev  the largest |x - y|

Every function may give up and return infinity once it knows that the result exceeds `limit`.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from digitpad.arrays import Array
from digitpad.jit import inlined_step, step
from digitpad.search.simd import (
    absolute,
    bit_counts,
    fill,
    larger,
    largest,
    load,
    pair_sums,
    smaller,
    total,
    view,
    widen,
)

DISTANCES = ("hamming", "jaccard", "cosine", "manhattan", "euclidean", "chebyshev", "minkowski")
HAMMING, JACCARD, COSINE, MANHATTAN, EUCLIDEAN, CHEBYSHEV, MINKOWSKI = range(len(DISTANCES))

BYTE_RUN = 64
"""Rows of bits and of bytes are padded with zeros to a multiple of this many bytes."""

SLACK = 1 + 1e-9
"""Widens a bound so that rounding can never rule out an exemplar that ties."""

MAX_P_ON_BYTES = 100
"""255^p must fit in a float."""

_TELLING_GAPS = 32
_WORD_RUN = BYTE_RUN // 8
_PAIR_RUN = BYTE_RUN // 2
_BYTES_BETWEEN_CHECKS = 256
_FLOAT_RUN = 8
_FLOATS_BETWEEN_CHECKS = 64


def powers_of(p: float) -> Array:
    """What Minkowski needs: |gap|^p for each gap from -255 to 255, then two constants."""
    table = np.abs(np.arange(-255.0, 256)) ** min(p, MAX_P_ON_BYTES)
    return np.append(table, [_TELLING_GAPS ** (-1 / p), p])


@inlined_step
def from_bit_counts(kind: int, shared: int, in_query: int, in_exemplar: int) -> float:
    """A distance between sets of bits. It falls with `shared` and rises with `in_exemplar`."""
    differing = in_query + in_exemplar - 2 * shared
    if kind == HAMMING:
        return float(differing)
    if kind == CHEBYSHEV:
        return 1.0 if differing > 0 else 0.0
    if kind == JACCARD:
        return differing / (differing + shared) if differing > 0 else 0.0
    # One division of whole numbers, so that equal ratios give equal floats.
    return 1.0 - math.sqrt(shared * shared / (in_query * in_exemplar)) if shared else 1.0


@inlined_step
def _on_bits(kind: int, exemplars: Array, row: int, queries: Array, query: int) -> float:
    words = queries.shape[1]
    shared = in_query = in_exemplar = fill(0, _WORD_RUN)
    for at in range(0, words, _WORD_RUN):
        x = view(load(exemplars, 8 * (row * words + at), BYTE_RUN), np.int64)
        y = load(queries, query * words + at, _WORD_RUN)
        if kind == HAMMING:
            in_exemplar = in_exemplar + bit_counts(x ^ y)  # gives the same in one count
        else:
            shared = shared + bit_counts(x & y)
            in_query = in_query + bit_counts(y)
            in_exemplar = in_exemplar + bit_counts(x)
    return from_bit_counts(kind, total(shared), total(in_query), total(in_exemplar))


@inlined_step
def _on_bytes(
    kind: int, powers: Array, exemplars: Array, row: int, queries: Array, query: int, limit: float
) -> float:
    if kind == MINKOWSKI:
        return _minkowski_on_bytes(powers, exemplars, row, queries, query, limit)
    width = queries.shape[1]
    x_at, y_at = row * width, query * width
    bound = limit * limit * SLACK if kind == EUCLIDEAN else limit
    so_far = first = 0
    while first < width:
        last = min(first + _BYTES_BETWEEN_CHECKS, width)
        if kind == MANHATTAN and last - first == _BYTES_BETWEEN_CHECKS:
            x = widen(load(exemplars, x_at + first, _BYTES_BETWEEN_CHECKS), np.int32)
            y = widen(load(queries, y_at + first, _BYTES_BETWEEN_CHECKS), np.int32)
            so_far += total(absolute(x - y))
        else:
            widest, squares = fill(np.uint8(0), BYTE_RUN), fill(np.int32(0), _PAIR_RUN)
            for at in range(first, last, BYTE_RUN):
                a, b = load(exemplars, x_at + at, BYTE_RUN), load(queries, y_at + at, BYTE_RUN)
                gaps = larger(a, b) - smaller(a, b)
                if kind == CHEBYSHEV:
                    widest = larger(widest, gaps)
                elif kind == EUCLIDEAN:
                    squares = squares + pair_sums(widen(gaps, np.int32) * widen(gaps, np.int32))
                else:
                    so_far += total(absolute(widen(a, np.int32) - widen(b, np.int32)))
            so_far = max(so_far, largest(widest)) if kind == CHEBYSHEV else so_far + total(squares)
        if so_far > bound:
            return math.inf
        first = last
    return math.sqrt(so_far) if kind == EUCLIDEAN else float(so_far)


@step
def _minkowski_on_bytes(
    powers: Array, exemplars: Array, row: int, queries: Array, query: int, limit: float
) -> float:
    # gap^p lies above its tangent at any gap t, which costs a subtraction and no table. The t used
    # is that at which _TELLING_GAPS equal gaps would just reach the limit.
    p, width = powers[-1], queries.shape[1]
    t = limit * powers[-2]
    floor = fill(np.uint8(math.ceil(min(t * (1 - 1 / p), 255.0))), BYTE_RUN)
    allowed = _TELLING_GAPS * t / p * SLACK
    excess = 0
    for at in range(0, width, BYTE_RUN):
        x, y = (
            load(exemplars, row * width + at, BYTE_RUN),
            load(queries, query * width + at, BYTE_RUN),
        )
        gaps = larger(x, y) - smaller(x, y)
        excess += total(widen(larger(gaps, floor) - floor, np.int32))
        if excess > allowed:
            return math.inf
    bound = limit**p * SLACK
    so_far = 0.0
    for at in range(0, width, 4):
        four = 0.0
        for offset in range(4):
            column = np.uint64(at + offset)
            gap = np.int64(exemplars[row, column]) - np.int64(queries[query, column])
            four += powers[np.uint64(gap + 255)]
        so_far += four
        if so_far > bound:
            return math.inf
    return float(so_far ** (1 / p))


@inlined_step
def _on_floats(
    kind: int, powers: Array, exemplars: Array, row: int, queries: Array, query: int, limit: float
) -> float:
    if kind == HAMMING:
        return _count_differing(exemplars[row], queries[query])
    if kind == COSINE:
        return _cosine(exemplars[row], queries[query])
    width = queries.shape[1]
    in_runs = width - width % _FLOAT_RUN
    bound = limit * limit * SLACK if kind == EUCLIDEAN else limit
    so_far = 0.0
    for first in range(0, in_runs, _FLOATS_BETWEEN_CHECKS):
        lanes = fill(0.0, _FLOAT_RUN)
        for at in range(first, min(first + _FLOATS_BETWEEN_CHECKS, in_runs), _FLOAT_RUN):
            x = widen(load(exemplars, row * width + at, _FLOAT_RUN), np.float64)
            gaps = absolute(x - load(queries, query * width + at, _FLOAT_RUN))
            if kind > EUCLIDEAN:
                lanes = larger(lanes, gaps)
            else:
                lanes = lanes + (gaps * gaps if kind == EUCLIDEAN else gaps)
        so_far = max(so_far, largest(lanes)) if kind > EUCLIDEAN else so_far + total(lanes)
        if so_far > bound:
            return math.inf
    for at in range(in_runs, width):
        gap = abs(exemplars[row, np.uint64(at)] - queries[query, np.uint64(at)])
        if kind > EUCLIDEAN:
            so_far = max(so_far, gap)
        else:
            so_far += gap * gap if kind == EUCLIDEAN else gap
    if so_far > bound:
        return math.inf
    if kind == MINKOWSKI and so_far > 0:
        return _minkowski_on_floats(powers[-1], exemplars[row], queries[query], so_far, limit)
    return math.sqrt(so_far) if kind == EUCLIDEAN else so_far


@step
def _minkowski_on_floats(p: float, x: Array, y: Array, widest_gap: float, limit: float) -> float:
    """Measured in units of the widest gap, so that no power overflows however large p is."""
    bound = (limit / widest_gap * SLACK) ** p
    so_far = 0.0
    for at in range(len(x)):
        so_far += (abs(x[at] - y[at]) / widest_gap) ** p
        if so_far > bound:
            return math.inf
    return float(widest_gap * so_far ** (1 / p))


@step
def _count_differing(x: Array, y: Array) -> float:
    differing = 0
    for at in range(len(x)):
        differing += x[at] != y[at]
    return float(differing)


@step
def _cosine(x: Array, y: Array) -> float:
    in_runs = len(x) - len(x) % _FLOAT_RUN
    ab = aa = bb = fill(0.0, _FLOAT_RUN)
    for at in range(0, in_runs, _FLOAT_RUN):
        a, b = widen(load(x, at, _FLOAT_RUN), np.float64), load(y, at, _FLOAT_RUN)
        ab, aa, bb = ab + a * b, aa + a * a, bb + b * b
    xy, xx, yy = total(ab), total(aa), total(bb)
    for at in range(in_runs, len(x)):
        value = np.float64(x[at])
        xy, xx, yy = xy + value * y[at], xx + value * value, yy + y[at] * y[at]
    if xx == 0 or yy == 0:
        return 1.0
    return 1.0 - math.copysign(math.sqrt(min(xy / xx * (xy / yy), 1.0)), xy)


def distance(
    kind: int, powers: Array, exemplars: Array, row: int, queries: Array, query: int, limit: float
) -> float:
    """From `queries[query]` to `exemplars[row]`. The queries' type says what the values are."""
    raise TypeError("distance() exists in kernels only")


@overload(distance, jit_options={"_nrt": False, "forceinline": True})  # type: ignore[untyped-decorator]
def _by_query_type(
    kind: Any, powers: Any, exemplars: Any, row: Any, queries: Any, query: Any, limit: Any
) -> Any:
    def on_bits(
        kind: Any, powers: Any, exemplars: Any, row: Any, queries: Any, query: Any, limit: Any
    ) -> Any:
        return _on_bits(kind, exemplars, row, queries, query)

    def on_bytes(
        kind: Any, powers: Any, exemplars: Any, row: Any, queries: Any, query: Any, limit: Any
    ) -> Any:
        return _on_bytes(kind, powers, exemplars, row, queries, query, limit)

    def on_floats(
        kind: Any, powers: Any, exemplars: Any, row: Any, queries: Any, query: Any, limit: Any
    ) -> Any:
        return _on_floats(kind, powers, exemplars, row, queries, query, limit)

    return {types.int64: on_bits, types.uint8: on_bytes, types.float64: on_floats}[queries.dtype]
