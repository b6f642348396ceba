"""The places where a line might part, and the pieces of ink between two of them."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import numpy as np

from digitpad.arrays import INK_EDGE, Array, Ink
from digitpad.ink.blobs import Blobs, bounds, grown, pen_width
from digitpad.ink.extremes import highest
from digitpad.numbers.layout import TextLine
from digitpad.numbers.seams import find_seams

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Page:
    ink: Ink
    blobs: Blobs
    pen: float

    @classmethod
    def of(cls, ink: Ink) -> Self:
        mask = ink >= INK_EDGE
        return cls(ink, Blobs.of(mask), 1.15 * pen_width(mask))


@dataclass(frozen=True, eq=False)
class Border:
    """One way to part a line's ink into left and right."""

    on_left: frozenset[int]
    """The whole blobs on its left."""
    ink_on_left: float
    cut: int | None = None
    """The blob that it cuts, if any."""
    cut_left: Array | None = None
    """That blob's pixels on the left, within the blob's box."""
    cut_spans: tuple[list[int], ...] = ()
    """The first and last page column of the cut blob's left side, and of its right side."""


@dataclass(frozen=True, eq=False)
class Piece:
    ink: Ink
    box: Box
    """Left, top, right and bottom in the page's pixels."""
    is_cut: bool
    digit_height: float
    """That of the digits round it."""
    widest_gap: float
    """The longest step, in pixels, that is needed to join its parts."""

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def middle(self) -> float:
        return (self.box[0] + self.box[2]) / 2


def borders_between_blobs(page: Page, line: TextLine) -> list[Border]:
    """Before, between and after the blobs. A short one may belong on either side of the next."""
    members = line.members.tolist()
    sides = [frozenset(members[:count]) for count in range(len(members) + 1)]
    boxes = page.blobs.boxes[members]
    for place in np.flatnonzero(boxes[1:, 0] < boxes[:-1, 2]):
        sides.append(sides[place] | {members[place + 1]})
    return [Border(side, page.blobs.areas[list(side)].sum()) for side in sides]


def borders_through(page: Page, line: TextLine, blob: int) -> list[Border]:
    left, _, right, _ = page.blobs.boxes[blob]
    mask = page.blobs.labels[page.blobs.window(blob)] == blob + 1
    seams = find_seams(mask, line.height_at((left + right) / 2))
    borders = (_border_along(seam, mask, page, line, blob) for seam in seams)
    return [border for border in borders if border]


def _border_along(seam: Array, mask: Array, page: Page, line: TextLine, blob: int) -> Border | None:
    """None if the whole blob ends up on one side."""
    cut_left = mask & (np.arange(mask.shape[1]) < seam[:, None])
    # A stroke's tip that the seam lops off goes back to its stroke.
    cut_left &= ~_offcuts(cut_left)
    cut_left |= _offcuts(mask & ~cut_left)
    if not 0 < np.count_nonzero(cut_left) < np.count_nonzero(mask):
        return None
    left, top = page.blobs.boxes[blob, :2]
    others = line.members[line.members != blob]
    boxes = page.blobs.boxes[others]
    rows = np.clip(boxes[:, 1::2].sum(axis=1) // 2 - top, 0, len(mask) - 1)
    on_left = others[boxes[:, ::2].mean(axis=1) < left + seam[rows]]
    amount = page.blobs.areas[on_left].sum() + np.count_nonzero(cut_left)
    sides = (np.flatnonzero(side.any(axis=0)) + left for side in (cut_left, mask & ~cut_left))
    spans = tuple([side[0], side[-1]] for side in sides)
    return Border(frozenset(on_left.tolist()), amount, blob, cut_left, spans)


def _offcuts(side: Array) -> Array:
    parts = Blobs.of(side)
    return parts.mask(parts.areas < 0.2 * parts.areas.max(initial=0))


def piece_between(
    page: Page, line: TextLine, start: Border, stop: Border, widest: float
) -> Piece | None:
    """The ink right of `start` and left of `stop`; None if they cross or it is too wide."""
    if not start.on_left <= stop.on_left or stop.cut in start.on_left:
        return None
    if start.cut is not None and start.cut != stop.cut and start.cut not in stop.on_left:
        return None
    whole = sorted(stop.on_left - start.on_left - {start.cut})
    cut = sorted({border.cut for border in (start, stop) if border.cut is not None})
    boxes = page.blobs.boxes[whole + cut]
    if len(boxes) > 1 and _is_too_spread(page.blobs.boxes[whole], start, stop, widest):
        return None
    left, top = np.maximum(boxes[:, :2].min(axis=0) - 1, 0)
    right, bottom = boxes[:, 2:].max(axis=0) + 1
    labels = page.blobs.labels[top:bottom, left:right]
    mask = np.logical_or.reduce([labels == blob + 1 for blob in whole + cut])
    for border, keep_left in ((start, False), (stop, True)):
        if border.cut is not None and border.cut_left is not None:
            x, y, x_end, y_end = page.blobs.boxes[border.cut] - (left, top, left, top)
            within = np.s_[y:y_end, x:x_end]
            mask[within] &= (border.cut_left == keep_left) | (labels[within] != border.cut + 1)
    if not mask.any():
        return None
    x, y, x_end, y_end = bounds(mask)
    if cut and x_end - x > widest:
        return None
    crop = np.s_[max(y - 1, 0) : y_end + 1, max(x - 1, 0) : x_end + 1]
    mask, labels = mask[crop], labels[crop]
    # The soft edge goes with the line that it belongs to.
    ink = page.ink[top:bottom, left:right][crop] * (mask | (grown(mask, 1) & (labels == 0)))
    box = (int(left + x), int(top + y), int(left + x_end), int(top + y_end))
    gap = _widest_gap(labels * mask) if len(boxes) > 1 else 0.0
    return Piece(ink, box, bool(cut), line.height_at((box[0] + box[2]) / 2), gap)


def _is_too_spread(boxes: Array, start: Border, stop: Border, widest: float) -> bool:
    """Judged from the columns alone, which spares most pieces from being put together."""
    spans = boxes[:, ::2].tolist()
    if start.cut != stop.cut:
        spans += start.cut_spans[1:] + stop.cut_spans[:1]
    spans.sort()
    reached = list(accumulate((right for _, right in spans), max))
    gaps = [left - end for (left, _), end in zip(spans[1:], reached, strict=False)]
    return bool(reached[-1] - spans[0][0] > widest or max(gaps, default=0) > 0.2 * widest)


def _widest_gap(labels: Array) -> float:
    """The longest edge in the shortest tree that joins the blobs."""
    step = 1 + len(labels) // 48
    small = highest(labels, step)[::step, ::step]
    rows, columns = np.nonzero(small)
    points, owners = columns + 1j * rows, small[rows, columns]
    nearest, newest, widest = np.full(len(points), np.inf), owners[0], 0.0
    while (others := owners != newest).any():
        distances = np.abs(points[others, None] - points[~others]).min(axis=1)
        points, owners = points[others], owners[others]
        nearest = np.minimum(nearest[others], distances)
        newest, widest = owners[nearest.argmin()], max(widest, float(nearest.min()))
    return widest * step
