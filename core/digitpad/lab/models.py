"""The trained models that kNN is compared with, all fitted by stochastic gradient descent."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

from digitpad.arrays import Array
from digitpad.progress import Progress

EPOCHS = 20
_BATCH = 100


def _network(*widths: int) -> Callable[[int, int], Any]:
    """With no hidden layer this is the softmax classifier, f = Wx + b."""

    def make(samples: int, seed: int) -> Any:
        return MLPClassifier(
            widths,
            alpha=0.1,
            batch_size=min(samples, max(8, min(_BATCH, samples // 20))),
            learning_rate_init=0.002,
            random_state=np.random.RandomState(seed),
        )

    return make


def _svm(samples: int, seed: int) -> Any:
    return SGDClassifier(
        alpha=0.01,
        learning_rate="constant",
        eta0=0.002,
        average=True,
        random_state=np.random.RandomState(seed),
    )


@dataclass(frozen=True)
class Model:
    label: str
    make: Callable[[int, int], Any]
    """From the number of training samples and a seed."""


MODELS = {
    "softmax": Model("Linear softmax", _network()),
    "svm": Model("Linear SVM", _svm),
    "two-layer": Model("Two-layer network", _network(100)),
    "deep": Model("Four-layer network", _network(100, 100, 100)),
}


class Trained:
    """A model fitted to centred vectors of a set length, so that one step size suits all data."""

    def __init__(
        self, model: Model, vectors: Array, labels: Array, seed: int, progress: Progress
    ) -> None:
        started = time.perf_counter()
        self._mean = vectors.mean(axis=0, dtype=np.float32)
        self._scale = np.sqrt(vectors.var(axis=0, dtype=np.float32).sum()) / 10 or 1
        self.classes, codes = np.unique(labels, return_inverse=True)
        self._estimator = model.make(len(labels), seed)
        inputs = self._inputs(vectors)
        self.losses: list[float] = []
        for epoch in range(EPOCHS):
            progress(epoch, EPOCHS)
            self._estimator.partial_fit(inputs, codes, classes=np.arange(len(self.classes)))
            self.losses.append(self._loss(inputs, codes))
        self.seconds = time.perf_counter() - started

    def predict(self, vectors: Array) -> Array:
        labels: Array = self.classes[self._estimator.predict(self._inputs(vectors))]
        return labels

    @property
    def size(self) -> int:
        """Of the weights and biases, in bytes."""
        fitted = self._estimator
        if isinstance(fitted, SGDClassifier):
            return int(fitted.coef_.nbytes + fitted.intercept_.nbytes)
        return sum(array.nbytes for array in (*fitted.coefs_, *fitted.intercepts_))

    @property
    def weights(self) -> Array:
        """The softmax classifier's W, a row for each class."""
        weights: Array = self._estimator.coefs_[0].T
        return np.vstack([-weights, weights]) if len(weights) == 1 else weights

    def _inputs(self, vectors: Array) -> Array:
        inputs: Array = (vectors.astype(np.float32) - self._mean) / self._scale
        return inputs

    def _loss(self, inputs: Array, codes: Array) -> float:
        if isinstance(self._estimator, SGDClassifier):
            # The hinge loss of each class against the rest. Two classes share one score.
            scores = self._estimator.decision_function(inputs).reshape(len(codes), -1)
            signs = np.where(codes[:, None] == np.arange(len(self.classes)), 1, -1)
            return float(
                np.maximum(1 - signs[:, -scores.shape[1] :] * scores, 0).sum(axis=1).mean()
            )
        return float(self._estimator.loss_)
