import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.errors import InputError
from digitpad.search.distances import DISTANCES
from digitpad.search.index import Index
from support.neighbours import plain_distances, plain_rows

VALUES = {
    "bits": lambda rng, shape: rng.random(shape) < rng.random((shape[0], 1)) * 1.2 - 0.1,
    "uint8": lambda rng, shape: rng.integers(0, 256, shape, np.uint8),
    "extremes": lambda rng, shape: rng.choice(np.uint8([0, 255]), shape),
    "int8": lambda rng, shape: rng.integers(-128, 128, shape, np.int8),
    "int64": lambda rng, shape: rng.integers(-(10**6), 10**6, shape),
    "float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32),
    "float64": lambda rng, shape: rng.normal(size=shape) + 1000,
}
seeds = st.integers(0, 2**32)
widths = st.sampled_from([1, 2, 7, 8, 9, 63, 64, 65, 200, 513, 1024])


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("stored", VALUES)
@given(
    seed=seeds,
    width=widths,
    asked=st.none() | st.sampled_from(list(VALUES)),
    k=st.integers(1, 30),
    p=st.sampled_from([1, 2, np.inf]) | st.floats(1, 20),
)
def test_distances_agree_with_scipy(distance, stored, seed, width, asked, k, p):
    rng = np.random.default_rng(seed)
    exemplars = VALUES[stored](rng, (30, width))
    queries = np.vstack([VALUES[asked or stored](rng, (4, width)), exemplars[:1]])

    distances, rows = Index(exemplars, distance, p).search(queries, k)

    expected = plain_distances(queries, exemplars, distance, p)
    np.testing.assert_allclose(distances, np.sort(expected)[:, :k], rtol=1e-11, atol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(expected, rows, 1), 1e-11, 1e-12)
    assert all(len(set(found)) == k for found in rows)


@pytest.mark.parametrize("distance", DISTANCES)
@given(seed=seeds, width=widths, k=st.integers(1, 40), packed=st.booleans())
def test_ties_on_bits_go_by_values_then_label(distance, seed, width, k, packed):
    rng = np.random.default_rng(seed)
    exemplars = VALUES["bits"](rng, (25, width))[rng.integers(0, 25, 40)]
    queries, labels = VALUES["bits"](rng, (5, width)), rng.integers(0, 3, 40)
    given_as = (lambda bits: np.packbits(bits, axis=1)) if packed else np.asarray

    index = Index(given_as(exemplars), distance, 3, labels, packed=packed)
    distances, rows = index.search(given_as(queries), k)

    np.testing.assert_array_equal(rows, plain_rows(queries, exemplars, labels, k, distance, 3))
    expected = np.sort(plain_distances(queries, exemplars, distance, 3))[:, :k]
    np.testing.assert_allclose(distances, expected, atol=1e-12)


@pytest.mark.parametrize("distance", ["manhattan", "euclidean", "chebyshev"])
@given(seed=seeds, width=st.integers(1, 10), step=st.sampled_from([1, 0.25, 1000]))
def test_ties_on_a_grid_go_by_values_then_label(distance, seed, width, step):
    rng = np.random.default_rng(seed)
    exemplars, queries = (rng.integers(-2, 3, (count, width)) * step for count in (60, 5))
    labels = rng.integers(0, 3, 60)

    _, rows = Index(exemplars, distance, labels=labels).search(queries, 9)

    np.testing.assert_array_equal(rows, plain_rows(queries, exemplars, labels, 9, distance))


@pytest.mark.parametrize("p", [150, 1e4, 1e300])
def test_a_huge_power_does_not_overflow(p):
    distances, rows = Index(np.uint8([[255, 0], [200, 0], [0, 0]]), "minkowski", p).search(
        np.uint8([[0, 0]]), 3
    )
    assert rows.tolist() == [[2, 1, 0]]
    assert distances.tolist() == [[0, 200, 255]]


def test_one_query_shared_among_cores_finds_what_a_batch_finds():
    rng = np.random.default_rng(0)
    exemplars = np.tile(rng.integers(0, 256, (9000, 1024), np.uint8), (2, 1))
    index = Index(exemplars, "manhattan", labels=rng.integers(0, 2, 18000))
    for k in (5, 10000):
        alone, together = index.search(exemplars[:1], k), index.search(exemplars[:4], k)
        np.testing.assert_array_equal(alone[0], together[0][:1])
        np.testing.assert_array_equal(alone[1], together[1][:1])


def test_no_queries_give_no_rows():
    distances, rows = Index(np.eye(3), "euclidean").search(np.empty((0, 3)), 2)
    assert distances.shape == rows.shape == (0, 2)


def test_packed_bits_must_be_bytes():
    with pytest.raises(InputError, match="uint8"):
        Index(np.full((2, 4), 0.5), "hamming", packed=True)
