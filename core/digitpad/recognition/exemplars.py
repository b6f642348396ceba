"""All the ways in which a caller can name the samples to compare with."""

from os import PathLike
from typing import Any

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import BUILTIN, builtin
from digitpad.datasets.sections import Role
from digitpad.errors import InputError
from digitpad.progress import Progress, silent

Data = str | PathLike[str] | Dataset | tuple[Any, Any]
"""What `open_dataset` takes, a `Dataset`, or a pair of images and labels."""


def as_dataset(data: Data, progress: Progress = silent, only: Role | None = None) -> Dataset:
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

    return open_dataset(data, progress, only)


def open_exemplars(train: Data, progress: Progress = silent) -> Dataset:
    """The bitmaps of a set's training part or, without one, of all its samples."""
    dataset = as_dataset(train, progress, Role.TRAIN)
    return (dataset.train or dataset).normalised(progress)
