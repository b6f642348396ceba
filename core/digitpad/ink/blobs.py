"""Connected patches of a mask, and the measures that the later steps judge them by."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from digitpad.arrays import Array
from digitpad.ink.extremes import highest

_WITH_DIAGONALS = np.ones((3, 3), bool)


@dataclass(frozen=True)
class Blobs:
    """Blob i is where `labels == i + 1`."""

    labels: Array
    boxes: Array
    """Shape (n, 4): left, top, right, bottom, the last two exclusive."""
    areas: Array

    @classmethod
    def of(cls, mask: Array) -> Self:
        labels, count = ndimage.label(mask, _WITH_DIAGONALS)
        boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels, count)]
        areas = np.bincount(labels[mask], minlength=count + 1)[1:]
        return cls(labels, np.array(boxes, int).reshape(-1, 4), areas)

    def __len__(self) -> int:
        return len(self.areas)

    @property
    def widths(self) -> Array:
        return np.asarray(self.boxes[:, 2] - self.boxes[:, 0])

    @property
    def heights(self) -> Array:
        return np.asarray(self.boxes[:, 3] - self.boxes[:, 1])

    @property
    def extents(self) -> Array:
        return np.asarray(np.maximum(self.widths, self.heights))

    def window(self, index: int, margin: int = 0) -> tuple[slice, slice]:
        left, top, right, bottom = self.boxes[index]
        return np.s_[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin]

    def mask(self, chosen: Array) -> Array:
        """The pixels of the blobs for which `chosen` is True."""
        return np.asarray(np.concatenate([[False], chosen])[self.labels])

    def sums(self, values: Array) -> Array:
        inside = self.labels > 0
        return np.bincount(self.labels[inside], values[inside], len(self) + 1)[1:]

    def peaks(self, values: Array) -> Array:
        inside = self.labels > 0
        peaks = np.zeros(len(self) + 1, values.dtype)
        np.maximum.at(peaks, self.labels[inside], values[inside])
        return peaks[1:]

    def on_border(self) -> Array:
        """Which blobs touch the picture's border."""
        return np.isin(np.arange(1, len(self) + 1), rim(self.labels))

    def pen_widths(self) -> Array:
        return np.asarray(2 * self.areas / np.maximum(self.sums(_outline(self.labels > 0)), 1))


def pen_width(mask: Array) -> float:
    """A line's area is its width times half its outline."""
    return 2 * np.count_nonzero(mask) / max(float(_outline(mask).sum(dtype=np.int64)), 1) or 1.0


def bounds(mask: Array) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of a mask that is not empty."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def gaps(boxes: Array, box: Array) -> Array:
    """Shape (2, n): the gaps across and down from each of `boxes` to `box`; 0 for an overlap."""
    return np.asarray(np.maximum(np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]), 0).T)


def grown(mask: Array, pixels: int) -> Array:
    return highest(mask, 2 * pixels + 1)


def rim(pixels: Array) -> Array:
    """The outermost pixels."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def border_contact(mask: Array) -> float:
    """A patch's outline along the picture's border, over its outline inside the picture.

    A table or a shadow reaches in from outside and scores about 1 or more; a stroke scores little.
    """
    inside = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1])
    return np.count_nonzero(rim(mask)) / max(int(inside), 1)


def _outline(mask: Array) -> Array:
    """How many of each inked pixel's four sides face paper."""
    sides = mask * np.int8(4)
    for first, second in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        joined = mask[first] & mask[second]
        sides[first] -= joined
        sides[second] -= joined
    return np.asarray(sides)
