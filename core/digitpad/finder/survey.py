"""Find the marks of a picture of any size, coarse to fine.

A few small views of the whole picture say where writing is and how large. Only those places are
then viewed again, at the scale that the network reads best.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.finder.duplicates import doubted, suppress_duplicates
from digitpad.finder.maps import BEST_SIZE, Kind
from digitpad.finder.presence import legibility, without_ghosts
from digitpad.finder.segment import Segment
from digitpad.finder.views import Areas, Pyramid, View
from digitpad.ink.strokes import Box

GOOD_SIZES = (21.0, 44.0)
"""Digits of these heights in a view need no other view."""
SMALLEST_DIGIT = 6.0
"""In the picture's own pixels."""

_FIRST_SIDE = 56  # the first view's height; a digit that fills it can still be measured
_STRIP_SIDE = 48  # the same for a small, wide picture, which is mostly a number cropped closely
_NOTICED = 0.42  # at this scale 12-pixel digits are 5 high, which is enough to be noticed
_SURVEY_PIXELS = 450_000
_LONGEST = 8000  # pixels, so that a sliver of a picture takes few tiles
_SURVEY_STEP = 4.5
_TILE = 1024  # a view's longest side, which bounds the memory that the network needs
_MOST_PIXELS = 40_000_000  # in all views together; a page of 10,000 digits takes 12 million
_SMALL_PICTURE = 40_000
_ROUNDS = 3
_DENSE = 400  # plain digits
_CONTEXT = 1.2  # digit heights of paper round the writing
_FAINTEST = 0.01
_GRAIN = 0.5  # a digit's height in pixels times its contrast


