"""Find the marks in ink that has no paper: a drawing, or a data set's sample.

The network says which marks there are, as on paper. But all of this ink is writing, and is sharper
than the network's, so each mark takes its share of it.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from digitpad.arrays import INK_EDGE, Array, Ink
from digitpad.finder.maps import Kind
from digitpad.finder.segment import LETTERLIKE, Segment, resized_ink
from digitpad.finder.survey import Survey
from digitpad.finder.tilt import with_tilt
from digitpad.ink.samples import is_one_piece

_MARGIN = 0.22  # of the ink's height
_NEAR = 0.15  # digit heights within which a stray piece belongs to a mark
_WIDEST, _LOWEST = 1.5, 0.3  # digit heights, for a digit beside others
_CONTEXT = 0.7  # digit heights within which new ink may change how a mark reads
_UNFINISHED = np.eye(len(Kind))[[Kind.DIGIT, Kind.OTHER]].T @ (0.6, 0.4)


def whole(ink: Ink, like: Segment | None = None) -> Segment:
    """All of the ink as one mark, with what the network said of it."""
    left, top, width, height = cv2.boundingRect(ink)
    box, centre = (left, top, left + width, top + height), (left + width / 2, top + height / 2)
    own = ink[top : top + height, left : left + width]
    if like:
        return replace(like, box=box, ink=own)
    return Segment(box, centre, max(height, 0.7 * width), own, np.eye(len(Kind))[Kind.OTHER])


def find_in_ink(ink: Ink) -> list[Segment]:
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return []
    margin = round(_MARGIN * max(height, min(width / 3, 100))) + 1
    crop = np.pad(ink[top : top + height, left : left + width], margin)
    candidates = Survey(255 - crop).segments()
    found = [each for each in candidates if each.is_taken]
    # One narrow piece of ink is two or three joined digits at most. More is a scribble.
    is_joined = sum(each.kind == Kind.DIGIT for each in found) >= 2 and len(found) <= 3
    if not found or (is_one_piece(crop) and not is_joined):
        segments = [_alone(crop, candidates)]
    else:
        segments = _shared_out(crop, with_tilt(found))
    return [each.placed(left - margin, top - margin) for each in segments]


def find_again(ink: Ink, earlier_ink: Ink, earlier: Sequence[Segment]) -> list[Segment]:
    """Keep up with the pen: marks away from where the ink has changed stay as they were.

    While the pen is at work on one mark, the network is not asked, since that takes most of a
    frame. Ink that is still too low for a digit waits until it grows or the pen rests.
    """
    changed = cv2.boundingRect(cv2.absdiff(ink, earlier_ink))
    if not changed[2]:
        return list(earlier)
    kept, rest = _set_aside(ink, earlier, changed, context=0)
    parts = _side_by_side(rest)
    size = max((each.size for each in kept), default=len(parts[0].ink) if parts else 0)
    grown = [each for each in parts if len(each.ink) >= _LOWEST * size]
    is_next = len(parts) == 2 and parts[0] in grown  # the pen has gone on to the next digit
    are_narrow = all(each.ink.shape[1] < _WIDEST * max(len(each.ink), size) for each in parts)
    if (len(parts) == 1 and not kept) or (are_narrow and (len(parts) == 1 or is_next)):
        return [*kept, *(replace(each, kinds=_UNFINISHED) for each in grown)]
    kept, rest = _set_aside(ink, earlier, changed, _CONTEXT)
    return kept + find_in_ink(rest)


def _side_by_side(ink: Ink) -> list[Segment]:
    """A mark for each run of inked columns."""
    edges = np.flatnonzero(np.diff(ink.max(axis=0) > 0, prepend=False, append=False))
    runs = edges.reshape(-1, 2).tolist()
    return [whole(ink[:, left:right]).placed(left, 0) for left, right in runs]


def _set_aside(
    ink: Ink, earlier: Sequence[Segment], changed: Sequence[int], context: float
) -> tuple[list[Segment], Ink]:
    """The marks that are over `context` digit heights from a rectangle, and the other ink."""
    left, top, width, height = changed
    rest, kept = ink.copy(), []
    for segment in earlier:
        x0, y0, x1, y1 = map(round, segment.box)
        beside = max(left - x1, x0 - left - width) > context * segment.size
        above_or_below = max(top - y1, y0 - top - height) > _CONTEXT / 2 * segment.size
        if (beside or above_or_below) and segment.ink.shape == (y1 - y0, x1 - x0):
            kept.append(segment)
            rest[y0:y1, x0:x1][segment.ink > 0] = 0
    return kept, rest


def _alone(ink: Ink, candidates: Sequence[Segment]) -> Segment:
    """A sign is known by its place beside digits, so a lone mark always goes to the neighbours."""
    likely = (each for each in candidates if each.kind in LETTERLIKE)
    like = max(likely, key=lambda each: each.presence * each.evidence.area, default=None)
    return whole(ink, like and replace(like, presence=1.0, tilt=0.0))


def _shared_out(ink: Ink, found: list[Segment]) -> list[Segment]:
    """Each pixel goes to the nearest mark. A piece that is near none is a mark of its own."""
    nearest = np.full(ink.shape, np.inf, np.float32)
    windows = [_distances(ink, segment) for segment in found]
    for window, distances in windows:
        np.minimum(nearest[window], distances, out=nearest[window])
    count, labels = cv2.connectedComponents(ink)
    pieces = np.asarray(labels, np.int32)
    size = float(np.median([segment.size for segment in found]))
    claimed = np.zeros(count, bool)
    claimed[pieces[nearest < _NEAR * size]] = True
    segments = []
    for segment, (window, distances) in zip(found, windows, strict=True):
        own = ink[window] * ((distances <= nearest[window]) & claimed[pieces[window]])
        if own.any():
            x, y = window[1].start, window[0].start
            # There is no dirt here, so a sign is surely there, and only its kind is in doubt.
            known = segment if segment.kind in LETTERLIKE else replace(segment, presence=1.0)
            segments.append(whole(own, known.placed(-x, -y)).placed(x, y))
    solid = np.unique(pieces[ink >= INK_EDGE])  # a scan's pale specks are no marks
    for piece in solid[~claimed[solid]][:20]:
        stray = whole(ink * (pieces == piece))
        is_dot = stray.size < 0.25 * size
        segments.append(
            replace(stray, size=size, kinds=np.eye(len(Kind))[Kind.POINT]) if is_dot else stray
        )
    return segments if len(segments) > 1 else [_alone(ink, found)]


def _distances(ink: Ink, segment: Segment) -> tuple[tuple[slice, slice], Array]:
    """The part of the ink round a mark, and each pixel's distance from the network's ink."""
    left, top, right, bottom = (
        np.clip(np.rint(segment.box), 0, ink.shape[::-1] * 2).astype(int).tolist()
    )
    reach = round(0.4 * segment.size)
    x, y = max(left - reach, 0), max(top - reach, 0)
    window = slice(y, bottom + reach), slice(x, right + reach)
    paper = np.ones(ink[window].shape, np.uint8)
    own = paper[top - y : bottom - y, left - x : right - x]
    if own.size:
        own[:] = resized_ink(segment, own.shape) < 0.5 * segment.ink.max()
    return window, cv2.distanceTransform(paper, cv2.DIST_L2, 3)
