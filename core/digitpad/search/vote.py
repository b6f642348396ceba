"""How neighbours vote. `codes` and `distances` are (queries, k), nearest first.

majority  each neighbour has weight 1
distance  each has weight 1 / d^8; exact matches, if there are any, vote alone
"""

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError

VOTES = ("majority", "distance")
STEEPNESS = 8


def check_vote(vote: object) -> None:
    if not isinstance(vote, str) or vote not in VOTES:
        raise InputError(f"unknown vote {vote!r}; choose from {', '.join(VOTES)}")


def weights(distances: Array, vote: str) -> Array:
    """Each neighbour's weight, relative to that of the nearest."""
    check_vote(vote)
    ratios = np.ones(distances.shape)
    if vote == "distance":
        np.divide(distances[:, :1], distances, out=ratios, where=distances > 0)
        ratios **= STEEPNESS
    return ratios


def tally(codes: Array, distances: Array, n_labels: int, vote: str) -> Array:
    """Each label's share of each query's vote, shape (queries, n_labels)."""
    slots = codes + n_labels * np.arange(len(codes))[:, None]
    sums = np.bincount(slots.ravel(), weights(distances, vote).ravel(), len(codes) * n_labels)
    table = sums.reshape(len(codes), n_labels)
    return np.asarray(table / table.sum(axis=1, keepdims=True))


def winners(shares: Array, codes: Array) -> Array:
    """The code with the largest share; of several, the one with the nearer neighbour."""
    queries = np.arange(len(codes))
    return np.asarray(codes[queries, shares[queries[:, None], codes].argmax(axis=1)])


def decided_by_tie(codes: Array, distances: Array, k: int, n_labels: int, vote: str) -> Array:
    """Which answers rest on a tie rule, given more than k neighbours a query.

    They are those with a tied vote, and those where another choice among the neighbours that share
    the k-th distance would let a different label draw level or win.
    """
    queries = np.arange(len(codes))
    winner = winners(tally(codes[:, :k], distances[:, :k], n_labels, vote), codes[:, :k])
    weight = weights(distances, vote)
    edge = distances[:, k - 1 : k]
    nearer, level = distances < edge, distances == edge
    settled, available = np.zeros((2, len(codes), n_labels))
    np.add.at(settled, (queries[:, None], codes), weight * nearer)
    np.add.at(available, (queries[:, None], codes), level)
    seats = k - nearer.sum(axis=1, keepdims=True)
    # A rival fills what seats it can; the winner gets only those that nobody else can take.
    others = level.sum(axis=1) - available[queries, winner]
    least = settled[queries, winner] + np.maximum(seats[:, 0] - others, 0) * weight[:, k - 1]
    most = settled + np.minimum(available, seats) * weight[:, k - 1 : k]
    most[queries, winner] = 0
    return np.asarray(most.max(axis=1) >= least * (1 - 1e-12))
