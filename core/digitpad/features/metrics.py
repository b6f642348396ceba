"""The table of metrics. The settings panel, the command line, the tests and the docs follow it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.features.smoothing import smooth
from digitpad.progress import Progress, in_batches, silent

SHORTLIST = 100
"""How many candidates a metric that re-ranks looks at."""

_ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Metric:
    label: str
    help: str
    unit: str
    distance: str
    """The plain distance that the search takes between two vectors."""
    features: Callable[..., Array] | None = None
    """From packed bitmaps, and the smoothing if it is used, to vectors. None for the plain bits."""
    rerank: Callable[[Packed, Packed], Array] | None = None
    """A slower distance between bitmaps, which reorders a shortlist."""
    uses_p: bool = False
    uses_smoothing: bool = False

    def on_bits(self, smoothing: float) -> bool:
        """Whether the vectors are the packed bits themselves."""
        return self.features is None or (self.uses_smoothing and smoothing == 0)

    def step(self, smoothing: float) -> float:
        """What 1 in a stored vector is worth: smoothed pixels are kept as bytes."""
        return 1 / 255 if self.uses_smoothing and smoothing > 0 else 1.0

    def vectors(self, packed: Packed, smoothing: float, progress: Progress = silent) -> Array:
        """Shape (n, 128) to (n, d), in the compact form that is searched."""
        if self.features is None or self.on_bits(smoothing):
            return packed
        options = (smoothing,) if self.uses_smoothing else ()
        for rows in in_batches(max(len(packed), 1), _ROWS_AT_ONCE, progress):
            part = self.features(packed[rows], *options)
            if not rows.start:  # filled in place: joining the parts would take twice the memory
                vectors = np.empty((len(packed), part.shape[1]), part.dtype)
            vectors[rows] = part
        return vectors


# These three import on first use, so that `--help` and the empty pad do not wait for numba.


def _learned(packed: Packed) -> Array:
    from digitpad.features.embedding import embed

    return embed(packed)


def _hog(packed: Packed) -> Array:
    from digitpad.features.hog import hog_vectors

    return hog_vectors(packed)


def _deformation(queries: Packed, candidates: Packed) -> Array:
    from digitpad.features.deformation import deformation

    return deformation(queries, candidates)


def _on_smoothed(label: str, sentence: str, unit: str) -> Metric:
    distance = label.lower()
    uses_p = distance == "minkowski"
    return Metric(label, sentence, unit, distance, smooth, uses_p=uses_p, uses_smoothing=True)


METRICS = {
    "learned": Metric(
        "Learned",
        "A small network describes each bitmap's shape in 80 numbers; this is the straight-line "
        "distance between two descriptions.",
        "learned units",
        "euclidean",
        _learned,
    ),
    "hamming": Metric(
        "Hamming", "Counts the pixels that are ink in one bitmap only.", "pixels", "hamming"
    ),
    "jaccard": Metric(
        "Jaccard",
        "Of the pixels that are ink in either bitmap, the share that is ink in one only.",
        "of the ink",
        "jaccard",
    ),
    "cosine": Metric(
        "Cosine",
        "One minus the cosine of the angle between two bitmaps, each a vector of 1,024 numbers.",
        "1 - cos",
        "cosine",
    ),
    "manhattan": _on_smoothed(
        "Manhattan",
        "Adds up how much each pixel differs. Without smoothing it equals Hamming.",
        "pixels",
    ),
    "euclidean": _on_smoothed(
        "Euclidean",
        "The square root of the summed squared pixel differences. Without smoothing, the square "
        "root of the number of pixels that differ.",
        "√pixels",
    ),
    "chebyshev": _on_smoothed(
        "Chebyshev",
        "The largest difference in any one pixel. Without smoothing it can only be 0 or 1.",
        "of a pixel",
    ),
    "minkowski": _on_smoothed(
        "Minkowski",
        "Raises each pixel's difference to the power p, adds them up and takes the p-th root: "
        "Manhattan at p = 1, Euclidean at p = 2.",
        "ᵖ√pixels",
    ),
    "hog": Metric(
        "HOG",
        "Compares which way the edges run in each part of the bitmap (histograms of oriented "
        "gradients).",
        "HOG units",
        "euclidean",
        _hog,
    ),
    "deformation": Metric(
        "Deformation",
        "Lets each pixel's patch of edges move up to 2 pixels to its best match. It re-ranks a "
        f"shortlist: the {SHORTLIST} nearest exemplars by HOG.",
        "gradient units",
        "euclidean",
        _hog,
        rerank=_deformation,
    ),
}

PLAIN_METRICS = tuple(name for name, metric in METRICS.items() if metric.distance == name)
"""The metrics that are only a distance, and so can compare any features."""
