"""Features of any image.

Each takes the training images and a seed, and gives a function from images to vectors. Images are
uint8 of shape (n, height, width, channels). Large libraries are imported on use, for `--help`.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from digitpad.arrays import Array

type Describe = Callable[[Array], Array]

LEVELS = 4
"""Of each colour channel; a grey image has as many bins as a colour one."""

WORDS = 64
PATCH = 5
PLACES = 10
"""Patches are taken on a grid of at most this many places each way."""

_PATCHES_CLUSTERED = 20_000
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def pixels(train: Array, seed: int) -> Describe:
    return _flat


def grey(train: Array, seed: int) -> Describe:
    return lambda images: _flat(np.rint(_brightness(images)).astype(np.uint8))


def gradients(train: Array, seed: int) -> Describe:
    from digitpad.features.hog import hog

    return lambda images: hog(_brightness(images) / 255)


def histogram(train: Array, seed: int) -> Describe:
    def describe(images: Array) -> Array:
        if images.shape[-1] == 3:
            bins = images // (256 // LEVELS) @ LEVELS ** np.arange(3)
        else:
            bins = images // (256 // LEVELS**3)
        return _root_shares(_flat(bins), LEVELS**3)

    return describe


def words(train: Array, seed: int) -> Describe:
    """A bag of visual words for each quarter of the image. The code book sees `train` alone."""
    from sklearn.cluster import MiniBatchKMeans

    from digitpad.search.index import Index

    rng = np.random.default_rng(seed)
    seen = _patches(train[rng.permutation(len(train))[: _PATCHES_CLUSTERED // PLACES**2]])
    rows, columns = np.indices(seen.shape[1:3])
    quarters = (2 * rows // seen.shape[1] * 2 + 2 * columns // seen.shape[2]).ravel()
    seen = seen.reshape(-1, seen.shape[-1])
    clusters = MiniBatchKMeans(min(WORDS, len(seen)), n_init=1, random_state=seed).fit(seen)
    code_book = Index(clusters.cluster_centers_.astype(np.float32), "euclidean")

    def describe(images: Array) -> Array:
        _, nearest = code_book.search(_patches(images).reshape(-1, seen.shape[-1]), 1)
        return _root_shares(nearest.reshape(len(images), -1) + WORDS * quarters, 4 * WORDS)

    return describe


def _flat(images: Array) -> Array:
    return images.reshape(len(images), -1)


def _brightness(images: Array) -> Array:
    return images @ _LUMA if images.shape[-1] == 3 else images[..., 0].astype(np.float32)


def _root_shares(bins: Array, count: int) -> Array:
    """Each row's histogram. The square root keeps common bins from drowning rare ones."""
    counts = np.bincount(
        (bins + count * np.arange(len(bins))[:, None]).ravel(), minlength=count * len(bins)
    )
    return np.asarray(np.sqrt(counts.reshape(len(bins), count) / bins.shape[1]), np.float32)


def _patches(images: Array) -> Array:
    """Shape (n, rows, columns, values), each patch with its brightness and contrast taken out."""
    size = min(PATCH, *images.shape[1:3])
    windows = sliding_window_view(images, (size, size), axis=(1, 2))
    down, across = (-(-length // PLACES) for length in windows.shape[1:3])
    chosen = windows[:, ::down, ::across]
    patches = chosen.reshape(*chosen.shape[:3], -1).astype(np.float32)
    patches -= patches.mean(axis=-1, keepdims=True)
    patches /= np.sqrt(np.mean(patches**2, axis=-1, keepdims=True) + 100)  # 100 spares flat patches
    return patches
