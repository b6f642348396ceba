"""How neighbours vote. `codes` and `distances` are (queries, k), nearest first.

majority  each neighbour has weight 1
distance  each has weight 1 / d^8; exact matches, if there are any, vote alone
"""

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.search.blocks import blocks

VOTES = {"distance": "Nearer counts more", "majority": "Majority"}
"""Each way to vote, with its name in the window."""

_VOTES_AT_ONCE = 1 << 15


def check_vote(vote: object) -> None:
    if not isinstance(vote, str) or vote not in VOTES:
        raise InputError(f"vote must be {' or '.join(VOTES)}, not {vote!r}")


def weights(distances: Array, vote: str) -> Array:
    """Each neighbour's weight, relative to that of the nearest."""
    check_vote(vote)
    if vote == "majority":
        return np.broadcast_to(1.0, distances.shape)
    with np.errstate(invalid="ignore"):
        ratios: Array = distances[:, :1] / distances
    exact = distances[:, 0] == 0
    ratios[exact] = distances[exact] == 0
    for _ in range(3):  # the eighth power
        ratios *= ratios
    return ratios


def tally(codes: Array, distances: Array, n_labels: int, vote: str) -> Array:
    """Each label's share of each query's vote, shape (queries, n_labels)."""
    shares = np.empty((len(codes), n_labels))
    for rows in blocks(codes, _VOTES_AT_ONCE):
        slots = codes[rows] + np.arange(0, shares[rows].size, n_labels)[:, None]
        weight = None if vote == "majority" else weights(distances[rows], vote).ravel()
        sums = np.bincount(slots.ravel(), weight, shares[rows].size).reshape(-1, n_labels)
        np.divide(sums, np.einsum("ij->i", sums)[:, None], out=shares[rows])
    return shares


def winners(shares: Array, codes: Array) -> Array:
    """The code with the largest share; of several, the one with the nearer neighbour."""
    queries = np.arange(len(codes))
    won: Array = shares.argmax(axis=1)
    tied = queries[won != shares.shape[1] - 1 - shares[:, ::-1].argmax(axis=1)]
    won[tied] = codes[tied, shares[tied[:, None], codes[tied]].argmax(axis=1)]
    return won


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