class Survey:
    def __init__(self, grey: Array, quarters: int = 0) -> None:
        """Of the picture after so many clockwise quarter turns."""
        self._given, self.quarters = grey, quarters % 4
        self.grey = grey = np.ascontiguousarray(np.rot90(grey, -quarters))
        self.picture = Pyramid(grey)
        self._whole = 0.0, 0.0, float(grey.shape[1]), float(grey.shape[0])
        self._views: list[View] = []
        self._turned: dict[int, Survey] = {}
        self._pixels, self._all_seen = 0.0, False
        scales = _survey_scales(*grey.shape)
        for scale in scales:
            self._look(self._whole, scale)
        self.printed = max(view.printed for view in self._views)
        """The share of the picture that is printed words, as far as the first views show."""
        if scales[-1] < _NOTICED and not any(len(view.areas.sizes) for view in self._views):
            for box in _specks(self.picture, grey):
                self._look(box, 1.0)

    def turned(self, quarters: int) -> "Survey":
        if quarters not in self._turned:
            self._turned[quarters] = Survey(self._given, self.quarters + quarters)
        return self._turned[quarters]

    @property
    def areas(self) -> Areas:
        """The patches of writing in all views so far."""
        boxes = np.vstack([view.areas.boxes for view in self._views])
        return Areas(boxes, np.concatenate([view.areas.sizes for view in self._views]))

    @property
    def may_hold_tables(self) -> bool:
        """False for a small picture in which the network sees no upright rule."""
        return self._pixels > _SMALL_PICTURE or any(view.has_walls for view in self._views)

    def _look_closer(self) -> bool:
        """View again the writing that no view shows at a good size. False if there is none."""
        boxes, sizes = self.areas
        wanted = (sizes >= SMALLEST_DIGIT) & ~self._served(boxes, sizes)
        boxes, sizes = boxes[wanted], sizes[wanted]
        while len(sizes):
            # The size that most of the writing has, and all that a view for it serves.
            order = np.argsort(sizes)
            weights = np.cumsum(((boxes[:, 2] - boxes[:, 0]) / sizes)[order])
            usual = sizes[order][np.searchsorted(weights, weights[-1] / 2)]
            scale = (BEST_SIZE if weights[-1] < 40 else 0.88 * BEST_SIZE) / usual
            alike = _is_good(sizes * scale)
            regions = _regions(boxes[alike], usual * _CONTEXT, self._whole)
            if not self._all_seen and self._is_dense(scale):
                regions, self._all_seen = [self._whole], True
            for box in regions:
                self._look(box, scale)
            boxes, sizes = boxes[~alike], sizes[~alike]
        return bool(wanted.any())

    def _is_dense(self, scale: float) -> bool:
        """Whether so many digits suit this scale that all of the picture is worth a view.

        From afar, parts of a dense sheet look like print or like a pattern, and are passed over.
        """
        if self.grey.size * scale**2 > (_MOST_PIXELS - self._pixels) / 2:
            return False
        found = [each for view in self._views for each in view.segments if each.is_taken]
        suited = _is_good(np.array([each.size for each in found]) * scale)
        return bool(np.count_nonzero(suited & (legibility(found) > 0.9)) > _DENSE)

    def segments(self) -> list[Segment]:
        """Each mark once, from the view that shows it best."""
        for _ in range(_ROUNDS):
            if not self._look_closer():
                break
        candidates, merits = [], []
        for view in self._views:
            found = [each for each in view.segments if _may_be_writing(each)]
            if not found:
                continue
            boxes, sizes = (
                np.array([each.box for each in found]),
                np.array([each.size for each in found]),
            )
            seen = sizes * view.scale
            # What a better view should have seen counts only as a doubt, if that view did not.
            superseded = ~_is_good(seen, slack=1.2) & self._served(boxes, sizes)
            keep = _is_good(seen, slack=1.6) & self._inside(view, boxes, sizes)
            for row in np.flatnonzero(keep):
                mark = found[row]
                if self._is_line_or_shadow(mark):
                    mark = doubted(replace(mark, evidence=mark.evidence._replace(is_rule=True)))
                candidates.append(doubted(mark) if superseded[row] else mark)
                merits.append((id(view), abs(math.log(seen[row] / BEST_SIZE))))
        return without_ghosts(suppress_duplicates(candidates, merits))

    def cut_strokes(self) -> list[Segment]:
        """Doubts about a small picture that seems blank: a 1 that runs off its edge is like a wall.

        With paper added all round, it stands free.
        """
        if self._pixels > _SMALL_PICTURE or not self.may_hold_tables:
            return []
        pixels, _ = self.picture.pixels(self._whole, scale := self._views[0].scale)
        (height, width), margin = pixels.shape, 8
        padded = np.pad(pixels, margin, constant_values=np.median(pixels))
        box = np.array([-margin, -margin, width + margin, height + margin]) / scale
        return [
            doubted(each)
            for each in without_ghosts(View(padded, tuple(box.tolist())).segments)
            if abs(each.centre[0] * scale / width - 0.5) < 0.25 and each.kind == Kind.DIGIT
        ]

    def _look(self, box: Box, scale: float) -> None:
        cost = (box[2] - box[0]) * (box[3] - box[1]) * scale**2
        if self._pixels + cost > _MOST_PIXELS:
            raise InputError("the picture is past the limit of about 30,000 digits; crop it")
        self._pixels += cost
        self._views += (View(*self.picture.pixels(tile, scale)) for tile in _tiles(box, scale))

    def _served(self, boxes: Array, sizes: Array) -> Array:
        """Whether some view shows each box's corners, with digits of these sizes, well."""
        corners = boxes[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 4, 2).clip(0, self._whole[2:])
        shown = np.zeros((len(boxes), 4), bool)
        for view in self._views:
            good = np.flatnonzero(_is_good(sizes * view.scale))
            slack = 0.3 * sizes[good, None, None]
            within = (corners[good] >= view.box[:2] - slack) & (
                corners[good] <= view.box[2:] + slack
            )
            shown[good] |= within.all(axis=2)
        return np.asarray(shown.all(axis=1))

    def _is_line_or_shadow(self, mark: Segment) -> bool:
        """Whether it may be the end of a leader line that the edge has cut, or a shadow.

        In a tight crop, a dash at the edge is a minus.
        """
        is_cut = np.abs(np.subtract(mark.box, self._whole)) < 0.03 * mark.size
        if mark.kind == Kind.MINUS:
            return bool(is_cut[0]) and self.picture.height > 4 * mark.size
        is_soft = mark.size > 150 and mark.evidence.contrast < 0.33
        return is_soft and (not mark.is_taken or (mark.evidence.area > 0.2 and bool(is_cut.any())))

    def _inside(self, view: View, boxes: Array, sizes: Array) -> Array:
        """Which marks stand clear of those edges of the view that are not the picture's."""
        is_cut = np.abs(np.subtract(view.box, self._whole)) > 1
        room = (boxes - view.box) * (1, 1, -1, -1)
        return ~np.asarray((is_cut & (room < 0.12 * sizes[:, None])).any(axis=1))


