"""How much each neighbour counts.

majority  each neighbour has weight 1
distance  each has weight 1 / d^8; exact matches, if there are any, vote alone
"""

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError

VOTES = {"distance": "Nearer counts more", "majority": "Majority"}
"""Each way to vote, with its name in the window."""


def check_vote(vote: object) -> None:
    if not isinstance(vote, str) or vote not in VOTES:
        raise InputError(f"vote must be {' or '.join(VOTES)}, not {vote!r}")


def weights(distances: Array, vote: str) -> Array:
    """Each neighbour's weight, relative to the nearest's. Both arrays are (n_queries, k)."""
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
