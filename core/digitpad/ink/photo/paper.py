"""How the paper would look without the writing, and so how deep the ink is at each pixel."""

import numpy as np
from PIL import Image
from scipy import ndimage

from digitpad.arrays import Array
from digitpad.ink.blobs import Blobs, border_contact, bounds, grown, pen_width, rim
from digitpad.ink.extremes import closed, contrasts, highest, lowest, opened

FAINTEST = 9
"""Grey levels. A mark with less contrast is not writing."""

_THUMBNAIL = 128
_WIDEST_STROKE = 1 / 11
_DARKEST_PAPER = 40
_DEEPEST_SHADOW = 0.62
_MOST_PATCHES = 60


def shrunk(grey: Array, side: int) -> Array:
    """Averaged down to about `side` squared pixels."""
    step = round(grey.size**0.5 / side)
    return np.asarray(Image.fromarray(grey).reduce(step)) if step > 1 else grey


def grain(grey: Array) -> float:
    """The noise's standard deviation in grey levels, from the quieter half of the picture."""
    if is_flat(grey) and min(grey.shape) <= 64:
        return 0.0
    rows = grey[:: max(1, len(grey) // 64)].astype(np.int16)
    bends = np.abs(rows[:, :-6] - 2 * rows[:, 3:-3] + rows[:, 6:]).ravel()
    half = bends.size // 2
    return float(np.partition(bends, half)[:half].mean()) / 0.8 if half else 0.0


def is_flat(grey: Array) -> bool:
    """Whether much of the picture has one exact tone, as in a drawing and in no photo."""
    sample = grey[:: 1 + len(grey) // 128, :: 1 + grey.shape[1] // 128]
    return bool(np.bincount(sample.ravel()).max() > 0.25 * sample.size)


def paper_under_strokes(grey: Array) -> Array:
    """Fill in whatever is dark and narrow. Shadows and tables are wide, and stay as they are."""
    width = _stroke_limit(grey)
    # Padding makes a strip of table along the border wide, however little of it is in view.
    return closed(np.pad(grey, width, mode="edge"), width)[width:-width, width:-width]


def find_paper(grey: Array, noise: float) -> Array:
    """The paper's brightness at each pixel, under fat strokes and those on the border too."""
    paper = paper_under_strokes(grey)
    step = max(1, round(grey.size**0.5 / _THUMBNAIL))
    small_paper = paper[::step, ::step]
    darkest = lowest(grey, step)[::step, ::step]
    missed = _missed_ink(darkest, small_paper, noise, is_flat(grey))
    if not missed.any():
        return paper
    missed = grown(missed, 2)
    open_paper = _open_paper(small_paper)
    if not missed.all() and not is_flat(grey):
        nearest = ndimage.distance_transform_edt(
            missed, return_distances=False, return_indices=True
        )
        beside = highest(small_paper, 5)[tuple(nearest)]
        open_paper = np.where(beside > 0.9 * open_paper, open_paper, beside)
    return np.asarray(np.maximum(paper, enlarged(open_paper * missed, step, grey)))


def shade_tips(grey: Array, paper: Array) -> Array:
    """`paper`, darkened where the corner of a shadow or a table was filled in like a stroke."""
    step = max(1, round(grey.size**0.5 / _THUMBNAIL))
    floor, reached = shrunk(grey, _THUMBNAIL), lowest(shrunk(paper, _THUMBNAIL), 3)
    for _ in range(_stroke_limit(floor)):
        reached = np.maximum(lowest(reached, 3), np.minimum(floor, reached))
    return np.asarray(np.minimum(paper, enlarged(lowest(reached, 3), step, grey)))


def enlarged(small: Array, step: int, like: Array) -> Array:
    return small.repeat(step, axis=0).repeat(step, axis=1)[: like.shape[0], : like.shape[1]]


def depth_below(paper: Array, grey: Array) -> Array:
    """The share of the paper's light that is missing, 0 to 1, which a shadow does not change."""
    return np.asarray((paper.astype(np.float32) - grey) / np.maximum(paper, _DARKEST_PAPER))


def _stroke_limit(grey: Array) -> int:
    return max(5, int(grey.size**0.5 * _WIDEST_STROKE) | 1)


def _open_paper(paper: Array) -> Array:
    return closed(paper, max(paper.shape) * 3 // 2 | 1)


def _missed_ink(grey: Array, paper: Array, noise: float, clean: bool) -> Array:
    """The dark patches left in `paper` that are ink, as opposed to table or shadow."""
    open_paper = _open_paper(paper)
    missed = np.zeros(grey.shape, bool)
    left_over = depth_below(open_paper, paper)
    steps = contrasts(paper, 5)
    if steps.max() < max(FAINTEST, 4 * noise):
        return missed
    whole = depth_below(open_paper, grey)
    strokes = whole - left_over
    # Each level parts the ink from paler scenery that it lies on.
    for level in np.array([0.75, 0.45, 0.25] if clean else [0.75, 0.45]) * left_over.max():
        patches = Blobs.of(whole > level)
        wide_areas = patches.sums(left_over > level)
        for index in np.argsort(-wide_areas)[: min(np.count_nonzero(wide_areas), _MOST_PATCHES)]:
            patch = patches.labels == index + 1
            wide = patch & (left_over > level)
            depth, width = float(np.median(left_over[wide])), pen_width(wide)
            contrast = np.median((open_paper - paper)[wide])
            edge = wide & grown(~wide, 1)
            sharp = edge.any() and np.median(steps[edge]) > max(0.55 * contrast, 2 * FAINTEST)
            if not (sharp or clean or depth > _DEEPEST_SHADOW):
                continue
            # Rules that run up to a table's edge are no part of it.
            patch = wide | opened(patch, max(1, int(width / 2.5)))
            # Writing that lies on the patch stands out from it.
            on_it = lowest(np.pad(wide, 2), 5)[2:-2, 2:-2] & (strokes > 0.5 * depth)
            if _is_ink(patch, wide, depth, strokes * (~grown(patch, 2) | on_it), clean):
                skirt = grown(wide, 1 if sharp else int(width) + 3)
                missed |= skirt & (left_over > 0.05 * depth)
    return missed


def _is_ink(patch: Array, wide: Array, depth: float, strokes: Array, clean: bool) -> bool:
    """Judge a dark `patch`, whose `wide` part was taken for paper."""
    writing = strokes > max(0.12, 0.5 * strokes.max())
    marks = Blobs.of(writing)
    written = bool((marks.extents >= np.maximum(5, 3 * marks.pen_widths())).any())
    thicker = written and pen_width(patch) > 3 * pen_width(writing)
    left, top, right, bottom = bounds(patch)
    if not rim(wide).any():
        if thicker and writing[top:bottom, left:right].sum() > 0.9 * writing.sum():
            # A thick frame round the writing, or a coloured field under it.
            return bool(writing.sum() < 0.02 * patch.sum())
        # Or a blank sheet on a lighter table.
        return clean or depth > _DEEPEST_SHADOW or pen_width(wide) < 0.25 * wide.size**0.5
    fills_picture = right - left > 0.9 * patch.shape[1] and bottom - top > 0.9 * len(patch)
    if border_contact(patch) > 0.5:
        return clean and fills_picture and not written
    if pen_width(patch) < _stroke_limit(patch):
        return True
    if thicker and border_contact(patch) > 0.25:
        return False
    return clean or fills_picture or depth > _DEEPEST_SHADOW
