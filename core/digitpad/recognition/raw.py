"""Samples' own pixel values as features, as textbooks do it: no normalising and no smoothing."""

from dataclasses import replace

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS, PLAIN_METRICS


def as_raw(train: Dataset, test: Dataset, metric: str) -> tuple[Dataset, Dataset]:
    """Both parts with their raw values as `features`. Two-tone images become bits."""
    if metric not in PLAIN_METRICS:
        raise InputError(f"{metric} needs bitmaps; on raw values use {', '.join(PLAIN_METRICS)}")
    if train.is_table:
        return train, test
    known, asked = train.raw(), test.raw()
    if known.shape[1] != asked.shape[1]:
        raise InputError(
            f"raw pixels need images of one size, but the exemplars have {known.shape[1]:,} "
            f"values each and the test samples have {asked.shape[1]:,}"
        )
    if _are_bits(known) and _are_bits(asked):
        known, asked = known != 0, asked != 0
    elif METRICS[metric].features is None:
        raise InputError(
            f"{metric} compares bits, but these images have other values; "
            "use manhattan or euclidean, or leave out --raw"
        )
    elif (known.max() == 1) != (asked.max() == 1):
        raise InputError("raw pixels must be of one kind, but one part has bits and the other grey")
    return replace(train, features=known), replace(test, features=asked)


def _are_bits(values: Array) -> bool:
    """Whether the only values are 0 and one other: 1 in a text bitmap, 255 in an image."""
    top = values.max()
    return top in (0, 1, 255) and all(((row == 0) | (row == top)).all() for row in values)
