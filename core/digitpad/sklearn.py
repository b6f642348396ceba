"""The classifier and the normaliser as scikit-learn estimators, for pipelines and searches."""

import math
import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from digitpad.arrays import SIDE, Array
from digitpad.bitmap.normalise import normalise
from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from digitpad.ink.sources import Source
from digitpad.search.knn import KNN


class KNNClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`digitpad.KNN` under scikit-learn's rules. It takes the same parameters."""

    def __init__(
        self,
        k: int = 5,
        metric: str = "euclidean",
        vote: str = "distance",
        p: float = 2.0,
        probes: int | None = None,
    ) -> None:
        self.k, self.metric, self.vote, self.p, self.probes = k, metric, vote, p, probes

    def fit(self, X: object, y: object) -> Self:
        exemplars, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self._knn = KNN(**self.get_params()).fit(exemplars, labels)
        self.classes_ = self._knn.classes_
        return self

    def kneighbors(self, X: object, k: int | None = None) -> tuple[Array, Array]:
        """The distances and row numbers of each query's neighbours, nearest first."""
        check_is_fitted(self)
        return self._knn.kneighbors(validate_data(self, X, reset=False), k)

    def predict_proba(self, X: object) -> Array:
        """Each class's share of the vote. The largest is always that of the predicted class."""
        check_is_fitted(self)
        neighbours = self._knn.search(validate_data(self, X, reset=False))
        shares, won = neighbours.shares(self._knn.vote), neighbours.vote(self._knn.vote).codes
        # scikit-learn takes the first of equal shares, so a tie's winner gets the next float up.
        passed_over = np.flatnonzero(shares.argmax(axis=1) != won)
        shares[passed_over, won[passed_over]] = np.nextafter(shares[passed_over].max(axis=1), 1)
        return shares

    def predict(self, X: object) -> Array:
        won = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[won])


class BitmapTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn images into normalised 32x32 bitmaps, each a uint8 row of 1,024 zeros and ones.

    The images are paths, Pillow images, arrays or drawings. A table with one flattened image a row
    is taken too: its images are square, unless `shape` gives their (height, width).
    """

    def __init__(self, shape: tuple[int, ...] | None = None) -> None:
        self.shape = shape

    def fit(self, X: object, y: object = None) -> Self:
        """There is nothing to learn."""
        return self

    def transform(self, X: Iterable[Source]) -> Array:
        if isinstance(X, str | os.PathLike):
            raise InputError("give a list of images, not a single path")
        images = np.asarray(X) if hasattr(X, "columns") else X  # a data frame iterates over names
        bitmaps = [normalise(to_ink(self._unflattened(image))) for image in images]
        return np.array(bitmaps, np.uint8).reshape(-1, SIDE * SIDE)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        return np.array([f"pixel_{y}_{x}" for y in range(SIDE) for x in range(SIDE)], object)

    def _unflattened(self, image: Any) -> Any:
        image = np.asarray(image) if isinstance(image, list) else image
        if not isinstance(image, np.ndarray) or image.ndim != 1:
            return image
        shape = self.shape or (math.isqrt(image.size),) * 2
        if math.prod(shape) != image.size:
            raise InputError(
                f"a row of {image.size} pixels is no image of shape {shape}: "
                "give shape=(height, width)"
            )
        return image.reshape(shape)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []
        return tags
