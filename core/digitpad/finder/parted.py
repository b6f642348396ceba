"""A clean picture of one symbol, such as m or i, that the finder has split or left a dot off."""

from collections.abc import Sequence

import cv2
import numpy as np

from digitpad.arrays import INK_EDGE, Array, Ink
from digitpad.finder.presence import legibility
from digitpad.finder.segment import FAINT, LETTERLIKE, Segment
from digitpad.ink.samples import clean_ink
from digitpad.ink.strokes import union

_MOST_PARTS = 4
_WIDEST = 2.2  # times its height


def parted_symbol(grey: Array, segments: Sequence[Segment]) -> Ink | None:
    """All of its ink. None for plain digits, and where other ink, such as a rule, lies beside."""
    parts = [each for each in segments if each.presence > FAINT]
    if len(parts) > _MOST_PARTS or not any(each.kind in LETTERLIKE for each in parts):
        return None
    if np.count_nonzero(legibility(parts) > 0.9) > 1 or (ink := clean_ink(grey)) is None:
        return None
    inked = (ink >= INK_EDGE).view(np.uint8)
    x, _, width, height = cv2.boundingRect(inked)
    left, top, right, bottom = map(round, union(each.box for each in parts))
    tallest = max(each.box[3] - each.box[1] for each in parts)
    gaps = width - np.count_nonzero(inked.any(axis=0))
    if width > _WIDEST * height or height > 2.5 * tallest or gaps > 0.3 * tallest:
        return None
    rest = inked.copy()
    slack = 2 + height // 20  # the finder may cut a stroke's end short
    rest[max(top - slack, 0) : bottom + slack] = 0
    beside = max(left - x, x + width - right) / max(width, height)
    if rest.any():
        return ink if beside < 0.25 and _is_dot(rest, inked, height) else None
    return ink if beside < 0.15 and len(parts) > 1 else None


def _is_dot(piece: Array, inked: Array, height: int) -> bool:
    """As thick as the pen's line, unlike a speck, and clear of the edge, unlike a neighbour."""
    outlines, _ = cv2.findContours(inked, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    pen = 2 * np.count_nonzero(inked) / sum(cv2.arcLength(each, True) + 4 for each in outlines)
    is_small = cv2.boundingRect(piece)[2] < 0.4 * height
    return is_small and bool(np.count_nonzero(piece) > 0.5 * pen**2) and not piece[[0, -1]].any()
