"""Pictures that are ink already, such as MNIST's: there is no paper to take away."""

import cv2
import numpy as np
from PIL import Image

from digitpad.arrays import INK_EDGE, SIDE, Array, Ink
from digitpad.ink.pixels import plain_array, plain_image

_SMALL = 64
_LARGEST_CLEAN = 4_000_000
_WIDEST_DIGIT = 1.15  # times its height
_FAINTEST = 48
_SOLID = 230
_PALEST_LINE = 140
_SPECK = 0.06  # of the largest piece's area


def sample_or_image(pixels: Image.Image | Array) -> Ink | Image.Image:
    """The ink of a bitmap or a small, clean sample. Anything else as an image in mode L or RGB."""
    if isinstance(pixels, Image.Image) and pixels.mode == "1" and pixels.size == (SIDE, SIDE):
        pixels = np.asarray(pixels)
    if not isinstance(pixels, Image.Image):
        array = plain_array(pixels)
        if array.shape == (SIDE, SIDE) and np.asarray(pixels).dtype == bool:
            return _bitmap_ink(array)
        if array.ndim == 2 and (ink := _sample_ink(array)) is not None:
            return ink
        pixels = Image.fromarray(array)
    image = plain_image(pixels)
    if max(image.size) <= _SMALL:
        array = np.asarray(image)
        grey = array if array.ndim == 2 else array[..., 0]
        if (array.T == grey.T).all() and (ink := _sample_ink(grey)) is not None:
            return ink
    return image


def _bitmap_ink(bits: Array) -> Ink:
    """Set bits are the ink, unless they plainly are the paper round it."""
    count = np.count_nonzero(bits)
    on_border = count - np.count_nonzero(bits[1:-1, 1:-1])
    return ~bits if bits.size / 2 < count < bits.size and on_border > 2 * SIDE + 8 else bits


def _sample_ink(grey: Array) -> Ink | None:
    """None unless it is small, on perfectly even paper, and has no frame."""
    is_small = max(grey.shape) <= _SMALL
    if not is_small or (ink := _on_even_paper(grey, int(grey[0, 0]), reach=3, most=0.6)) is None:
        return None
    inked = (ink >= INK_EDGE).view(np.uint8)
    rows, columns = inked.sum(1, np.uint8).tolist(), inked.sum(0, np.uint8).tolist()
    ruled = max(rows) > 0.8 * len(columns) or max(columns) > 0.8 * len(rows)
    return None if ruled or _has_edge_mark(rows) or _has_edge_mark(columns) else ink


def lone_ink(grey: Array) -> Ink | None:
    """The ink of a picture that holds one narrow piece of it on perfectly even paper, or None.

    That is a digit drawn on a screen, or cut out of a scan. A frame is left to the finder.
    """
    if grey.size > _LARGEST_CLEAN:
        return None
    low, high = map(int, cv2.minMaxLoc(grey)[:2])
    # Paper is the commoner tone, unless a bold digit is cropped so tightly that it fills all.
    tones = (high, low) if 2 * cv2.mean(grey)[0] > low + high else (low, high)
    is_tall, is_sliver = (grey.shape[1] < share * len(grey) for share in (0.8, 0.2))
    for paper in tones:
        ink = _on_even_paper(grey, paper, reach=7, most=1.0 if is_sliver else 0.92)
        if ink is None or not is_one_piece(ink):
            continue
        # Only a square digit or a bare line, cropped tightly, runs all round the border.
        border = np.concatenate([ink[0], ink[-1], ink[:, 0], ink[:, -1]]) >= INK_EDGE
        if border.mean() < 0.7 or (is_tall and ink.mean() < (255 if is_sliver else 180)):
            return ink if _may_be_digit(ink) else None
    return None


def sample_ink(grey: Array) -> Ink | None:
    """All the ink of a small picture on even paper, unless that is a box or a rule across it."""
    ink = clean_ink(grey) if max(grey.shape) <= 2 * _SMALL else None
    return ink if ink is not None and _may_be_digit(ink) else None


def despeckle(ink: Ink) -> Ink:
    """A small sample without the specks that would pull its frame aside. Dots, as of i, stay.

    One that fits the bitmap, such as MNIST's, was cut out with care and is left as it is.
    """
    if not SIDE < max(ink.shape) <= _SMALL or not ink.any():
        return ink
    _, pieces, boxes, centres = cv2.connectedComponentsWithStats((ink > 0).view(np.uint8))
    left, _, width, height, area = boxes[1 + boxes[1:, cv2.CC_STAT_AREA].argmax()]
    specks = boxes[:, cv2.CC_STAT_AREA] < _SPECK * area
    if specks.sum() <= 2:
        specks &= np.abs(centres[:, 0] - left - width / 2) > max(width, height) / 4
    return np.where(specks[pieces], 0, ink)


def clean_ink(grey: Array) -> Ink | None:
    """All the ink of a picture, or None unless its paper is perfectly even."""
    if grey.size > _LARGEST_CLEAN:
        return None
    return _on_even_paper(grey, int(grey[0, 0]), reach=7, most=0.92)


def is_box(ink: Ink) -> bool:
    """Whether cropped ink is thin, about square, and all on its sides: a box, or part of one."""
    height, width = ink.shape
    rim = 0.11 * max(height, width)
    inside = ink[round(rim) : height - round(rim), round(rim) : width - round(rim)]
    return 0.78 < width / height < 1.4 and int(inside.sum()) < 0.02 * int(ink.sum())


def _may_be_digit(ink: Ink) -> bool:
    """Not a speck, a box, a rule across the picture, or two such rules that meet."""
    left, top, width, height = cv2.boundingRect(ink)
    if max(width, height) < max(8, 0.01 * len(ink)):
        return False
    is_rule = height == len(ink) > 8 * width and ink.shape[1] > 0.5 * height
    hull = cv2.contourArea(cv2.convexHull(cv2.findNonZero(ink)))
    is_letter = hull < 0.7 * width * height and height < 0.85 * len(ink)
    return not is_rule and (is_letter or not is_box(ink[top : top + height, left : left + width]))


def is_one_piece(ink: Ink) -> bool:
    """Whether it is all joined, and no wider than one digit."""
    left, top, width, height = cv2.boundingRect(ink)
    inked = (ink[top : top + height, left : left + width] >= INK_EDGE).view(np.uint8)
    return width <= _WIDEST_DIGIT * height and (not width or cv2.connectedComponents(inked)[0] <= 2)


def _on_even_paper(grey: Array, paper: int, reach: int, most: float) -> Ink | None:
    """None if more than `most` of the picture differs from the tone `paper` at all."""
    low, high = int(grey.min()), int(grey.max())
    if paper not in (low, high) or high - low < _FAINTEST:
        return None
    depth = grey - np.uint8(low) if paper == low else np.uint8(high) - grey
    if np.count_nonzero(depth) > most * depth.size:
        return None
    ink: Ink = depth if high - low > 250 else (depth * (255.4 / (high - low))).astype(np.uint8)
    if np.count_nonzero(ink > _SOLID) < 0.3 * np.count_nonzero(ink >= INK_EDGE):
        # A fine or fading line would break where it is pale, so it is scaled by the ink nearby.
        nearby = cv2.dilate(ink, np.ones((reach, reach), np.uint8))
        ink = (ink * (255 / np.maximum(nearby, _PALEST_LINE))).astype(np.uint8)
    return ink


def _has_edge_mark(counts: list[int]) -> bool:
    """Whether ink at the border is parted from the rest by an empty row or column."""
    return bool(counts[0] or counts[-1]) and 0 in np.trim_zeros(counts)
