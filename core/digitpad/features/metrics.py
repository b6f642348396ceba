"""The table of metrics. The settings panel, the command line, the tests and the docs follow it."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.progress import Progress, silent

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
    features: str | None = None
    """The feature map, as `module:function`, imported on first use. None for the plain bits."""
    rerank: str | None = None
    """A slower distance between bitmaps, as `module:function`, that reorders a shortlist."""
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
        describe: Callable[..., Array] = resolve_name(self.features)
        options = (smoothing,) if self.uses_smoothing else ()
        progress(0, len(packed))
        first = describe(packed[:_ROWS_AT_ONCE], *options)
        vectors = np.empty((len(packed), first.shape[1]), first.dtype)
        vectors[:_ROWS_AT_ONCE] = first
        for start in range(_ROWS_AT_ONCE, len(packed), _ROWS_AT_ONCE):
            progress(start, len(packed))
            part = slice(start, start + _ROWS_AT_ONCE)
            vectors[part] = describe(packed[part], *options)
        return vectors


def _on_smoothed(label: str, sentence: str, unit: str) -> Metric:
    distance = label.lower()
    features = "digitpad.features.smoothing:smooth"
    uses_p = distance == "minkowski"
    return Metric(label, sentence, unit, distance, features, uses_p=uses_p, uses_smoothing=True)


METRICS = {
    "learned": Metric(
        "Learned",
        "A small network describes each bitmap's shape in 64 numbers; this is the straight-line "
        "distance between two descriptions.",
        "learned units",
        "euclidean",
        "digitpad.features.embedding:embed",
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
        "digitpad.features.hog:hog_vectors",
    ),
    "deformation": Metric(
        "Deformation",
        "Lets each pixel's patch of edges move up to 2 pixels to its best match. It re-ranks a "
        f"shortlist: the {SHORTLIST} nearest exemplars by HOG.",
        "gradient units",
        "euclidean",
        "digitpad.features.hog:hog_vectors",
        rerank="digitpad.features.deformation:deformation",
    ),
}
