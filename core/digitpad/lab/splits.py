"""Seeded ways to divide samples. No writer is ever on both sides."""

import warnings

import numpy as np
from sklearn.model_selection import (
    GroupShuffleSplit,
    StratifiedGroupKFold,
    StratifiedKFold,
    train_test_split,
)

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError

type Split = tuple[Array, Array]
"""The rows to train on, and the rows held out."""


def known_writers(samples: Dataset) -> Array | None:
    """None unless every sample's writer is known, and there are several."""
    writers = samples.writers
    return writers if writers is not None and all(writers) and len(set(writers)) > 1 else None


def draw(labels: Array, count: int, seed: int) -> Array:
    """`count` rows in order, with each label in proportion where the numbers allow it."""
    rows = np.arange(len(labels))
    if count >= len(labels):
        return rows
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    # A label with one sample cannot be on both sides; such samples go with the commonest label.
    strata = np.where(sizes[codes] > 1, codes, sizes.argmax())
    roomy = min(count, len(labels) - count) >= len(sizes)
    drawn, _ = train_test_split(
        rows, train_size=count, stratify=strata if roomy else None, random_state=seed
    )
    return np.sort(np.asarray(drawn))


def hold_out(samples: Dataset, share: float, seed: int) -> Split:
    """Hold out this share of the samples or, where they are known, of the writers."""
    rows, writers = np.arange(len(samples)), known_writers(samples)
    groups = len(samples) if writers is None else len(set(writers))
    if groups < 2:
        raise InputError("one sample cannot be divided into training and test samples")
    count = min(max(round(share * groups), 1), groups - 1)
    if writers is None:
        held = draw(samples.labels, count, seed)
    else:
        splitter = GroupShuffleSplit(1, test_size=count, random_state=seed)
        _, held = next(splitter.split(rows, groups=writers))
    return np.setdiff1d(rows, held), held


def folds(samples: Dataset, count: int, seed: int) -> list[Split]:
    """Stratified folds; fewer than `count` where there are fewer writers."""
    writers = known_writers(samples)
    if writers is not None:
        count = min(count, len(set(writers)))
    commonest = np.unique(samples.labels, return_counts=True)[1].max()
    if commonest < count:
        raise InputError(
            f"{count} folds need {count} training samples of a label; no label has over {commonest}"
        )
    kind = StratifiedKFold if writers is None else StratifiedGroupKFold
    splitter = kind(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about rare labels
        splits = list(splitter.split(samples.labels, samples.labels, writers))
    return [(train, held) for train, held in splits if len(train) and len(held)]
