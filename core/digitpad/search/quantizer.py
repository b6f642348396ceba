"""Scalar quantisation: each feature rounded to a byte, with a bound on the rounding error."""

import math

import numpy as np

from digitpad.arrays import Array
from digitpad.search.encodings import SIGN_BIT

_SAMPLE = 2048
_OUTLIERS = 0.001
_FINEST_STEP = 1e-100  # squares of much smaller gaps round to zero in the exact distance
_FLOAT_ERROR = 1e-6


class ScalarQuantizer:
    """256 equal steps along every feature, with the features that vary most put first.

    Bytes lose nothing. Other values are clipped to the grid's box, which never lengthens a
    distance, and rounded, which lengthens it by at most the two vectors' errors. `p` is the power
    of that distance. Keeping only the first `width` features lengthens none either.
    """

    def __init__(self, vectors: Array, p: float = 2.0, width: int | None = None) -> None:
        sample = vectors[:: max(len(vectors) // _SAMPLE, 1)].astype(np.float64)
        self._columns = np.argsort(-sample.var(axis=0), kind="stable")[:width]
        self._p = p
        self._bytes = vectors.dtype if vectors.dtype.itemsize == 1 else None
        self.step = 1.0
        self._anchor = np.zeros(len(self._columns))
        self._anchor_step = np.full(len(self._columns), 128.0 if vectors.dtype == np.int8 else 0.0)
        if self._bytes is None:
            low, high = np.quantile(sample, [_OUTLIERS, 1 - _OUTLIERS], axis=0)[:, self._columns]
            self.step = max(float((high - low).max()) / 255, _FINEST_STEP)
            # The lowest value falls on a step: in images it is the background, and most of them.
            self._anchor, self._anchor_step = low, np.rint((255 - (high - low) / self.step) / 2)

    def encode(self, vectors: Array) -> tuple[Array, Array]:
        """The uint8 vectors, and a bound on each one's error, in steps."""
        ordered = vectors.take(self._columns, axis=1)
        if self._bytes is not None and vectors.dtype == self._bytes:
            shifted = ordered if vectors.dtype == np.uint8 else ordered.view(np.uint8) ^ SIGN_BIT
            return shifted, np.zeros(len(vectors))
        steps = ordered - self._anchor
        steps *= 1 / self.step
        steps += self._anchor_step
        rounded = np.rint(steps.clip(0, 255, out=steps))
        steps -= rounded
        if self._p == math.inf:
            errors = np.abs(steps).max(axis=1)
        elif self._p >= 2:  # a norm with a lower power is never smaller
            errors = np.sqrt(np.einsum("ij,ij->i", steps, steps))
        else:
            errors = np.abs(steps).sum(axis=1)
        return rounded.astype(np.uint8), errors + _FLOAT_ERROR
