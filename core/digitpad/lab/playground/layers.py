"""The playground's trained classifiers: a linear model, and a network with one hidden layer."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from digitpad.arrays import Array


class Layers:
    """A linear classifier, after one hidden layer if `width` is not 0."""

    def __init__(self, coordinates: Array, labels: Array, width: int, relu: bool) -> None:
        self._mean, self._scale = coordinates.mean(axis=0), float(coordinates.std()) or 1.0
        self._classes = np.unique(labels)
        self._hidden: tuple[Array, Array] | None = None
        self._relu = relu
        inputs = (coordinates - self._mean) / self._scale
        if len(self._classes) == 1:
            self._output = np.zeros((2, 1)), np.zeros(1)
        else:
            network = _best_network(inputs, labels, width, relu)
            *hidden, self._output = zip(network.coefs_, network.intercepts_, strict=True)
            self._hidden = hidden[0] if hidden else None

    def lift(self, places: Array) -> Array:
        """What the last, linear step is given: the hidden layer's output, if there is one."""
        if self._hidden is None:
            return places
        weights, bias = self._hidden
        units: Array = (places - self._mean) / self._scale @ weights + bias
        return np.maximum(units, 0) if self._relu else units

    def decide(self, lifted: Array) -> tuple[Array, Array]:
        """Each place's class, and that class's probability."""
        weights, bias = self._output
        inputs = (lifted - self._mean) / self._scale if self._hidden is None else lifted
        scores = inputs @ weights + bias
        if len(self._classes) == 2:  # scikit-learn keeps one score: the second class's log odds
            scores = np.column_stack([np.zeros(len(scores)), scores])
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return self._classes[scores.argmax(axis=1)], 1 / odds.sum(axis=1)


def _best_network(inputs: Array, labels: Array, width: int, relu: bool) -> Any:
    """With no hidden layer it is logistic regression. A narrow layer often starts with dead units,
    so it gets several starts."""
    layers, starts, alpha = ((width,), max(1, 16 // width), 0.05) if width else ((), 1, 0.01)
    activation = "relu" if relu else "identity"
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        networks = [
            MLPClassifier(
                layers, activation, solver="lbfgs", alpha=alpha, max_iter=300, random_state=seed
            ).fit(inputs, labels)
            for seed in range(starts)
        ]
    return min(networks, key=lambda network: network.loss_)
