from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.search.neighbours import Neighbours
from digitpad.search.vote import VOTES


def found(codes, distances, classes):
    return Neighbours(distances, np.zeros_like(codes), codes, np.arange(classes))


def test_majority_counts_heads():
    shares = found(np.array([[2, 0, 0, 1]]), np.array([[0.0, 1, 2, 3]]), 4).shares("majority")
    assert shares.tolist() == [[0.5, 0.25, 0.25, 0]]


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_distance_weights_fall_with_the_eighth_power(scale):
    shares = found(np.array([[1, 0, 0]]), scale * np.array([[1.0, 2, 2]]), 2).shares("distance")
    np.testing.assert_allclose(shares, [[2 / 258, 256 / 258]])


def test_exact_matches_vote_alone():
    shares = found(np.array([[1, 2, 0, 0]]), np.array([[0, 0, 1e-9, 1e-9]]), 3).shares("distance")
    assert shares.tolist() == [[0, 0.5, 0.5]]


def test_a_tied_vote_goes_to_the_label_with_the_nearer_neighbour():
    codes = np.array([[0, 2, 1, 1, 2], [0, 1, 2, 1, 2]])
    winners = found(codes, np.tile([1.0, 2, 3, 4, 5], (2, 1)), 3).vote("majority")
    assert (winners.labels.tolist(), winners.shares.tolist()) == ([2, 1], [0.4, 0.4])


@pytest.mark.parametrize("vote", VOTES)
@given(
    neighbours=st.lists(st.tuples(st.sampled_from([0, 1, 2, 4]), st.integers(0, 2)), min_size=7),
    k=st.integers(1, 5),
)
def test_a_tie_decides_when_some_choice_of_neighbours_lets_a_rival_draw_level(vote, neighbours, k):
    distances, codes = np.array(sorted(neighbours[:8], key=lambda pair: pair[0])).T[:, None]
    winner = found(codes, distances, 3).first(k).vote(vote).codes[0]
    rivalled = False
    for chosen in map(list, combinations(range(codes.shape[1]), k)):
        if (distances[:, chosen] == distances[:, :k]).all():
            shares = found(codes[:, chosen], distances[:, chosen], 3).shares(vote)[0]
            rivalled |= np.delete(shares, winner).max() >= shares[winner]

    assert found(codes, distances, 3).decided_by_tie(k, vote).tolist() == [rivalled]
