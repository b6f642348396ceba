"""A set's images, stacked in one shape so that features can be taken from them."""

import numpy as np
from PIL import Image

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.progress import Progress, in_batches, silent

type Shape = tuple[int, int, int]
"""Height, width and channels (1 or 3)."""

STACK = "stack"
"""The name of the stacked images in `Dataset.derived`."""


def stacked(dataset: Dataset, shape: Shape, progress: Progress = silent) -> Array:
    """uint8, shape (n, height, width, channels). A table gives its own rows."""
    if STACK in dataset.derived:
        return dataset.derived[STACK]
    if dataset.is_table:
        return dataset.raw()
    stack = np.empty((len(dataset), *shape), np.uint8)
    for rows in in_batches(len(dataset), 64, progress):
        stack[rows] = [_resized(image, shape) for image in dataset.images[rows]]
    return stack


def unstacked(image: Array) -> Array:
    """One image of a stack as an ordinary grey or colour image."""
    return image[..., 0] if image.shape[-1] == 1 else image


def _resized(image: Array, shape: Shape) -> Array:
    if np.atleast_3d(image).shape != shape:
        picture = Image.fromarray(image).convert("RGB" if shape[2] == 3 else "L")
        image = np.asarray(picture.resize(shape[1::-1], Image.Resampling.BILINEAR))
    return image.reshape(shape)
