"""Marks that are not the writing: dust, and what reaches in from the picture's edge."""

import numpy as np

from digitpad.arrays import Array
from digitpad.ink.blobs import Blobs, bounds, gaps, grown

_EDGE_ZONE = 0.25
_MARGIN = 0.1
_MUCH_LITTER = 20
_SMUDGE = 0.18
_MOST_ANCHORS = 2000


def edge_marks(depth: Array, sheet: Array) -> Array:
    """The pixels of marks at the edge, when the writing itself stands clear of it."""
    blobs = Blobs.of(depth > 0)
    height, width = depth.shape
    rows, columns = np.ogrid[:height, :width]
    inward = np.minimum(np.minimum(rows, rows[::-1]), np.minimum(columns, columns[:, ::-1]))
    nearest = np.minimum(blobs.boxes[:, :2], (width, height) - blobs.boxes[:, 2:]).min(axis=1)
    # How far each mark reaches in from the border, in the picture's shorter sides.
    reach, touches = blobs.peaks(inward) / min(height, width), nearest == 0
    outer = (touches & (reach < _EDGE_ZONE)) | (reach < _MARGIN)
    if not sheet.all():
        off_sheet = blobs.sums(grown(~sheet, 2)) > 0
        off_sheet &= blobs.sums(grown(~sheet, min(height, width) // 8)) > 0.6 * blobs.areas
        touches, outer = touches | off_sheet, outer | off_sheet
    masses, peaks, pens = blobs.sums(depth), blobs.peaks(depth), blobs.pen_widths()
    free = ~outer & (blobs.extents >= 6) & (blobs.extents > 2.5 * pens)
    if not free.any():
        # Blank paper shows the table's edge; a tight crop's writing runs across the middle.
        square_digit = (blobs.areas > 0.03 * depth.size) & (width < 0.8 * height)
        return blobs.mask(touches & (reach < 0.04) & ~square_digit if sheet.all() else outer)
    main = int(np.argmax(masses * peaks * free))
    size = blobs.extents[main]
    core = free & (blobs.extents > 0.4 * size) & (peaks > 0.4 * peaks[main])
    box = np.array(bounds(blobs.mask(core)))
    spare = (width, height) - (box[2:] - box[:2])
    if spare.min() <= 2 or (core.sum() > 1 and spare[1] < 0.15 * height):
        # A tight crop.
        return np.zeros(depth.shape, bool)
    gap = _gaps_to(blobs, blobs.boxes[core])
    joined = (gap < 0.12 * size) & (blobs.extents > 0.15 * size)
    joined &= (peaks > 0.5 * peaks[main]) & (pens > 0.5 * pens[main]) & (pens < 2 * pens[main])
    joined &= blobs.extents < np.where(reach > _MARGIN, 1.6, 1) * size
    digit_sized = (blobs.heights > 0.7 * blobs.heights[main]) & (blobs.extents < 1.4 * size)
    in_line = (blobs.boxes[:, 1] > box[1] - 0.3 * size) & (blobs.boxes[:, 3] < box[3] + 0.3 * size)
    uncut = ~touches | (blobs.widths > 0.45 * blobs.heights)
    neighbour = digit_sized & uncut & ((in_line & (gap < size)) | (~touches & (core.sum() > 1)))
    beside = _gaps_to(blobs, blobs.boxes[core | neighbour]) < 0.6 * size
    sign = ~touches & beside & (core.sum() > 1 or (in_line & (width > 1.2 * height)))
    shaped = (blobs.heights > 0.7 * blobs.widths) & (blobs.widths > 0.3 * blobs.heights)
    # The mark in the middle may be the stray one.
    outweighs = (peaks > 4 * peaks[main]) | (~touches & shaped & (masses > 3 * masses[main]))
    return blobs.mask(outer & ~(joined | neighbour | sign | outweighs))


def dust(mask: Array, depth: Array) -> Array:
    """The pixels of marks too small, faint or far off to be part of a digit, a sign or a point."""
    blobs = Blobs.of(mask)
    masses, peaks, pens = blobs.sums(depth), blobs.peaks(depth), blobs.pen_widths()
    # Round and solid, as a punched hole or a blot is, and small in the picture.
    spots = (blobs.extents < 3 * pens) & (blobs.extents < 0.12 * min(mask.shape))
    spots &= (blobs.extents < 1.5 * np.minimum(blobs.widths, blobs.heights)) | (blobs.extents < 7)
    spots &= (blobs.areas > 0.7 * blobs.widths * blobs.heights) | (blobs.extents < 7)
    main = int(np.argmax(masses * peaks * ~spots))
    size, pen, peak = blobs.extents[main], pens[main], peaks[main]
    is_speck = size < 0.03 * min(mask.shape) and size < max(7, 3.5 * pen)
    if spots[main] or is_speck or (size < 0.1 * min(mask.shape) and peak < _SMUDGE):
        return mask
    anchors = (blobs.extents > 0.3 * size) & (peaks > 0.45 * peak)
    anchors |= (blobs.extents > max(8 * pen, 12)) & (peaks > 0.6 * peak)
    anchors &= ~spots
    tall = float(np.median(blobs.extents[anchors]))
    dots = _could_be_points(blobs, anchors, tall)
    dots &= (blobs.areas > 0.5 * pen**2) & (peaks > 0.55 * peak) & (pens < 3 * pen)
    litter = ~anchors & (_gaps_to(blobs, blobs.boxes[anchors]) > 0.1 * tall) & ~dots
    if np.count_nonzero(litter) > _MUCH_LITTER:
        # Dotted paper, a dashed box or a speckled scan: only what outweighs its dots is writing.
        heavy = masses > 1.5 * np.quantile(masses[litter], 0.95)
        mask, dots = blobs.mask(anchors | heavy), dots & heavy
    # A faint stroke breaks into crumbs, each close to the last.
    close = Blobs.of(grown(mask, int(0.04 * tall + 1)))
    crumbs = mask & close.mask(close.sums(blobs.mask(anchors)) > 0)
    return np.asarray((blobs.labels > 0) & ~crumbs & ~blobs.mask(dots))


def _could_be_points(blobs: Blobs, anchors: Array, tall: float) -> Array:
    """Points and signs sit beside a digit, in its lower part or just below."""
    digits = blobs.boxes[anchors]
    beside = _gaps_to(blobs, digits + tall * np.array([-0.7, 0.25, 0.7, 0.15])) == 0
    # Between two digits even the dot of a hairline pen counts.
    between = (blobs.boxes[:, 0] > digits[:, 2].min() - 0.4 * tall) & (
        blobs.boxes[:, 0] < digits[:, 0].max()
    )
    return np.asarray(beside & (between | (blobs.areas > (0.035 * tall) ** 2)))


def _gaps_to(blobs: Blobs, boxes: Array) -> Array:
    """Each blob's distance to the nearest of the boxes."""
    nearest = np.full(len(blobs), np.inf)
    for box in boxes[:_MOST_ANCHORS]:
        np.minimum(nearest, np.hypot(*gaps(blobs.boxes, box)), out=nearest)
    return nearest
