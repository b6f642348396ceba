"""How clearly the network saw a candidate, and so the chance that it is a mark."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad.arrays import Array
from digitpad.calibration import chance, log_odds
from digitpad.finder.maps import Kind
from digitpad.finder.segment import DOUBTFUL, Evidence, Segment

FAINTEST_INK = 0.025
"""The least contrast of any writing. The paper's own texture has as much."""

_FLOORS = (0.02, 0.01, 0.001, 0.0, 0.0)  # keep the logarithms finite
_SHOW_THROUGH = 0.16  # of the contrast of the page's boldest writing


def clarity(segments: Sequence[Segment]) -> Array:
    """A row for each segment: a constant, its peak's shape, and its ink's."""
    seen = Evidence(*np.array([each.evidence for each in segments]).T)
    boxes = np.array([np.divide(each.box, each.size) for each in segments])
    amounts = np.column_stack([seen.mass, seen.rival, seen.area, boxes[:, 2:] - boxes[:, :2]])
    columns = [log_odds(np.asarray(seen.peak)), seen.solidity, np.minimum(seen.spread, 0.4)]
    return np.column_stack(
        [np.ones(len(boxes)), *map(np.asarray, columns), np.log(amounts + _FLOORS)]
    )


def legibility(marks: Sequence[Segment]) -> Array:
    """How plainly the network takes each mark for some one digit."""
    return np.array([m.kinds[Kind.DIGIT] * m.digits.max() for m in marks if m.digits is not None])


def presence_evidence(segments: Sequence[Segment]) -> Array:
    """A row for each segment. Signs are small, so they have a copy of the columns to themselves."""
    clear, kinds = clarity(segments), np.array([each.kinds for each in segments])
    sign = kinds[:, Kind.POINT : Kind.OTHER].sum(axis=1, keepdims=True)
    printed = log_odds(np.array([each.evidence.printed for each in segments]), 0.01)
    return np.column_stack([clear, sign * clear, log_odds(kinds), printed])


def with_presence(segments: Sequence[Segment]) -> list[Segment]:
    if not segments:
        return []
    chances = chance(presence_evidence(segments), "finder", "present")
    chances = (chances * [DOUBTFUL if each.evidence.is_rule else 1 for each in segments]).tolist()
    return [replace(each, presence=p) for each, p in zip(segments, chances, strict=True)]


def without_ghosts(segments: Sequence[Segment]) -> list[Segment]:
    """Drop what is far paler than the page's writing, which a close view alone cannot tell."""
    contrasts = (each.evidence.contrast for each in segments if each.presence > 0.9)
    faintest = max(_SHOW_THROUGH * min(max(contrasts, default=0), 0.5), FAINTEST_INK)
    return [each for each in segments if each.evidence.contrast > faintest]
