"""Exact search on bits by bit-sliced counting: a query reads only the bit planes of its own ink.

A plane holds one pixel of a tile of 512 exemplars. Adding up the planes under the query's ink with
carry-save adders counts the ink that it shares with all 512 at once, and every distance on bits
follows from that count. A tile's exemplars have nearly equal amounts of ink, so one threshold
serves them all.
"""

import math

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import inlined_step, lean_kernel, step
from digitpad.search.distances import from_bit_counts
from digitpad.search.encodings import Queries, read_only
from digitpad.search.flat import FlatIndex
from digitpad.search.heap import empty_heaps, heap_push, heap_sort
from digitpad.search.simd import Lanes, fill, load, lowest_bit, prefetch, store

_WORDS = 8
_TILE = 64 * _WORDS
_ADDED_AT_ONCE = 16
_TILES_BUILT_AT_ONCE = 8


class BitSlicedIndex:
    """Bit-sliced counting over exemplars of packed bits, shape (n, bytes)."""

    def __init__(self, packed: Array) -> None:
        words = packed.view(np.uint64)
        ink = np.bitwise_count(words).sum(axis=1, dtype=np.int64)
        tiles = -(-len(words) // _TILE)
        by_ink = np.pad(np.argsort(ink), (0, tiles * _TILE - len(words)), constant_values=-1)
        # In rising order of ink, nearly every tile would improve on the one before it.
        members = np.random.default_rng(0).permutation(by_ink.reshape(tiles, _TILE))
        planes = _aligned_zeros(tiles, 64 * words.shape[1] + 1, _WORDS)  # the last is blank
        for first in range(0, tiles, _TILES_BUILT_AT_ONCE):
            some = slice(first, first + _TILES_BUILT_AT_ONCE)
            planes[some, :-1] = _transposed(words[members[some]])
        self._planes, self._members = read_only(planes.view(np.int64)), read_only(members)
        self._ink = read_only(ink[members])

    def search(self, batch: Queries, k: int, probes: int | None) -> tuple[Array, Array]:
        stored, queries = batch.against, batch.encoded
        if queries.dtype != np.int64:  # queries with values other than 0 and 1
            return FlatIndex().search(batch, k, probes)
        distances, rows = empty_heaps(len(queries), k)
        inked = np.empty((len(queries), self._planes.shape[1] + _ADDED_AT_ONCE), np.int32)
        counters = np.empty((32, _WORDS), np.int64)
        _search(
            stored.kind,
            stored.exemplars,
            stored.labels,
            self._planes,
            self._members,
            self._ink,
            queries,
            inked,
            counters,
            distances,
            rows,
        )
        return distances, rows


def _aligned_zeros(*shape: int) -> Array:
    """Words that begin on a cache line, so that a plane takes one line and not two."""
    words = np.zeros(math.prod(shape) + _WORDS, np.uint64)
    return words[-words.ctypes.data % 64 // 8 :][: math.prod(shape)].reshape(shape)


def _transposed(words: Array) -> Array:
    """(tiles, 512 exemplars, words) to (tiles, pixels, 8 words of 64 exemplars)."""
    tiles = len(words)
    squares = words.reshape(tiles, _WORDS, 64, -1).transpose(2, 0, 3, 1).copy()
    for span in (32, 16, 8, 4, 2, 1):  # swap the off-diagonal blocks of each 64 x 64 square of bits
        low_bits = np.uint64((2**64 - 1) // (2**span + 1))
        upper, lower = squares.reshape(32 // span, 2, -1).swapaxes(0, 1)
        swapped = ((upper >> np.uint64(span)) ^ lower) & low_bits
        lower ^= swapped
        upper ^= swapped << np.uint64(span)
    return squares.transpose(1, 2, 0, 3).reshape(tiles, -1, _WORDS)


@step
def _list_ink(query: Array, inked: Array) -> None:
    """Write the query's inked pixels, then blank planes to fill the round, and last their count."""
    count = 0
    for word in range(len(query)):
        bits = query[word]
        while bits:
            inked[count] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            count += 1
    for at in range(count, count + _ADDED_AT_ONCE):
        inked[at] = 64 * len(query)
    inked[-1] = count


@inlined_step
def _add(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    """A full adder on every bit: (sum, carry)."""
    either = a ^ b
    return either ^ c, (a & b) | (either & c)


@inlined_step
def _add_four(ones: Lanes, twos: Lanes, tile: Array, inked: Array, at: int) -> tuple[Lanes, ...]:
    a = load(tile, _WORDS * inked[np.uint64(at)], _WORDS)
    b = load(tile, _WORDS * inked[np.uint64(at + 1)], _WORDS)
    ones, first = _add(ones, a, b)
    c = load(tile, _WORDS * inked[np.uint64(at + 2)], _WORDS)
    d = load(tile, _WORDS * inked[np.uint64(at + 3)], _WORDS)
    ones, second = _add(ones, c, d)
    twos, carry = _add(twos, first, second)
    return ones, twos, carry


@inlined_step
def _count_shared(tile: Array, inked: Array, counters: Array, levels: int, alone: bool) -> None:
    """Leave bit i of each exemplar's count of shared ink in `counters[i]`."""
    ones = twos = fours = eights = fill(0, _WORDS)
    for level in range(4, levels):
        store(counters, _WORDS * level, ones)
    for at in range(0, inked[-1], _ADDED_AT_ONCE):
        if alone:  # a batch finds the tile in the cache; a lone query would wait for every plane
            for ahead in range(_ADDED_AT_ONCE):
                prefetch(tile, tile.size + _WORDS * inked[np.uint64(at + ahead)])
        ones, twos, a = _add_four(ones, twos, tile, inked, at)
        ones, twos, b = _add_four(ones, twos, tile, inked, at + 4)
        fours, first = _add(fours, a, b)
        ones, twos, a = _add_four(ones, twos, tile, inked, at + 8)
        ones, twos, b = _add_four(ones, twos, tile, inked, at + 12)
        fours, second = _add(fours, a, b)
        eights, carry = _add(eights, first, second)
        for level in range(4, levels):
            counter = load(counters, _WORDS * level, _WORDS)
            store(counters, _WORDS * level, counter ^ carry)
            carry = counter & carry
    store(counters, 0, ones)
    store(counters, _WORDS, twos)
    store(counters, 2 * _WORDS, fours)
    store(counters, 3 * _WORDS, eights)


@inlined_step
def _mark_at_least(needed: int, counters: Array, levels: int) -> None:
    """Set `counters[levels]` for the exemplars whose count is at least `needed`."""
    enough = fill(-1, _WORDS)
    for level in range(levels):
        counter = load(counters, _WORDS * level, _WORDS)
        enough = enough & counter if needed >> level & 1 else enough | counter
    store(counters, _WORDS * levels, enough)


@inlined_step
def _shared_needed(kind: int, in_query: int, in_exemplar: int, limit: float) -> int:
    """The least shared ink that brings an exemplar within `limit`; over `in_query` if none does."""
    low, high = 0, in_query + 1
    while low < high:
        middle = (low + high) >> 1
        if from_bit_counts(kind, middle, in_query, in_exemplar) <= limit:
            high = middle
        else:
            low = middle + 1
    return low


@lean_kernel
def _search(
    kind: int,
    exemplars: Array,
    labels: Array,
    planes: Array,
    members: Array,
    ink: Array,
    queries: Array,
    inked: Array,
    counters: Array,
    distances: Array,
    rows: Array,
) -> None:
    for query in range(len(queries)):
        _list_ink(queries[query], inked[query])
    for tile in range(len(planes)):
        for query in range(len(queries)):
            in_query = inked[query, -1]
            needed = _shared_needed(kind, in_query, ink[tile, 0], distances[query, 0])
            if needed > in_query:
                continue
            levels = 4
            while in_query >> levels:
                levels += 1
            _count_shared(planes[tile], inked[query], counters, levels, len(queries) == 1)
            _mark_at_least(needed, counters, levels)
            for word in range(_WORDS):
                marked = counters[levels, word]
                while marked:
                    bit = lowest_bit(marked)
                    marked &= marked - 1
                    shared = 0
                    for level in range(levels):
                        shared |= (counters[level, word] >> bit & 1) << level
                    row = members[tile, 64 * word + bit]
                    found = from_bit_counts(kind, shared, in_query, ink[tile, 64 * word + bit])
                    if row >= 0:
                        heap_push(exemplars, labels, distances[query], rows[query], found, row)
    heap_sort(exemplars, labels, distances, rows)
