"""The writing in a photo, a scan or a screenshot."""

import math

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from digitpad.arrays import INK_EDGE, Array, Ink
from digitpad.ink.blobs import Blobs, bounds, grown, pen_width
from digitpad.ink.extremes import contrasts, highest, opened
from digitpad.ink.photo.paper import FAINTEST, depth_below, find_paper, grain, is_flat, shade_tips
from digitpad.ink.photo.ruling import remove_ruling
from digitpad.ink.photo.scenery import is_scenery
from digitpad.ink.photo.shades import shades
from digitpad.ink.photo.strays import dust, edge_marks
from digitpad.ink.photo.table import find_sheet

_FIRST_LOOK_PIXELS = 1_000_000
_CLOSE_LOOK_PIXELS = 4_000_000
_LONGEST_SIDE = 6000
_ENOUGH_HEIGHT = 48
_PALE = 0.2
_FAINT_STROKE = 0.55
"""A stroke with this share of the pen's usual depth still keeps its full width."""


def picture_ink(image: Image.Image) -> Ink:
    """Look at a large picture reduced, and again more closely if its writing is small."""
    if (paper := _cropped_away_paper(image)) is not None:
        margin = image.height // 4
        padded = ImageOps.expand(image.convert("L"), margin, paper)
        ink = picture_ink(padded)
        return ink[margin:-margin, margin:-margin] if ink.shape[::-1] == padded.size else ink
    step = _step(image.width, image.height, _FIRST_LOOK_PIXELS)
    ink = _first_with_writing(image.reduce(step))
    if step == 1 or not ink.any():
        return ink
    blobs = Blobs.of(ink >= INK_EDGE)
    height = int(blobs.heights[blobs.areas.argmax()])
    box = np.array(bounds(ink > 0)) + 2 * (height + 4) * np.array([-1, -1, 1, 1])
    left, top, right, bottom = np.clip(box * step, 0, image.size * 2).tolist()
    closer = _step(right - left, bottom - top, _CLOSE_LOOK_PIXELS)
    if height >= _ENOUGH_HEIGHT or closer >= step:
        return ink
    close_ink = _first_with_writing(image.reduce(closer, (left, top, right, bottom)))
    return close_ink if close_ink.any() else ink


def _cropped_away_paper(image: Image.Image) -> int | None:
    """The paper's tone, if this is a 1 cropped so tightly that only the corners show paper."""
    if not 4 * image.width <= image.height <= _LONGEST_SIDE:
        return None
    grey = np.asarray(image.convert("L"), int)
    stroke, corners = np.median(grey), grey[[0, 0, -1, -1], [0, -1, 0, -1]]
    paper = int(corners[np.abs(corners - stroke).argmax()])
    if np.abs(corners - stroke).min() > 3 * FAINTEST:
        return paper
    return 255 if grey.max() < INK_EDGE and np.ptp(grey) < INK_EDGE / 2 else None


def _step(width: int, height: int, most: int) -> int:
    return math.ceil(max(math.sqrt(width * height / most), max(width, height) / _LONGEST_SIDE))


def _first_with_writing(image: Image.Image) -> Ink:
    for grey in shades(image):
        ink = _writing(grey)
        if ink.any():
            break
    return ink


def _writing(grey: Array) -> Ink:
    """The ink of a picture with dark writing."""
    noise = grain(grey)
    if noise > 1.5 and min(grey.shape) > 64:
        blur = 0.7 if noise < 4 else 1.0 if noise < 9 else 1.3
        grey = np.rint(ndimage.gaussian_filter(grey, blur, output=np.float32, truncate=2.5))
        grey = grey.astype(np.uint8)
    paper = find_paper(grey, noise)
    sheet = find_sheet(paper, depth_below(paper, grey))
    shaded = shade_tips(grey, paper)
    depth = _above_grain(grey, paper, shaded, sheet.inside, noise)
    if depth.any():
        remove_ruling(depth, sheet.even)
        depth[edge_marks(depth, sheet.inside)] = 0
    ink = np.zeros(grey.shape, np.uint8)
    if depth.any():
        ink = _levelled(depth, tips=depth_below(paper, shaded))
        ink[~grown((ink >= INK_EDGE) & ~dust(ink >= INK_EDGE, depth), 2)] = 0
    return np.zeros_like(ink) if is_scenery(ink >= INK_EDGE, grey, depth) else ink


def _above_grain(grey: Array, paper: Array, shaded: Array, sheet: Array, noise: float) -> Array:
    """The depth of the marks that stand out from the paper's grain; 0 elsewhere."""
    levels = paper.astype(np.float32) - grey
    low, usual = np.quantile(levels[::3, ::3][sheet[::3, ::3]], [0.05, 0.35])
    # Where ink covers most of the picture, those are the ink's levels and not the grain's.
    usual = min(usual, 8 * noise + 6)
    spread = float(np.clip((usual - low) / 1.26, 0, 2 * noise + 2))
    # The paper was traced along the top of its grain.
    offset = usual + 0.39 * spread
    levels -= offset
    # Ringing and blur beside a deep stroke would otherwise join it to its neighbours.
    faint = (levels > max(3 * spread, FAINTEST / 2)) & sheet
    faint &= levels > 0.12 * highest(levels, 9)
    blobs = Blobs.of(faint)
    stands_out = levels - (paper - shaded) > max(6 * spread, FAINTEST)
    clear = blobs.sums(stands_out) >= 2
    depth = depth_below(paper, paper - levels)
    if not is_flat(grey):
        # The sheet's own shadow, or a camera's sharpening, leaves a dark fringe along an edge.
        steps = contrasts(paper, int(grey.size**0.5 / 50) | 3)
        clear &= blobs.sums(steps > np.maximum(0.8 * levels, 0.15 * paper)) < 0.75 * blobs.areas
        # The middle of a narrow shadow.
        clear &= (blobs.peaks(depth) > _PALE) | (blobs.pen_widths() < 0.03 * grey.size**0.5 + 3)
    return np.asarray(depth * blobs.mask(clear), np.float32)


def _levelled(depth: Array, tips: Array) -> Ink:
    """Scale each stroke so that its edge lies at half its own depth, where it fades too."""
    ridges = depth[(depth > 0) & (depth >= 0.9 * highest(depth, 3))]
    weights = np.cumsum(np.sort(ridges) ** 3)
    usual = np.sort(ridges)[np.searchsorted(weights, weights[-1] / 2)]
    reach = int(pen_width(depth > usual / 2)) + 1
    # What is paler than the pen, and wide or part of a shadow, is no stroke.
    wash = opened(highest(depth, 3), 4 * reach + 3)
    wash = np.maximum(wash * (wash < 0.6 * usual), tips * (tips < 0.75 * usual))
    depth = depth * (depth > 1.15 * wash)
    level = np.clip(highest(depth, 2 * reach + 1), _FAINT_STROKE * usual, usual)
    ink: Ink = np.rint(np.minimum(depth / level, 1) * 255).astype(np.uint8)
    return ink
