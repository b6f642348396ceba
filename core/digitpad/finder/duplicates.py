"""Several views may show one mark. It is kept once."""

from dataclasses import replace

import numpy as np

from digitpad.finder.presence import legibility
from digitpad.finder.segment import LETTERLIKE, Segment

_DISPUTED = 0.3


def doubted(segment: Segment) -> Segment:
    """The same candidate, too faint to be read."""
    return replace(segment, presence=_DISPUTED * segment.presence)


def suppress_duplicates(
    candidates: list[Segment], merits: list[tuple[int, float]]
) -> list[Segment]:
    """Non-maximum suppression between views. Within one view, marks may overlap.

    Where views disagree on how many digits there are, the loser stays as a faint candidate.
    """
    views, offs = np.array(merits).reshape(-1, 2).T
    if len(set(views.tolist())) < 2:
        return candidates
    boxes = np.array([each.box for each in candidates])
    centres = np.array([each.centre for each in candidates])
    sizes = np.array([each.size for each in candidates])
    letterlike = np.array([each.kind in LETTERLIKE for each in candidates])
    areas = np.prod(boxes[:, 2:] - boxes[:, :2], axis=1)
    scores = np.array([each.presence for each in candidates]) - 0.3 * offs
    # A plain digit wins over its own parts, such as the rings of an 8 seen from too near.
    scores += 0.15 * legibility(candidates) + 0.04 * np.log2(sizes)
    alive, disputed = np.ones(len(candidates), bool), np.zeros(len(candidates), bool)
    by_top = np.argsort(boxes[:, 1])
    tops, tallest = boxes[by_top, 1], (boxes[:, 3] - boxes[:, 1]).max()
    for best in np.argsort(-scores).tolist():
        if not alive[best]:
            continue
        near = by_top[
            slice(
                *np.searchsorted(
                    tops, (boxes[best, 1] - tallest, boxes[best, 3] + 0.2 * sizes[best])
                )
            )
        ]
        near = near[(views[near] != views[best]) & (scores[near] <= scores[best])]
        low, high = (
            np.maximum(boxes[near, :2], boxes[best, :2]),
            np.minimum(boxes[near, 2:], boxes[best, 2:]),
        )
        shared = (high - low).clip(0).prod(axis=1)
        alike = np.abs(np.log(sizes[near] / sizes[best])) < 0.6
        # A point may lie in its neighbour's box; a mark of another size may not.
        may_nest = alike & (letterlike[near] != letterlike[best])
        same = np.where(
            may_nest,
            shared > 0.3 * np.maximum(areas[near], areas[best]),
            shared > 0.6 * np.minimum(areas[near], areas[best]),
        )
        if not letterlike[best]:  # two views' boxes of one point may be too small to overlap
            away = np.linalg.norm(centres[near] - centres[best], axis=1)
            same |= ~letterlike[near] & (away < 0.2 * sizes[best])
        beside = np.abs(centres[near, 0] - centres[best, 0]) > 0.2 * sizes[best]
        alive[near[same]] = False
        disputed[near[same & alike & beside & letterlike[near] & letterlike[best]]] = True
    return [
        each if kept else doubted(each)
        for each, kept, doubt in zip(candidates, alive, disputed, strict=True)
        if kept or doubt
    ]
