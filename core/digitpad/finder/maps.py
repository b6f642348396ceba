"""What goes into the finder's network and what comes out. The recipe trains it to this layout."""

from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from digitpad.arrays import Array
from digitpad.networks import Network
from digitpad_assets import FOLDER


class Kind(IntEnum):
    """What sort of mark some ink is. Which digit or symbol it is, the neighbours decide."""

    DIGIT = 0
    POINT = 1
    COMMA = 2
    MINUS = 3
    SLASH = 4
    COLON = 5
    OTHER = 6
    FRAGMENT = 7
    """What the picture's edge has left of a neighbour."""


# Channels of the fine map, which has one cell for 2x2 pixels.
INK = slice(0, 4)  # logits of the marks' ink in the cell's four pixels (pixel shuffle)
CENTRE = 4  # logit of a heat map that peaks at each mark's centre of mass
OFFSETS = slice(5, 9)  # x, y to the centre of the ink's first owner, and of its last
KIND = slice(9, 17)
RULE = 17
FINE_CHANNELS = 18

# Channels of the coarse map, which has one cell for 4x4 pixels.
WRITING = 0  # logit of lying in a mark's box, even where the mark is too small to read
PRINT = 1  # logit of lying in a printed word
SIZE = 2  # log2 of the digits' height over BEST_SIZE
DIGIT = slice(3, 13)  # logits of the ten digits: a second opinion on how sure a vote is
TURN = slice(13, 17)  # logits of the clockwise quarter turns that would stand a digit upright
COARSE_CHANNELS = 17

OFFSET_UNIT = 16.0
"""Pixels for an offset of 1."""
BEST_SIZE = 30.0
"""The digit height in pixels that the network reads best."""
STRIDE = 16
"""An input's sides are multiples of this."""


def centre_spread(size: Array) -> Array:
    """The standard deviation in pixels of a mark's peak, for digits `size` pixels high."""
    return np.clip(0.085 * size, 1.8, 4.5)


def level(grey: Array) -> Array:
    """Grey pixels, shape (h, w), to the network's input, float32 of shape (2, h, w) in -1 to 1.

    The first channel is the contrast with the surroundings, which takes out the lighting. The
    second is that over the strongest contrast nearby (local contrast normalisation).
    """
    pixels = grey.astype(np.float32)
    ground = cv2.blur(pixels, (45, 45), borderType=cv2.BORDER_REFLECT)
    contrast = (pixels - ground) / (np.maximum(pixels, ground) + 24)
    strongest = cv2.dilate(np.abs(contrast), np.ones((4, 4), np.uint8), anchor=(0, 0))[::4, ::4]
    nearby = cv2.blur(cv2.dilate(strongest, np.ones((11, 11), np.uint8)), (7, 7))
    return np.stack([contrast, contrast / (cv2.resize(nearby, grey.shape[::-1]) + 0.04)]).clip(
        -1, 1
    )


def open_finder(path: Path) -> Network:
    return Network(path, ["fine", "coarse"])


SHIPPED = open_finder(FOLDER / "finder.onnx")


def predict_maps(grey: Array, network: Network = SHIPPED) -> tuple[Array, Array, Array]:
    """The fine and the coarse map of grey pixels, each of shape (channels, rows, columns).

    The third is the strongest contrast in each cell of the fine map.
    """
    height, width = grey.shape
    padded = np.zeros((1, 3, height + -height % STRIDE, width + -width % STRIDE), np.float32)
    padded[0, :2, :height, :width] = levelled = level(grey)
    padded[0, 2, :height, :width] = 1
    fine, coarse = network(padded)
    contrast = cv2.dilate(np.abs(levelled[0]), np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2]
    rows, columns = contrast.shape
    return fine[0, :, :rows, :columns], coarse[0, :, : -(-rows // 2), : -(-columns // 2)], contrast


def softmax(logits: Array) -> Array:
    """Along the first axis."""
    odds = np.exp(logits - logits.max(axis=0))
    chances: Array = odds / odds.sum(axis=0)
    return chances
