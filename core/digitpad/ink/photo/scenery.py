"""In a photo of blank paper, the strongest scenery is all that is left. It is not writing."""

import numpy as np

from digitpad.arrays import Array
from digitpad.ink.blobs import Blobs, grown
from digitpad.ink.photo.paper import is_flat

_SMALLEST_PHOTO = 160
_DEEPEST_SHADOW_CREST = 0.25
_SLIVER = 0.05
_MANY_AT_THE_BORDER = 3


def is_scenery(mask: Array, grey: Array, depth: Array) -> bool:
    if not mask.any() or min(grey.shape) < _SMALLEST_PHOTO or is_flat(grey):
        return False
    return _is_table(mask) or _is_shadow(mask, grey, depth)


def _is_table(mask: Array) -> bool:
    """A sliver, or many streaks, that reach in from the border round an empty middle."""
    height, width = mask.shape
    if mask[height // 3 : -height // 3, width // 3 : -width // 3].any():
        return False
    blobs = Blobs.of(mask)
    touching = blobs.on_border()
    margin = round(_SLIVER * min(height, width))
    if not mask[margin:-margin, margin:-margin].any():
        return bool(touching.any() and blobs.areas.sum() < 0.02 * mask.size)
    # One of them that runs right round is a tightly cropped 0, if it is nearly all of the ink.
    streaks = touching.sum() >= _MANY_AT_THE_BORDER and blobs.areas.max() < 0.8 * blobs.areas.sum()
    return bool(streaks and blobs.areas[touching].sum() > 0.3 * blobs.areas.sum())


def _is_shadow(mask: Array, grey: Array, depth: Array) -> bool:
    """Paper is bright right beside a stroke; beside a shadow's crest it goes on brightening."""
    if np.median(depth[mask]) > _DEEPEST_SHADOW_CREST:
        return False
    step = round(grey.size**0.5 / 150)
    beside = grown(mask, step + 1) & ~grown(mask, step)
    beyond = grown(mask, 7 * step + 1) & ~grown(mask, 7 * step)
    if not beyond.any():
        return False
    inside, near, far = (float(np.median(grey[zone])) for zone in (mask, beside, beyond))
    return far - near > 1.3 * (near - inside)
