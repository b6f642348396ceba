"""What a group of exemplars looks like on the whole."""

from dataclasses import dataclass

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap, Packed
from digitpad.bitmap.bits import unpack
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.listing import natural_order
from digitpad.features.smoothing import smooth
from digitpad.progress import Progress, in_batches, in_stages, silent

EXTREMES = 3

_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Portrait:
    """What one label looks like."""

    label: str
    mean: Array
    """Shape (32, 32), from 0 to 1."""
    rows: Array
    """From the most typical to the least."""
    most: Bitmap
    least: Bitmap


def portraits_of(exemplars: Dataset, rows: Array, progress: Progress) -> list[Portrait]:
    """One for each label among `rows`, in the labels' natural order."""
    labels, packed, portraits = exemplars.labels[rows], exemplars.packed, []
    for label, _ in in_stages(sorted(set(labels.tolist()), key=natural_order), progress):
        group = rows[labels == label]
        mean, order = summarise(packed[group])
        ranked = group[order]
        most, least = unpack(packed[ranked[:EXTREMES]]), unpack(packed[ranked[::-1][:EXTREMES]])
        portraits.append(Portrait(label, mean, ranked, most, least))
    return portraits


def by_typicality(portraits: list[Portrait], label: str, most_first: bool) -> Array:
    """Rows of one label, or of all: then each label's first comes first, then each one's second."""
    groups = [each.rows for each in portraits if label in ("", each.label)]
    ranks = [np.arange(len(group))[:: 1 if most_first else -1] for group in groups]
    none = np.empty(0, np.int64)
    return np.concatenate([none, *groups])[np.argsort(np.concatenate([none, *ranks]), stable=True)]


def summarise(packed: Packed) -> tuple[Array, Array]:
    """The mean image, from 0 to 1, and the rows in order of their distance from it."""
    parts = [packed[rows] for rows in in_batches(len(packed), _ROWS_AT_ONCE, silent)]
    mean = np.zeros(SIDE * SIDE, np.float32)
    for part in parts:
        mean += np.unpackbits(part, axis=1).sum(axis=0) / len(packed)
    # Smoothed, since a line one pixel aside is still typical.
    distances = [np.square(smooth(part, 1.0) - 255 * mean).sum(axis=1) for part in parts]
    order = np.argsort(np.concatenate([np.empty(0), *distances]), kind="stable")
    return mean.reshape(SIDE, SIDE), order
