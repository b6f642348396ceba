"""Vectors rounded to int8, with a record of how far the rounding moved them."""

import numpy as np

from digitpad.arrays import Array

_SAMPLE = 2048
_OUTLIERS = 0.001
_FINEST_STEP = 1e-100  # squares of much smaller gaps round to zero in the exact distance


class Grid:
    """Equal steps along every feature, with the features that vary most put first.

    Bytes lose nothing. Other values are clipped to the grid's box, which never lengthens a
    distance, and rounded, which lengthens it by at most the two vectors' errors.
    """

    def __init__(self, vectors: Array) -> None:
        sample = vectors[:: max(len(vectors) // _SAMPLE, 1)].astype(np.float64)
        self._columns = np.argsort(-sample.var(axis=0), kind="stable")
        self._bytes = vectors.dtype if vectors.dtype.itemsize == 1 else None
        self._origin = np.full(vectors.shape[1], 128.0 if vectors.dtype == np.uint8 else 0.0)
        self.step = 1.0
        if self._bytes is None:
            low, high = np.quantile(sample, [_OUTLIERS, 1 - _OUTLIERS], axis=0)
            self._origin = ((low + high) / 2)[self._columns]
            self.step = max(float((high - low).max()) / 250, _FINEST_STEP)

    def round(self, vectors: Array) -> tuple[Array, Array]:
        """The int8 vectors, and each one's rounding error in steps."""
        ordered = vectors.take(self._columns, axis=1)
        if self._bytes is not None and vectors.dtype == self._bytes:
            centred = ordered if vectors.dtype == np.int8 else ordered ^ np.uint8(128)
            return centred.view(np.int8), np.zeros(len(vectors))
        steps = np.clip((ordered - self._origin) / self.step, -128, 127)
        rounded = np.rint(steps)
        steps -= rounded
        return rounded.astype(np.int8), np.sqrt(np.einsum("ij,ij->i", steps, steps))
