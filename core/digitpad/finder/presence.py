"""The chance that a candidate is a mark, from how clearly the network saw it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad.arrays import Array
from digitpad.calibration import chance, log_odds
from digitpad.finder.maps import Kind
from digitpad.finder.segment import Evidence, Segment

FAINTEST_INK = 0.025
"""The least contrast of any writing. The paper's own texture has as much."""

_RULE = 0.2  # too unlikely to be read, but likely enough for a flag
_SHOW_THROUGH = 0.16  # of the contrast of the page's boldest writing


def presence_evidence(segments: Sequence[Segment]) -> Array:
    """A row for each segment. Signs are small, so their area has a column of its own."""
    seen = Evidence(*np.array([each.evidence for each in segments]).T)
    kinds = np.array([each.kinds for each in segments])
    letterlike = kinds[:, Kind.DIGIT] + kinds[:, Kind.OTHER]
    sign = kinds[:, Kind.POINT : Kind.OTHER].sum(axis=1)
    columns = [
        np.ones(len(segments)),
        log_odds(np.asarray(seen.peak)),
        np.log(np.minimum(seen.mass, 1) + 0.02),
        seen.solidity,
        np.minimum(seen.spread, 0.4),
        log_odds(kinds[:, Kind.FRAGMENT], 0.02),
        sign,
        letterlike * np.log(np.minimum(seen.area, 0.1) / 0.1),
        sign * np.log(np.minimum(seen.area, 0.02) / 0.02),
        log_odds(np.asarray(seen.printed), 0.02),
    ]
    return np.column_stack([np.asarray(column) for column in columns])


def with_presence(segments: Sequence[Segment]) -> list[Segment]:
    if not segments:
        return []
    chances = chance(presence_evidence(segments), "finder", "present")
    chances = (chances * [_RULE if each.evidence.is_rule else 1 for each in segments]).tolist()
    return [replace(each, presence=p) for each, p in zip(segments, chances, strict=True)]


def without_ghosts(segments: Sequence[Segment]) -> list[Segment]:
    """Drop what is far paler than the page's writing, which a close view alone cannot tell."""
    contrasts = (each.evidence.contrast for each in segments if each.presence > 0.9)
    faintest = max(_SHOW_THROUGH * min(max(contrasts, default=0), 0.5), FAINTEST_INK)
    return [each for each in segments if each.evidence.contrast > faintest]
