"""Which exemplars matter: editing drops the misleading ones, condensing the redundant ones."""

import numpy as np

from digitpad.arrays import Array
from digitpad.progress import Progress, stages
from digitpad.recognition.feature_index import FeatureIndex

EDITING_K = 5
GROWTH = 0.3
"""Each round adds this share of what is kept so far."""

POWER = 4
"""How strongly the draw favours the border; at 0 it would be at random."""

_LOOKED_AT = 10


def edit(index: FeatureIndex, progress: Progress) -> Array:
    """Wilson's editing: the rows that their other neighbours read rightly. No label is lost."""
    labels = index.dataset.labels
    found = index.search(index.dataset, EDITING_K + 1, progress)
    itself = found.rows == np.arange(len(index))[:, None]
    others = found.sorted_by(itself).first(found.rows.shape[1] - 1)
    agreed = others.vote("distance").labels == labels
    return np.flatnonzero(agreed | ~np.isin(labels, labels[agreed]))


def condense(index: FeatureIndex, count: int, seed: int, progress: Progress) -> Array:
    """`count` rows in order of need, so that any first few of them are a condensed set too.

    Hart's rule adds what the exemplars kept so far misread. This goes on in the same spirit after
    all are read rightly: each round draws the rows that are far from a kept exemplar of their own
    label, and near to one of another.
    """
    rng, labels = np.random.default_rng(seed), index.dataset.labels
    shuffled = rng.permutation(len(index))
    kept = fresh = shuffled[np.unique(labels[shuffled], return_index=True)[1]]
    friend, enemy = np.full((2, len(index)), np.inf)
    while len(kept) < count:
        _, searching, _ = stages(progress, len(kept) - len(fresh), len(fresh), count - len(kept))
        found = index.take(fresh).search(index.dataset, _LOOKED_AT, searching)
        same = found.labels == labels[:, None]
        friend = np.minimum(friend, np.where(same, found.distances, np.inf).min(axis=1))
        enemy = np.minimum(enemy, np.where(same, np.inf, found.distances).min(axis=1))
        need = _need(friend, enemy) + rng.gumbel(size=len(index))
        need[kept] = -np.inf
        wanted = min(max(round(GROWTH * len(kept)), 4), count - len(kept))
        fresh = np.argsort(-need)[:wanted]
        kept = np.append(kept, fresh)
    return kept[:count]


def _need(friend: Array, enemy: Array) -> Array:
    """The logarithm of each row's chance to be drawn."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.nan_to_num(friend / enemy, nan=1)
    need: Array = POWER * np.log(np.clip(ratio, 1e-6, 1.5))
    return need
