"""One pass of the network over part of a picture, at one scale."""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.arrays import Array
from digitpad.finder import maps
from digitpad.finder.grouping import group
from digitpad.finder.presence import FAINTEST_INK, with_presence
from digitpad.finder.segment import Segment
from digitpad.ink.strokes import Box

_WRITTEN, _CLEARLY_WRITTEN = -1.1, 0.0  # logits: 25% and 50%
_SHORTEST_WALL = 5  # cells of the fine map
_SMALL_VIEW = 64 * 64  # pixels, in which even a faint candidate is cheap to look for
_PALE_VIEW = 60  # grey levels


class Pyramid:
    """A picture and its halves, so that a small view of a large picture is cheap."""

    def __init__(self, grey: Array) -> None:
        self.height, self.width = grey.shape
        self._levels = [grey]

    def pixels(self, box: Box, scale: float) -> tuple[Array, Box]:
        """About that box at about that scale, with even sides, and the box that it is exactly."""
        depth = max(int(-math.log2(scale) - 0.3), 0)
        while len(self._levels) <= depth and min(self._levels[-1].shape) > 3:
            self._levels.append(
                cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )
        source = self._levels[min(depth, len(self._levels) - 1)]
        step_x, step_y = self.width / source.shape[1], self.height / source.shape[0]
        left, top = int(box[0] / step_x), int(box[1] / step_y)
        crop = source[top : math.ceil(box[3] / step_y), left : math.ceil(box[2] / step_x)]
        exact = (
            left * step_x,
            top * step_y,
            (left + crop.shape[1]) * step_x,
            (top + crop.shape[0]) * step_y,
        )
        size = [max(round((exact[n + 2] - exact[n]) * scale / 2) * 2, 2) for n in (0, 1)]
        method = cv2.INTER_AREA if size[0] < crop.shape[1] else cv2.INTER_CUBIC
        view = cv2.resize(crop, size, interpolation=method)
        return (self._restored(view, box) if scale < 0.25 else view), exact

    def _restored(self, view: Array, box: Box) -> Array:
        """Reducing a hairline leaves a pale trace. Give it back some of its contrast."""
        low, high, *_ = cv2.minMaxLoc(view)
        if not 0 < high - low < _PALE_VIEW:
            return view
        left, top, right, bottom = (math.ceil(edge) for edge in box)
        darkest, lightest, *_ = cv2.minMaxLoc(self._levels[0][top:bottom, left:right])
        if lightest - darkest < 2 * _PALE_VIEW:
            return view
        gain, paper = min((lightest - darkest) / 2 / (high - low), 16), float(np.median(view))
        return cv2.addWeighted(view, gain, view, 0, paper * (1 - gain))


class Areas(NamedTuple):
    """Patches of writing, however small its digits, as arrays with a row a patch."""

    boxes: Array
    sizes: Array
    """The digits' height. Like the boxes, it is in the picture's pixels."""


class View:
    def __init__(self, pixels: Array, box: Box) -> None:
        """The pixels show that box of the picture, as `Pyramid.pixels` gives the two."""
        left, top, right, bottom = self.box = box
        self._steps = np.array([(right - left) / pixels.shape[1], (bottom - top) / pixels.shape[0]])
        self.scale = scale = 1 / float(self._steps.mean())
        # The fine map is large, and is let go at once.
        fine, coarse, contrast = maps.predict_maps(pixels)
        self.areas = self._areas(coarse, contrast)
        self.printed = float(np.mean(coarse[maps.PRINT] > 0))
        """The share of the view that is printed words."""
        self.has_walls = np.count_nonzero(fine[maps.RULE] > 0, axis=0).max() >= _SHORTEST_WALL
        is_worth_it = pixels.size <= _SMALL_VIEW or (self.areas.sizes * scale > 12).any()
        self._found = group(fine, coarse, contrast) if is_worth_it else []

    @cached_property
    def segments(self) -> list[Segment]:
        return [each.placed(*self.box[:2], 1 / self.scale) for each in with_presence(self._found)]

    def _areas(self, coarse: Array, contrast: Array) -> Areas:
        inked = cv2.dilate(contrast, np.ones((6, 6), np.uint8))[::2, ::2] > FAINTEST_INK
        written = ((coarse[maps.WRITING] > _WRITTEN) & inked).view(np.uint8)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(written, connectivity=4)
        cells = stats[1:, cv2.CC_STAT_AREA]
        logs = np.bincount(labels.ravel(), coarse[maps.SIZE].ravel(), count)[1:] / cells
        sizes = maps.BEST_SIZE * 2**logs
        corners = np.stack([stats[1:, :2], stats[1:, :2] + stats[1:, 2:4]], axis=1)
        boxes = (corners * 4 * self._steps + self.box[:2]).reshape(-1, 4)
        # A patch far smaller than the digits that it claims is a slip of the network's.
        plausible = cells * 16 > 0.08 * sizes**2
        # Hysteresis: a desk's grain is faintly like writing all over, but nowhere clearly.
        plausible &= (
            np.bincount(labels[coarse[maps.WRITING] > _CLEARLY_WRITTEN], None, count)[1:] > 0
        )
        return Areas(boxes[plausible], sizes[plausible] / self.scale)
