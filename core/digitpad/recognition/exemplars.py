"""All the ways in which a caller can name the samples to compare with."""

from functools import lru_cache
from os import PathLike
from typing import Any

import numpy as np

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import BUILTIN, builtin
from digitpad.datasets.sections import Role
from digitpad.errors import InputError
from digitpad.progress import Progress, silent

Data = str | PathLike[str] | Dataset | tuple[Any, Any]
"""What `open_dataset` takes, a `Dataset`, or a pair of images and labels."""


def as_dataset(
    data: Data, progress: Progress = silent, only: Role | None = None, label: str | None = None
) -> Dataset:
    """`only` is a hint, which spares reading a file's other part."""
    if isinstance(data, Dataset):
        return data
    if isinstance(data, tuple | list) and len(data) == 2:
        return Dataset.of_images(*data)
    if not isinstance(data, str | PathLike):
        raise InputError(
            f"expected a path, a Dataset or a pair (images, labels), not {type(data).__name__}"
        )
    if data == BUILTIN:
        return builtin()
    from digitpad.datasets.open import open_dataset  # `predict` does not wait for the readers

    return open_dataset(data, progress, only, label)


def open_exemplars(train: Data, progress: Progress = silent) -> Dataset:
    """The bitmaps of a set's training part or, without one, of all its samples."""
    dataset = as_dataset(train, progress, Role.TRAIN)
    return (dataset.train or dataset).normalised(progress)


@lru_cache(maxsize=1)  # the same subset is the same object, so its index is kept too
def per_label(exemplars: Dataset, count: int) -> Dataset:
    """Up to `count` of each label, drawn with a fixed seed. A larger draw holds every smaller."""
    order = np.random.default_rng(0).permutation(len(exemplars))
    order = order[np.argsort(exemplars.labels[order], kind="stable")]
    labels = exemplars.labels[order]
    ranks = np.arange(len(order)) - np.searchsorted(labels, labels)
    return exemplars.take(np.sort(order[ranks < count]))
