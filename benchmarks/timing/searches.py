"""Exact search through `KNN`, beside faiss and scikit-learn. Times are for each query."""

import faiss
import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from digitpad import KNN
from digitpad.datasets.named import builtin
from timing.handwriting import QUERIES, K, mnist, query_bitmaps, vectors
from timing.harness import RACE_HEADER, alternate, race_row, table

_LONE_QUERIES = 100
_SLOW_LONE_QUERIES = 3
_SLOW_BATCH = 32


def ours(exemplars, metric, **options):
    model = KNN(K, metric, **options).fit(exemplars, np.zeros(len(exemplars)))
    return lambda queries: model.kneighbors(queries)[0]


def faiss_flat(exemplars):
    index = faiss.IndexFlatL2(exemplars.shape[1])
    index.add(exemplars)
    return lambda queries: np.sqrt(index.search(queries, K)[0])


def scikit_learn(exemplars, metric, **options):
    model = NearestNeighbors(n_neighbors=K, metric=metric, algorithm="brute", **options)
    model.fit(exemplars)
    return lambda queries: model.kneighbors(queries)[0]


def race(options, work, peer, sides, counts, target):
    """Rows for one query and for a batch. Each side is (search, its queries)."""
    lone, batch = counts

    def one_by_one(search, queries):
        return lambda: np.vstack([search(query[None]) for query in queries[:lone]])

    def at_once(search, queries):
        return lambda: search(queries[:batch])

    for search, queries in sides:
        search(queries[:1])
    for name, count, ask in (("one query", lone, one_by_one), (f"{batch:,}", batch, at_once)):
        seconds, distances = alternate([ask(*side) for side in sides], options.repeats)
        np.testing.assert_allclose(*distances, rtol=1e-3, err_msg=f"{work}: {peer} disagrees")
        yield race_row(f"{work}, {name}", seconds[0] / count, peer, seconds[1] / count, target)


def hamming(options):
    packed, asked = builtin().packed, query_bitmaps(options.data)
    bits, asked_bits = np.unpackbits(packed, axis=1), np.unpackbits(asked, axis=1)
    mine = ours(bits, "hamming"), asked_bits
    index = faiss.IndexBinaryFlat(bits.shape[1])
    index.add(packed)
    share = scikit_learn(bits.astype(np.float32), "hamming")

    def rows():
        peer = (lambda queries: index.search(queries, K)[0]), asked
        counts = _LONE_QUERIES, QUERIES // 2
        yield from race(options, "Hamming", "faiss `IndexBinaryFlat`", (mine, peer), counts, 2)
        peer = (lambda queries: share(queries) * bits.shape[1]), asked_bits.astype(np.float32)
        counts = _SLOW_LONE_QUERIES, _SLOW_BATCH
        yield from race(options, "Hamming", "scikit-learn", (mine, peer), counts, 20)

    table(f"Hamming search, {len(bits):,} exemplars, time a query", RACE_HEADER, rows())


def components(options):
    """Real-valued vectors with structure: MNIST's 50 principal components, as float32."""
    digits = mnist(options.data)
    train, test = (part.raw().astype(np.float32) for part in (digits.train, digits.test))
    pca = PCA(50, svd_solver="covariance_eigh").fit(train)
    return pca.transform(train), pca.transform(test[:QUERIES])


def euclidean(options):
    def against_faiss(name, exemplars, queries, counts, target):
        work = "{}, {:,} x {:,} {}".format(name, *exemplars.shape, exemplars.dtype)
        peer = faiss_flat(exemplars.astype(np.float32)), queries.astype(np.float32)
        sides = (ours(exemplars, "euclidean"), queries), peer
        yield from race(options, work, "faiss `IndexFlatL2`", sides, counts, target)

    def rows():
        narrow, wide = (_LONE_QUERIES, QUERIES), (10, 512)
        learned = vectors(options.data, "learned")
        yield from against_faiss("`learned`", *learned, narrow, 5)
        whole = (v.astype(np.float32) for v in learned)  # we narrow these to int8 again
        yield from against_faiss("`learned`, whole numbers", *whole, narrow, 5)
        yield from against_faiss("MNIST's principal components", *components(options), narrow, 2)
        rng = np.random.default_rng(0)
        noise = (rng.standard_normal(part.shape, np.float32) for part in learned)
        yield from against_faiss("no structure", *noise, narrow, 1)
        yield from against_faiss("`hog`", *vectors(options.data, "hog"), wide, None)
        parts = mnist(options.data).train, mnist(options.data).test
        yield from against_faiss("MNIST's pixels", *(part.raw() for part in parts), wide, None)

    table("Euclidean search, time a query", RACE_HEADER, rows())


def smoothed(options):
    exemplars, queries = vectors(options.data, "manhattan")
    floats, asked = exemplars.astype(np.float32), queries.astype(np.float32)

    def rows():
        for metric, counts, target in (
            ("manhattan", (_SLOW_LONE_QUERIES, _SLOW_BATCH), 10),
            ("chebyshev", (_SLOW_LONE_QUERIES, _SLOW_BATCH), 10),
            ("minkowski", (1, 2), None),
        ):
            mine, peer = ours(exemplars, metric, p=3), scikit_learn(floats, metric, p=3)
            work = metric.title() + (", p = 3" if metric == "minkowski" else "")
            sides = (mine, queries), (peer, asked)
            yield from race(options, work, "scikit-learn", sides, counts, target)

    title = "Search on smoothed bitmaps, {:,} x {:,}, time a query".format(*exemplars.shape)
    table(title, RACE_HEADER, rows())
