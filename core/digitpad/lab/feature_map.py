"""Features joined, standardised and reduced. Everything is fitted on the training images alone."""

from collections.abc import Callable

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.lab.options import FEATURES, Options
from digitpad.progress import Progress, in_batches, in_stages, silent, stages

_IMAGES_AT_ONCE = 500


def feature_vectors(
    images: list[Array], options: Options, progress: Progress = silent
) -> list[Array]:
    """Vectors for each array of images. The first array is the training images."""
    blocks = []
    for name, stage in in_stages(options.features, progress):
        describe = FEATURES[name].fit(images[0], options.seed)
        shares = stages(stage, *map(len, images))
        blocks.append([_describe(describe, *each) for each in zip(images, shares, strict=True)])
    parts = blocks[0] if len(blocks) == 1 else _join(blocks)
    if options.standardise or options.min_max:
        scaler = StandardScaler() if options.standardise else MinMaxScaler()
        scaler.fit(parts[0].astype(np.float32))
        parts = [scaler.transform(part.astype(np.float32)) for part in parts]
    if options.pca:
        if options.pca > min(parts[0].shape):
            raise InputError(
                f"PCA can keep at most {min(parts[0].shape):,} components of "
                f"{len(parts[0]):,} training samples with {parts[0].shape[1]:,} features"
            )
        reducer = PCA(options.pca, svd_solver="randomized", random_state=options.seed)
        with np.errstate(invalid="ignore"):  # identical images have no variance to explain
            reducer.fit(parts[0].astype(np.float32))
        parts = [reducer.transform(part.astype(np.float32)) for part in parts]
    return parts


def _describe(describe: Callable[[Array], Array], images: Array, progress: Progress) -> Array:
    batches = in_batches(len(images), _IMAGES_AT_ONCE, progress)
    return np.concatenate([describe(images[batch]) for batch in batches])


def _join(blocks: list[list[Array]]) -> list[Array]:
    """Give each kind of feature the same total variance, or the largest numbers would decide."""
    scales = [np.sqrt(block[0].var(axis=0, dtype=np.float32).sum()) or 1 for block in blocks]
    return [
        np.hstack(
            [part / scale for part, scale in zip(parts, scales, strict=True)], dtype=np.float32
        )
        for parts in zip(*blocks, strict=True)
    ]
