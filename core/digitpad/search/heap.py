"""A bounded max-heap of each query's k nearest so far, and the order that defines "nearest".

Exemplars are ordered by distance, then feature values, then label, so the result depends on
neither the order of the rows nor the order in which a search visits them. Rows that agree in all
three go by row number. A heap is one row of `distances` and of `rows`, with the worst
entry first. It starts out as infinite distances.
"""

import math

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import inlined_step, step


def empty_heaps(queries: int, k: int) -> tuple[Array, Array]:
    distances, rows = np.empty((queries, k)), np.empty((queries, k), np.int64)
    distances.fill(math.inf)  # quicker than np.full, which shows in a lone query's time
    rows.fill(-1)
    return distances, rows


@step
def _wins_tie(exemplars: Array, labels: Array, row: int, other: int) -> bool:
    for column in range(exemplars.shape[1]):
        if exemplars[row, column] != exemplars[other, column]:
            return bool(exemplars[row, column] < exemplars[other, column])
    return bool(labels[row] < labels[other] if labels[row] != labels[other] else row < other)


@inlined_step
def _precedes(
    exemplars: Array, labels: Array, distance: float, row: int, other_distance: float, other: int
) -> bool:
    if distance != other_distance or distance == math.inf:
        return distance < other_distance
    return _wins_tie(exemplars, labels, row, other)


@step
def _sift_down(
    exemplars: Array, labels: Array, distances: Array, rows: Array, size: int, new: float, row: int
) -> None:
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size:
            right = child + 1
            child += _precedes(
                exemplars, labels, distances[child], rows[child], distances[right], rows[right]
            )
        if not _precedes(exemplars, labels, new, row, distances[child], rows[child]):
            break
        distances[at], rows[at] = distances[child], rows[child]
        at = child
    distances[at], rows[at] = new, row


@inlined_step
def heap_push(
    exemplars: Array, labels: Array, distances: Array, rows: Array, new: float, row: int
) -> None:
    """Put an exemplar in one query's heap, if it is nearer than the worst one there."""
    if _precedes(exemplars, labels, new, row, distances[0], rows[0]):
        _sift_down(exemplars, labels, distances, rows, len(rows), new, row)


@step
def heap_sort(exemplars: Array, labels: Array, distances: Array, rows: Array) -> None:
    """Turn every query's finished heap into a sorted list."""
    for query in range(len(rows)):
        for last in range(rows.shape[1] - 1, 0, -1):
            moved, row = distances[query, last], rows[query, last]
            distances[query, last], rows[query, last] = distances[query, 0], rows[query, 0]
            _sift_down(exemplars, labels, distances[query], rows[query], last, moved, row)
