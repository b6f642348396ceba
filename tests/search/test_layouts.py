"""A prepared index must return exactly what a full scan returns."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from digitpad import KNN, InputError
from digitpad.search.blocked_layout import MAX_WIDTH
from digitpad.search.flat import FlatIndex
from digitpad.search.index import Index
from digitpad.search.ivf import IVFIndex
from digitpad.search.kmeans import assign_cells

ROWS = 2300
QUERIES = 12  # too few for an index to prepare itself


def clusters(rng, count, width):
    centres = np.random.default_rng(width).normal(size=(12, width))
    return centres[rng.integers(0, 12, count)] + 0.2 * rng.normal(size=(count, width))


VALUES = {
    "int8": lambda *args: (20 * clusters(*args)).astype(np.int8),
    "uint8": lambda *args: (60 * clusters(*args) + 128).clip(0, 255).astype(np.uint8),
    "extremes": lambda *args: np.where(clusters(*args) > 0, 255, 0),
    "float32": lambda *args: clusters(*args).astype(np.float32),
    "far from zero": lambda *args: clusters(*args) + 1e9,
    "tiny": lambda *args: clusters(*args) * 1e-170,
    "huge": lambda *args: clusters(*args) * 1e140,
    "many ties": lambda *args: np.rint(clusters(*args)) / 4,
    "outliers": lambda rng, *shape: rng.standard_cauchy(shape),
    "no structure": lambda rng, *shape: rng.normal(size=shape),
    "all alike": lambda rng, *shape: np.full(shape, 0.1),
}
seeds = st.integers(0, 2**32)


def assert_same(found, expected):
    np.testing.assert_array_equal(found[0], expected[0])
    np.testing.assert_array_equal(found[1], expected[1])


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
@pytest.mark.parametrize("stored", VALUES)
@settings(max_examples=10)
@given(
    seed=seeds,
    width=st.sampled_from([1, 2, 5, 32, 33, 64, 130]),
    asked=st.none() | st.sampled_from(list(VALUES)),
    k=st.sampled_from([1, 5, 50, 400]),
    arbitrary_cells=st.booleans(),
)
def test_pruning_by_cells_is_exact(distance, stored, seed, width, asked, k, arbitrary_cells):
    rng = np.random.default_rng(seed)
    exemplars = VALUES[stored](rng, ROWS, width)[rng.integers(0, ROWS, ROWS)]
    exemplars[1] = 0
    queries = np.vstack([VALUES[asked or stored](rng, QUERIES, width), exemplars[:2]])
    cells = 3 * rng.integers(0, 70, ROWS) if arbitrary_cells else None
    index = Index(exemplars, distance, labels=rng.integers(0, 3, ROWS), cells=cells)
    scanned = index.search(queries, k)

    index.prepare()

    assert_same(index.search(queries, k), scanned)
    assert_same(index.search(queries, k, probes=index.cell_count), scanned)


@pytest.mark.parametrize(
    "stored", ["uint8", "int8", "float32", "far from zero", "tiny", "many ties", "outliers"]
)
@settings(max_examples=10)
@given(
    seed=seeds,
    width=st.sampled_from([32, 70, 520]),
    asked=st.none() | st.sampled_from(list(VALUES)),
    p=st.sampled_from([1, 1.5, 3, 90, 500, np.inf]),
)
def test_screening_by_bytes_is_exact(stored, seed, width, asked, p):
    rng = np.random.default_rng(seed)
    exemplars = VALUES[stored](rng, ROWS, width)[rng.integers(0, ROWS, ROWS)]
    queries = np.vstack([VALUES[asked or stored](rng, 3, width), exemplars[:1]])
    index = Index(exemplars, "minkowski", p, rng.integers(0, 3, ROWS))
    scanned = index.search(queries, 5)

    index.prepare()

    assert_same(index.search(queries, 5), scanned)


def test_the_widest_vectors_do_not_overflow():
    exemplars = np.repeat(np.uint8([[0], [255], [1]]), MAX_WIDTH, axis=1)
    index = Index(exemplars, "euclidean")
    scanned = index.search(exemplars, 3)
    assert scanned[0][0, 2] == 255 * MAX_WIDTH**0.5
    assert_same(index.search(exemplars, 3, probes=1), scanned)


@pytest.mark.parametrize("distance", ["hamming", "jaccard", "cosine", "chebyshev", "euclidean"])
@settings(max_examples=15)
@given(seed=seeds, width=st.sampled_from([3, 64, 512, 1024]), k=st.sampled_from([1, 5, 50, ROWS]))
def test_bit_planes_are_exact(distance, seed, width, k):
    rng = np.random.default_rng(seed)
    bits = rng.random((ROWS, width)) < rng.random((ROWS, 1)) * 1.2 - 0.1  # blank to full
    packed = np.packbits(bits, axis=1)
    exemplars = packed[rng.integers(0, ROWS, ROWS)]
    queries = np.vstack([packed[:QUERIES], packed[:1] & 0, packed.max(axis=0)])
    index = Index(exemplars, distance, labels=rng.integers(0, 3, ROWS), packed=True)
    scanned = index.search(queries, k)

    index.prepare()

    assert_same(index.search(queries, k), scanned)


def test_recall_rises_with_the_cells_read():
    rng = np.random.default_rng(0)
    exemplars, queries = rng.normal(size=(5000, 8)), rng.normal(size=(200, 8))
    exact = KNN(10).fit(exemplars, np.zeros(5000)).kneighbors(queries)[1]
    recalls = []
    for probes in (1, 3, 12):
        rows = KNN(10, probes=probes).fit(exemplars, np.zeros(5000)).kneighbors(queries)[1]
        recalls.append((rows[:, :, None] == exact[:, None]).any(axis=2).mean())
    assert 0.3 < recalls[0] < recalls[1] < recalls[2]
    assert recalls[0] < 0.8 < 0.97 < recalls[2]


def test_an_approximate_search_still_finds_k_exemplars():
    exemplars = np.random.default_rng(0).normal(size=(1000, 4))
    _, rows = Index(exemplars, "euclidean").search(exemplars[:3], 900, probes=1)
    assert [len(set(found) - {-1}) for found in rows] == [900] * 3


def test_a_distance_without_cells_cannot_be_approximate():
    with pytest.raises(InputError, match="needs the Euclidean or cosine distance"):
        Index(np.eye(3), "manhattan").search(np.eye(3), 1, probes=1)


def test_cells_keep_clusters_apart():
    rng = np.random.default_rng(0)
    side = rng.integers(0, 2, 3000)
    cells = assign_cells(rng.normal(size=(3000, 6)) + 50 * side[:, None])
    assert not set(cells[side == 0]) & set(cells[side == 1])


@pytest.mark.parametrize(("cells", "backend"), [(None, FlatIndex), (np.arange(ROWS) % 9, IVFIndex)])
def test_only_ready_cells_are_quick_to_prepare(cells, backend):
    exemplars = VALUES["int8"](np.random.default_rng(0), ROWS, 64)
    index = Index(exemplars, "euclidean", cells=cells)
    scanned = index.search(exemplars[7:8], 5)
    index.prepare_if_quick()
    assert isinstance(index._backend, backend)
    assert_same(index.search(exemplars[7:8], 5), scanned)


def test_threads_may_share_an_index_while_it_prepares_itself():
    rng = np.random.default_rng(0)
    exemplars, queries = (VALUES["int8"](rng, count, 64) for count in (ROWS, 300))
    index = Index(exemplars, "euclidean")
    scanned = [index.search(query[None], 5) for query in queries]
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(lambda _: index.search(queries, 5), range(8)):
            assert_same(found, [np.vstack(part) for part in zip(*scanned, strict=True)])
