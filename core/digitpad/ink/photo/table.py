"""Where the sheet ends and a patterned table begins."""

from dataclasses import dataclass

import numpy as np

from digitpad.arrays import Array
from digitpad.ink.blobs import Blobs, grown
from digitpad.ink.extremes import contrasts
from digitpad.ink.photo.paper import enlarged

_THUMBNAIL = 128
_SMALLEST_PHOTO = 80
_EDGE_STEP = 0.09
_SMALLEST_REGION = 0.015


@dataclass(frozen=True)
class Sheet:
    inside: Array
    """True on the sheet, shadows included."""
    even: Array
    """True on the sheet, away from the edges of the table and of shadows."""


def find_sheet(paper: Array, depth: Array) -> Sheet:
    """Leave out a table whose pattern would pass for marks.

    Edges part the ground into regions. A shadow is as smooth as the paper that it falls on,
    where wood or cloth is rougher.
    """
    step = max(1, round(paper.size**0.5 / _THUMBNAIL))
    ground = paper[::step, ::step]
    edges = contrasts(ground, 3) > np.maximum(_EDGE_STEP * ground, 6)
    regions = Blobs.of(~edges)
    large = np.flatnonzero(regions.areas > _SMALLEST_REGION * ground.size)
    if not edges.any() or not len(large) or min(paper.shape) < _SMALLEST_PHOTO:
        return Sheet(np.ones(paper.shape, bool), np.ones(paper.shape, bool))
    bumps = depth[::step, ::step] * ground
    masks = [regions.labels == index + 1 for index in large]
    roughness = np.array([np.ptp(np.quantile(bumps[mask], [0.1, 0.7])) + 1 for mask in masks])
    main = int(np.argmax(regions.sums(_centrality(ground.shape) * ground)[large] / roughness))
    smooth = roughness < 1.35 * roughness[main] + 0.5
    sheet = _filled(
        np.any([mask for mask, keep in zip(masks, smooth, strict=True) if keep], axis=0)
    )
    table = Blobs.of(~sheet)
    is_large = (table.pen_widths() > 2.5) & (table.areas > 0.008 * ground.size)
    outside = table.mask(table.on_border() & is_large)
    outside = grown(outside, 1)
    return Sheet(~enlarged(outside, step, paper), ~enlarged(outside | edges, step, paper))


def _centrality(shape: tuple[int, ...]) -> Array:
    return np.outer(np.hanning(shape[0]), np.hanning(shape[1])) + 0.05


def _filled(mask: Array) -> Array:
    """Everything that lies between two parts of the mask, in a row or a column."""
    between = np.zeros_like(mask)
    for axis in (0, 1):
        after = np.flip(np.maximum.accumulate(np.flip(mask, axis), axis), axis)
        between |= np.maximum.accumulate(mask, axis) & after
    return between
