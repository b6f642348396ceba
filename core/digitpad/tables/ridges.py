"""Ridge detection: the centre lines of thin dark strokes that run from left to right.

Strokes that run from top to bottom are found in the transposed picture.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.arrays import Array

MAX_THICKNESS = 15
MIN_CONTRAST = 0.015
NOISE_FACTOR = 3.0


def to_density(grey: Array) -> Array:
    """Optical density: a shadow adds a constant to it, so contrast is the same in the shade."""
    return cv2.LUT(grey, -np.log(np.arange(256, dtype=np.float32) + 16))


def join_dashes(density: Array, boxes: Array, gap: int) -> Array:
    """Dashed and dotted rules made solid, by a closing each way.

    It would join writing into lines too, so what lies in `boxes` is replaced by paper first.
    """
    paper = cv2.erode(density, np.ones((MAX_THICKNESS, MAX_THICKNESS), np.uint8))
    bare = density.copy()
    for left, top, right, bottom in (boxes + np.array([-1, -1, 2, 2])).clip(0).astype(int):
        bare[top:bottom, left:right] = paper[top:bottom, left:right]
    line = np.ones((1, gap), np.uint8)
    return np.maximum(*(cv2.morphologyEx(bare, cv2.MORPH_CLOSE, each) for each in (line, line.T)))


def find_ridges(density: Array) -> Array:
    """Each ridge's contrast on its centre line, and 0 elsewhere.

    A top-hat across the ridge answers to a line but not to the edge of a shadow or a page.
    Non-maximum suppression then thins it.
    """
    contrast = cv2.morphologyEx(density, cv2.MORPH_TOPHAT, np.ones((MAX_THICKNESS, 1), np.uint8))
    smooth = cv2.GaussianBlur(contrast, (1, 9), 0, sigmaY=1.3)
    peaks = smooth > _threshold(contrast)
    peaks[1:-1] &= (smooth[1:-1] > smooth[:-2]) & (smooth[1:-1] >= smooth[2:])
    peaks[[0, -1]] = False
    contrast *= peaks
    return contrast


def _threshold(contrast: Array) -> Array:
    """A multiple of the local median, which is high on grain, cloth and moiré."""
    noise = cv2.medianBlur(cv2.medianBlur(contrast[::7, ::7].copy(), 5), 5)
    floor = np.maximum(NOISE_FACTOR * noise, MIN_CONTRAST)
    height, width = contrast.shape
    return np.repeat(np.repeat(floor, 7, axis=1), 7, axis=0)[:height, :width]


@dataclass(frozen=True)
class Pixels:
    """The pixels of ridges, with the connected component that each belongs to."""

    x: Array
    y: Array
    label: Array

    @classmethod
    def of(cls, ridges: Array) -> "Pixels":
        mask = ridges > 0
        _, labels = cv2.connectedComponents(mask.view(np.uint8))
        indices = np.flatnonzero(mask)
        y, x = np.divmod(indices, mask.shape[1])
        return cls(x, y, labels.ravel()[indices] - 1)
