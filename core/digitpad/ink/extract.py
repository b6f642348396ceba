"""Pixels become ink: the writing is kept, and the paper and all else is dropped."""

import numpy as np
from PIL import Image

from digitpad.arrays import INK_EDGE, SIDE, Array, Ink
from digitpad.ink.extremes import highest
from digitpad.ink.pixels import plain_array, plain_image

_SMALL = 64
_FAINTEST_SMALL = 48
_SOLID = 230
_PALEST_LINE = 140


def extract_ink(pixels: Image.Image | Array) -> Ink:
    """The writing in an image; all zeros if it is blank.

    The ink of a large picture is reduced, or cropped to the writing.
    """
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
    # SciPy is loaded only for pictures that need it.
    from digitpad.ink.photo.picture import picture_ink

    return picture_ink(image)


def _bitmap_ink(bits: Array) -> Ink:
    """Set bits are the ink, unless they plainly are the paper round it."""
    count = np.count_nonzero(bits)
    on_border = count - np.count_nonzero(bits[1:-1, 1:-1])
    return ~bits if bits.size / 2 < count < bits.size and on_border > 2 * SIDE + 8 else bits


def _sample_ink(grey: Array) -> Ink | None:
    """The short way for a data set's sample: small, on perfectly even paper, with no frame."""
    if max(grey.shape) > _SMALL:
        return None
    paper = int(grey[0, 0])
    low, high = int(grey.min()), int(grey.max())
    if paper not in (low, high) or high - low < _FAINTEST_SMALL:
        return None
    depth = grey - np.uint8(low) if paper == low else np.uint8(high) - grey
    if np.count_nonzero(depth) > 0.6 * depth.size:
        return None
    ink: Ink = depth if high - low > 250 else (depth * (255.4 / (high - low))).astype(np.uint8)
    inked = (ink >= INK_EDGE).view(np.uint8)
    if np.count_nonzero(ink > _SOLID) < 0.3 * np.count_nonzero(inked):
        ink = _evened(ink)
    rows, columns = inked.sum(1, np.uint8).tolist(), inked.sum(0, np.uint8).tolist()
    ruled = max(rows) > 0.8 * len(columns) or max(columns) > 0.8 * len(rows)
    return None if ruled or _has_edge_mark(rows) or _has_edge_mark(columns) else ink


def _evened(ink: Ink) -> Ink:
    """A line thinner than a pixel is paler where it straddles two, and would break there."""
    evened: Ink = (ink * (255 / np.maximum(highest(ink, 3), _PALEST_LINE))).astype(np.uint8)
    return evened


def _has_edge_mark(counts: list[int]) -> bool:
    """Whether ink at the border is parted from the rest by an empty row or column."""
    return bool(counts[0] or counts[-1]) and 0 in np.trim_zeros(counts)
