"""The k-nearest-neighbours classifier for any vectors and any labels."""

from textwrap import shorten
from typing import Self

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.search.encodings import as_matrix
from digitpad.search.index import Index, check_count, check_distance
from digitpad.search.neighbours import Neighbours
from digitpad.search.vote import check_vote


class KNN:
    """Label each query by the vote of its `k` nearest exemplars.

    Parameters
    ----------
    k : how many neighbours vote
    metric : hamming, jaccard, cosine, manhattan, euclidean, chebyshev or minkowski
    vote : "majority", or "distance" for weights of 1 / d^8
    p : the power of the minkowski distance, from 1 to infinity
    probes : makes the search approximate, by reading only this many k-means cells

    Attributes
    ----------
    classes_ : array of shape (n_classes,), the sorted labels

    Examples
    --------
    >>> model = KNN(k=3).fit([[0, 0], [0, 1], [5, 5], [6, 5]], ["low", "low", "high", "high"])
    >>> model.predict([[1, 1]]).tolist()
    ['low']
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
        self._columns: list[object] = []

    @property
    def index(self) -> Index:
        if self._index is None:
            raise InputError("this KNN has no exemplars yet: call fit first")
        return self._index

    def fit(self, X: object, y: object) -> Self:
        """Keep a copy of the exemplars, and index them.

        Parameters
        ----------
        X : array or data frame of shape (n_samples, n_features)
        y : n_samples labels of any kind
        """
        exemplars = as_matrix(X, "the exemplars")
        copy = exemplars if exemplars.flags.owndata and exemplars is not X else exemplars.copy()
        self.fit_lazily(copy, y).index.prepare()
        self._columns = list(getattr(X, "columns", ()))
        return self

    def fit_lazily(
        self, X: Array, y: object, cells: Array | None = None, packed: bool = False
    ) -> Self:
        """As `fit`, but `X` is not copied, and is indexed only once many queries come.

        This is how the pad gives its first answer at once. `Index` explains `cells` and `packed`.
        """
        classes, codes = _encode_labels(y)
        self._index = Index(X, self.metric, self.p, codes, cells, packed)
        self.classes_, self._codes, self._columns = classes, codes, []
        return self

    def kneighbors(self, Q: object, k: int | None = None) -> tuple[Array, Array]:
        """Find each query's nearest exemplars.

        Parameters
        ----------
        Q : array or data frame of shape (n_queries, n_features)
        k : how many to find; the model's own k by default

        Returns
        -------
        distances : array of shape (n_queries, k), nearest first; Hamming counts positions
        rows : array of shape (n_queries, k), rows of the training data
        """
        queries = _in_column_order(Q, self._columns)
        return self.index.search(queries, self.k if k is None else k, self.probes)

    def search(self, Q: object, k: int | None = None) -> Neighbours:
        """As `kneighbors`, with the neighbours' labels, ready to vote."""
        distances, rows = self.kneighbors(Q, k)
        return Neighbours(distances, rows, self._codes[rows], self.classes_)

    def predict_proba(self, Q: object) -> Array:
        """Each label's share of the vote, shape (n_queries, n_classes), ordered as `classes_`."""
        return self.search(Q).shares(self.vote)

    def predict(self, Q: object) -> Array:
        """The winning label of each query, shape (n_queries,)."""
        return self.search(Q).vote(self.vote).labels


def _in_column_order(queries: object, fitted: list[object]) -> object:
    """Match a data frame's columns to the fitted ones by name. Without names, go by position."""
    given = list(getattr(queries, "columns", ()))
    if not fitted or not given or given == fitted:
        return queries
    if set(given) == set(fitted) and len(set(given)) == len(given) == len(fitted):
        place = {name: column for column, name in enumerate(given)}
        return as_matrix(queries, "the queries")[:, [place[name] for name in fitted]]
    if all(any(isinstance(name, str) for name in names) for names in (given, fitted)):
        raise InputError(
            f"the queries have the columns {shorten(str(given), 200)}, "
            f"but the exemplars {shorten(str(fitted), 200)}"
        )
    return queries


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
