"""The result of every search, which knows how to vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.search.vote import weights

_VOTES_AT_ONCE = 1 << 15  # so that temporary arrays stay in the processor's cache
_SHARES_AT_ONCE = 1 << 20


class Winners(NamedTuple):
    """The result of a vote. Each array has shape (n_queries,)."""

    labels: Array
    codes: Array  # places in `Neighbours.classes`
    shares: Array  # of the whole vote, from 0 to 1


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Each query's nearest exemplars, nearest first. One search serves every smaller k.

    Attributes
    ----------
    distances : float array of shape (n_queries, k)
    rows : int array of shape (n_queries, k), rows of the training data
    codes : int array of shape (n_queries, k), each neighbour's label as its place in `classes`
    classes : array of shape (n_classes,), the sorted labels

    Examples
    --------
    >>> from digitpad import KNN
    >>> neighbours = KNN().fit([[0], [3], [4]], ["a", "b", "b"]).search([[1]], k=3)
    >>> neighbours.vote("majority").labels.tolist()
    ['b']
    >>> neighbours.first(1).vote("majority").labels.tolist()
    ['a']
    """

    distances: Array
    rows: Array
    codes: Array
    classes: Array

    @classmethod
    def join(cls, parts: Sequence["Neighbours"]) -> "Neighbours":
        """The results of several searches of one index, one after another."""
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.vstack([part.distances for part in parts]),
            np.vstack([part.rows for part in parts]),
            np.vstack([part.codes for part in parts]),
            parts[0].classes,
        )

    @property
    def labels(self) -> Array:
        """Shape (n_queries, k)."""
        labels: Array = self.classes[self.codes]
        return labels

    def first(self, k: int) -> "Neighbours":
        """Each query's k nearest, as a view."""
        return self._index(np.s_[:, :k])

    def sorted_by(self, keys: Array) -> "Neighbours":
        """Each query's neighbours in the order of `keys`, shape (n_queries, k); a stable sort."""
        order = np.argsort(keys, axis=1, kind="stable")
        return self._index((np.arange(len(order))[:, None], order))

    def shares(self, vote: str) -> Array:
        """Each class's share of each query's vote, shape (n_queries, n_classes)."""
        queries, classes = len(self.codes), len(self.classes)
        slots = self.codes + np.arange(0, queries * classes, classes)[:, None]
        weight = None if vote == "majority" else weights(self.distances, vote).ravel()
        sums = np.bincount(slots.ravel(), weight, queries * classes).reshape(-1, classes)
        shares: Array = sums / np.einsum("ij->i", sums)[:, None]
        return shares

    def vote(self, vote: str) -> Winners:
        """The class with the largest share; of several, the one with the nearer neighbour."""
        queries, k = self.codes.shape
        codes, shares = np.empty(queries, np.int64), np.empty(queries)
        size = max(min(_VOTES_AT_ONCE // k, _SHARES_AT_ONCE // len(self.classes)), 1)
        for start in range(0, queries, size):
            part = slice(start, start + size)
            codes[part], shares[part] = self._index(part)._winners(vote)
        return Winners(self.classes[codes], codes, shares)

    def error_rate(self, labels: Array, vote: str) -> float:
        """The share of the queries whose winner is not their label in `labels`."""
        return float(np.mean(self.vote(vote).labels != labels))

    def decided_by_tie(self, k: int, vote: str) -> Array:
        """Which votes of the first k rest on a tie rule, as far as the later neighbours show.

        They are those with a tied vote, and those where another choice among the neighbours at the
        k-th distance would let a different label draw level or win. Bool, shape (n_queries,).
        """
        queries = np.arange(len(self.codes))
        winner = self.first(k).vote(vote).codes
        weight = weights(self.distances, vote)
        edge = self.distances[:, k - 1 : k]
        nearer, level = self.distances < edge, self.distances == edge
        settled, available = np.zeros((2, len(queries), len(self.classes)))
        np.add.at(settled, (queries[:, None], self.codes), weight * nearer)
        np.add.at(available, (queries[:, None], self.codes), level)
        seats = k - nearer.sum(axis=1, keepdims=True)
        # A rival fills what seats it can; the winner gets only those that nobody else can take.
        others = level.sum(axis=1) - available[queries, winner]
        least = settled[queries, winner] + np.maximum(seats[:, 0] - others, 0) * weight[:, k - 1]
        most = settled + np.minimum(available, seats) * weight[:, k - 1 : k]
        most[queries, winner] = 0
        return np.asarray(most.max(axis=1) >= least * (1 - 1e-12))

    def _winners(self, vote: str) -> tuple[Array, Array]:
        shares, queries = self.shares(vote), np.arange(len(self.codes))
        won = shares.argmax(axis=1)
        tied = queries[won != shares.shape[1] - 1 - shares[:, ::-1].argmax(axis=1)]
        won[tied] = self.codes[tied, shares[tied[:, None], self.codes[tied]].argmax(axis=1)]
        return won, shares[queries, won]

    def _index(self, key: slice | tuple[slice, slice] | tuple[Array, Array]) -> "Neighbours":
        return Neighbours(self.distances[key], self.rows[key], self.codes[key], self.classes)
