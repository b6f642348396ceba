"""Checks on the arrays, lists and data frames that a program makes a `Dataset` from."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.pictures import Extracted, Picture, Pixels, as_bytes, as_images
from digitpad.errors import InputError


def as_label(value: object, what: str = "label") -> str:
    """A label as text. A whole number reads the same in any type: 7, 7.0 and `np.float32(7)`."""
    array = np.asarray(value)
    item = array.item() if array.size == 1 else None
    if item is None or item != item:
        raise InputError(f"a {what} is one text or number, not {value!r:.40}")
    if isinstance(item, bytes):
        return item.decode(errors="replace")
    return str(int(item) if isinstance(item, float) and item.is_integer() else item)


def as_labels(values: Any, count: int, what: str = "labels") -> list[str]:
    column = np.atleast_1d(np.asarray(values, object))
    if len(column) != count or not count:
        raise InputError(f"there are {count:,} samples and {len(column):,} {what}")
    return [as_label(value, what.removesuffix("s")) for value in column]


def as_pictures(images: Any) -> list[Picture]:
    """A stack of images keeps its pixels, on one scale. Of other images only the ink is kept."""
    from digitpad.finder.writing import to_ink  # the empty pad does not wait for it

    if isinstance(images, str | os.PathLike):
        raise InputError("give a list of images, not a single path")
    items = np.asarray(images) if hasattr(images, "shape") else list(images)
    stacked = isinstance(items, np.ndarray) and items.ndim > 1
    if stacked or (len(items) and np.ndim(items[0]) == 1):
        pixels = as_images(_numbers(items, "the images"), "the array of images")
        return list(map(Pixels, as_bytes(pixels)))
    return [Extracted(to_ink(image)) for image in items]


def as_features(table: Any, names: Iterable[str]) -> tuple[Array, tuple[str, ...]]:
    values = _numbers(table, "the features")
    if values.ndim != 2 or not values.shape[1]:
        raise InputError(f"the features must have shape (samples, features), not {values.shape}")
    columns = tuple(map(str, list(names) or getattr(table, "columns", [])))
    if columns and len(columns) != values.shape[1]:
        raise InputError(f"there are {values.shape[1]} features and {len(columns)} names")
    return values, columns


def _numbers(values: Any, what: str) -> Array:
    """A copy, so that later changes to the caller's array change nothing here."""
    try:
        array = np.array(values)
        array = array if array.dtype.kind in "iuf" else array.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be numbers, in rows of one length") from None
    if not np.isfinite(array).all():
        raise InputError(f"{what} hold a missing value, NaN or infinity")
    return array