def _may_be_writing(mark: Segment) -> bool:
    """Enlarged, the paper's grain can look like digits that are both tiny and pale."""
    is_grain = mark.size < SMALLEST_DIGIT or mark.size * mark.evidence.contrast < _GRAIN
    return mark.presence > _FAINTEST and not is_grain


def _is_good(sizes: Array, slack: float = 1.0) -> Array:
    return (sizes >= GOOD_SIZES[0] / slack) & (sizes <= GOOD_SIZES[1] * slack)


def _survey_scales(height: int, width: int) -> list[float]:
    side = min(height, 1.5 * width)
    first = 1.0 if 0.75 * _FIRST_SIDE <= side <= 64 else min(_FIRST_SIDE / side, 5.0)
    if 1.5 * height < width and height <= 2 * _STRIP_SIDE:
        first = min(first, _STRIP_SIDE / height)
    first = min(
        first, math.sqrt(4 * _SURVEY_PIXELS / (height * width)), _LONGEST / max(height, width)
    )
    last = min(
        _NOTICED, _LONGEST / max(height, width), math.sqrt(_SURVEY_PIXELS / (height * width))
    )
    if last < 1.15 * first:
        return [first]
    steps = math.ceil(math.log(last / first, _SURVEY_STEP))
    scales: list[float] = np.geomspace(first, last, steps + 1).tolist()
    return scales


def _specks(picture: Pyramid, grey: Array) -> list[Box]:
    """On a large picture that seems blank, the few places where anything stands out."""
    cell = 32
    kernel = np.ones((cell, cell), np.uint8)
    contrast = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, kernel)[
        cell // 2 :: cell, cell // 2 :: cell
    ]
    rows, columns = np.nonzero(contrast > 2 * np.median(contrast if contrast.size else 0) + 30)
    if not 0 < len(rows) <= 400:
        return []
    boxes = np.column_stack([columns, rows, columns + 1, rows + 1]) * float(cell)
    return _regions(boxes, cell, (0, 0, picture.width, picture.height))


def _regions(boxes: Array, margin: float, whole: Box) -> list[Box]:
    """A few boxes that hold all these with their margins. Boxes that overlap are merged."""
    padded = (boxes + np.repeat([-margin, margin], 2)).clip(0, whole[2:] * 2)
    while len(padded) > 1:
        cells = np.floor(padded / margin).astype(int)
        covered = np.zeros(cells[:, :1:-1].max(axis=0) + 1, np.uint8)
        for left, top, right, bottom in cells.tolist():
            covered[top : bottom + 1, left : right + 1] = 1
        count, labels = cv2.connectedComponents(covered, connectivity=4)
        if count - 1 == len(padded):
            break
        groups = labels[cells[:, 1], cells[:, 0]]
        padded = np.array([_union(padded[groups == group]) for group in range(1, count)])
    # Each view has a cost of its own, so one of everything may be the cheaper.
    all_of_it = _union(padded)
    areas = np.prod(padded[:, 2:] - padded[:, :2], axis=1) + 3 * margin**2
    regions = padded if areas.sum() < np.prod(all_of_it[2:] - all_of_it[:2]) else all_of_it[None]
    return [(left, top, right, bottom) for left, top, right, bottom in regions.tolist()]


def _union(boxes: Array) -> Array:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _tiles(box: Box, scale: float) -> Iterator[Box]:
    """Tiles overlap by more than a digit's size, so each mark is whole in one of them."""
    overlap = 2.5 * BEST_SIZE / scale

    def spans(low: float, high: float) -> list[tuple[float, float]]:
        count = max(math.ceil((high - low - overlap) / (_TILE / scale - overlap)), 1)
        step = (high - low - overlap) / count
        return [(low + n * step, min(low + (n + 1) * step + overlap, high)) for n in range(count)]

    for top, bottom in spans(box[1], box[3]):
        for left, right in spans(box[0], box[2]):
            yield left, top, right, bottom
