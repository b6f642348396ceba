"""Which exemplars matter: editing drops the misleading ones, condensing the redundant ones."""

import heapq
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csc_array

from digitpad.arrays import Array
from digitpad.progress import Progress, stages
from digitpad.recognition.feature_index import FeatureIndex
from digitpad.search.neighbours import Neighbours

EDITING_K = 5
GROWTH = 0.3
"""Each round adds this share of what is kept so far."""

CANDIDATES = 4
"""So many are tried for each one that is kept."""

_FEWEST_CANDIDATES = 100
_LOOKED_AT = 10
_POWER = 12
_TINY = 1e-9


def edit(index: FeatureIndex, progress: Progress) -> Array:
    """Wilson's editing: the rows that their other neighbours read rightly. No label is lost."""
    labels = index.dataset.labels
    found = index.search(index.dataset, EDITING_K + 1, progress)
    itself = found.rows == np.arange(len(index))[:, None]
    others = found.sorted_by(itself).first(found.rows.shape[1] - 1)
    agreed = others.vote("distance").labels == labels
    return np.flatnonzero(agreed | ~np.isin(labels, labels[agreed]))


def condense(index: FeatureIndex, count: int, seed: int, progress: Progress) -> Array:
    """`count` rows in order of need, so that any first few of them are a condensed set too.

    Greedy forward selection on a smooth form of the nearest neighbour's error. As in Hart's rule,
    candidates come from the rows that are read worst so far; those that help most rows are kept.
    """
    rng, labels = np.random.default_rng(seed), index.dataset.labels
    shuffled = rng.permutation(len(index))
    kept = shuffled[np.unique(labels[shuffled], return_index=True)[1]].tolist()
    found = index.take(kept).search(index.dataset, _LOOKED_AT)
    same = found.labels == labels[:, None]
    nearest = np.column_stack(
        [found.distances.min(axis=1, where=side, initial=np.inf) for side in (same, ~same)]
    )
    while len(kept) < count:
        wanted = min(max(round(GROWTH * len(kept)), 10), count - len(kept))
        _, searching, _ = stages(progress, len(kept), wanted, count - len(kept) - wanted)
        others = np.setdiff1d(shuffled, kept)
        # The Gumbel trick: a draw without replacement, in proportion to each row's loss.
        need = np.log(_loss(nearest[others]) + _TINY) + rng.gumbel(size=len(others))
        candidates = others[np.argsort(-need)[: max(CANDIDATES * wanted, _FEWEST_CANDIDATES)]]
        found = index.take(candidates).search(index.dataset, _LOOKED_AT, searching)
        kept += islice(_most_helpful(candidates, found, labels, nearest), wanted)
    return np.array(kept[:count])


def _loss(nearest: Array) -> Array:
    """From 0 where the nearest of a row's own label is far nearer than any other, to 1."""
    own, other = nearest.T + _TINY
    loss: Array = 1 / (1 + np.minimum(other / own, 100) ** _POWER)
    return loss


def _most_helpful(
    candidates: Array, found: Neighbours, labels: Array, nearest: Array
) -> Iterator[int]:
    """Lazy greedy: a candidate's gain is worked out again only when it comes to the top.

    `nearest` has each row's distance to a kept row of its own label and of another, and is updated.
    """
    askers = np.indices(found.rows.shape)[0].ravel()
    reach = csc_array(
        (found.distances.ravel(), (askers, found.rows.ravel())), (len(labels), len(candidates))
    )
    differs = labels[reach.indices] != np.repeat(labels[candidates], np.diff(reach.indptr))
    offers = np.where(differs[:, None] == [False, True], reach.data[:, None], np.inf)

    def with_candidate(place: int) -> tuple[float, Array, Array]:
        span = slice(*reach.indptr[place : place + 2])
        rows = reach.indices[span]
        after = np.minimum(nearest[rows], offers[span])
        return float(np.sum(_loss(after) - _loss(nearest[rows]))), rows, after

    heap = [(-np.inf, place) for place in range(len(candidates))]
    while heap:
        _, place = heapq.heappop(heap)
        change, rows, after = with_candidate(place)
        if heap and change > heap[0][0]:
            heapq.heappush(heap, (change, place))
        else:
            nearest[rows] = after
            yield int(candidates[place])
