"""kNN on samples' own pixel values, as textbooks do it: no normalising and no smoothing."""

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.progress import Progress
from digitpad.recognition.settings import Settings
from digitpad.search.index import Index
from digitpad.search.vote import decided_by_tie, tally, winners

_QUERIES_AT_ONCE = 512
_TIE_LOOKAHEAD = 20

RAW_METRICS = tuple(name for name, metric in METRICS.items() if metric.on_bits(smoothing=0))


def classify_raw(
    train: Array, labels: Array, test: Array, settings: Settings, progress: Progress
) -> tuple[Array, Array]:
    """Each test row's label, and whether a tie decided it. Rows are uint8, shape (n, d)."""
    metric, k = METRICS[settings.metric], settings.k
    if train.shape[1] != test.shape[1]:
        raise InputError(
            f"raw pixels need images of one size, but the exemplars have {train.shape[1]:,} "
            f"values each and the test samples have {test.shape[1]:,}"
        )
    if k > len(train):
        raise InputError(f"k is {k}, but there are only {len(train)} exemplars")
    bits = _are_bits(train) and _are_bits(test)
    if bits:
        train, test = np.packbits(train, axis=1), np.packbits(test, axis=1)
    elif metric.features is None:
        raise InputError(
            f"{settings.metric} compares bits, but these images have other values; "
            "use manhattan or euclidean, or leave out --raw"
        )
    elif (train.max() == 1) != (test.max() == 1):
        raise InputError("raw pixels must be of one kind, but one part has bits and the other grey")

    classes, codes = np.unique(labels, return_inverse=True)
    index = Index(train, metric.distance, p=settings.p, labels=codes, packed=bits)
    chosen, tied = np.empty(len(test), np.int64), np.empty(len(test), np.bool_)
    for start in range(0, len(test), _QUERIES_AT_ONCE):
        progress(start, len(test))
        some = slice(start, start + _QUERIES_AT_ONCE)
        distances, rows = index.search(test[some], min(k + _TIE_LOOKAHEAD, len(train)))
        voters = codes[rows]
        shares = tally(voters[:, :k], distances[:, :k], len(classes), settings.vote)
        chosen[some] = winners(shares, voters[:, :k])
        tied[some] = decided_by_tie(voters, distances, k, len(classes), settings.vote)
    return classes[chosen], tied


def _are_bits(values: Array) -> bool:
    """Whether the only values are 0 and one other: 1 in a text bitmap, 255 in an image."""
    top = values.max()
    return top in (0, 1, 255) and all(((row == 0) | (row == top)).all() for row in values)
