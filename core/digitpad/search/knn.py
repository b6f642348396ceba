"""The k-nearest-neighbours classifier for any vectors and any labels."""

from typing import Self

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.search.forms import as_matrix
from digitpad.search.index import Index, check_count, check_distance
from digitpad.search.vote import check_vote, tally, winners

_SHARES_AT_ONCE = 1 << 20


class KNN:
    """Label each query by the vote of its `k` nearest exemplars.

    `metric` is hamming, jaccard, cosine, manhattan, euclidean, chebyshev or minkowski (with power
    `p`), and `vote` is majority or distance. The search is exact unless `probes` limits it to
    that many cells. After `fit`, `classes_` holds the sorted labels.
    """

    classes_: Array

    def __init__(
        self,
        k: int = 5,
        metric: str = "euclidean",
        vote: str = "distance",
        p: float = 2.0,
        probes: int | None = None,
    ) -> None:
        check_count(k, "k")
        check_distance(metric, p)
        check_vote(vote)
        if probes is not None:
            check_count(probes, "probes")
        self.k, self.metric, self.vote, self.p, self.probes = k, metric, vote, p, probes
        self._index: Index | None = None

    def fit(self, X: object, y: object) -> Self:
        """Keep a copy of the exemplars `X`, shape (n, d), and their n labels `y`."""
        exemplars = as_matrix(X, "the exemplars")
        classes, codes = _encode_labels(y)
        copy = exemplars if exemplars.flags.owndata and exemplars is not X else exemplars.copy()
        self._index = Index(copy, self.metric, self.p, labels=codes)
        self._index.prepare()
        self.classes_, self._codes = classes, codes
        return self

    def kneighbors(self, Q: object, k: int | None = None) -> tuple[Array, Array]:
        """The distances and row numbers of each query's neighbours, nearest first: (q, k) each."""
        if self._index is None:
            raise InputError("this KNN has no exemplars yet: call fit first")
        return self._index.search(Q, self.k if k is None else k, self.probes)

    def predict_proba(self, Q: object) -> Array:
        """Each label's share of the vote, shape (q, labels), in the order of `classes_`."""
        distances, rows = self.kneighbors(Q)
        return tally(self._codes[rows], distances, len(self.classes_), self.vote)

    def predict(self, Q: object) -> Array:
        """The winning label of each query, shape (q,)."""
        distances, rows = self.kneighbors(Q)
        codes, labels = self._codes[rows], len(self.classes_)
        won = np.empty(len(codes), np.int64)
        size = max(_SHARES_AT_ONCE // labels, 1)
        for start in range(0, len(codes), size):
            part = slice(start, start + size)
            won[part] = winners(tally(codes[part], distances[part], labels, self.vote), codes[part])
        return self.classes_[won]


def _encode_labels(y: object) -> tuple[Array, Array]:
    """The distinct labels in order, and each exemplar's position among them."""
    if isinstance(y, list | tuple) and (len(set(map(type, y))) > 1 or tuple in map(type, y[:1])):
        labels = np.fromiter(y, object)  # NumPy would turn [1, "a"] into text, and tuples into rows
    else:
        labels = np.asarray(y)
    if labels.ndim != 1:
        raise InputError(f"the labels must have shape (rows,), not {labels.shape}")
    if (labels != labels).any():
        raise InputError("the labels hold NaN")
    try:
        return np.unique(labels, return_inverse=True)
    except TypeError:  # labels that have no order of their own, such as None beside text
        distinct = sorted(set(labels), key=repr)
        position = {label: code for code, label in enumerate(distinct)}
        return np.fromiter(distinct, object), np.array([position[label] for label in labels])
