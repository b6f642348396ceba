"""From the network's maps to marks (instance segmentation by centres and offsets).

Each peak of the heat map is a mark, and each inked cell goes to the peak that its offset points
at. A cell has two offsets, so where two marks cross, both get the ink.
"""

import cv2
import numpy as np

from digitpad.arrays import Array, Ink
from digitpad.calibration import sigmoid
from digitpad.finder import maps
from digitpad.finder.maps import softmax
from digitpad.finder.segment import Evidence, Segment
from digitpad.ink.samples import is_box
from digitpad.ink.strokes import Box

_INKED = -1.7  # a logit: ink of 15% and more
_FAINT_PEAK, _CLEAR_PEAK = -3.2, -0.85  # logits: 4% and 30%
_REACH = 0.4  # digit heights by which an offset may miss a clear peak
_LEADER = 0.7  # digit heights for which a line must go on past a dash, for that to be no minus


def group(fine: Array, coarse: Array, contrast: Array) -> list[Segment]:
    """Every candidate mark, however faint, in the pixels that the maps were made from."""
    heat = fine[maps.CENTRE]
    is_peak = (heat >= cv2.dilate(heat, np.ones((5, 5), np.uint8))) & (heat > _FAINT_PEAK)
    rows, columns = np.nonzero(fine[maps.INK].max(axis=0) > _INKED)
    peak_rows, peak_columns = np.nonzero(is_peak)
    if not len(rows) or not len(peak_rows):
        return []
    peaks = np.column_stack([peak_columns, peak_rows])
    heights = heat[peak_rows, peak_columns]
    cells, context = fine[:, rows, columns], coarse[:, rows // 2, columns // 2]
    sizes = maps.BEST_SIZE * 2 ** context[maps.SIZE].clip(-3, 2)

    # Both offsets of every cell, in cells. A faint peak gets only what no clear one will have.
    places = np.column_stack([columns, rows])
    votes = places + cells[maps.OFFSETS].reshape(2, 2, -1).transpose(0, 2, 1) * maps.OFFSET_UNIT / 2
    owners, misses = _nearest(peaks, np.ones(len(peaks), bool), votes, heat.shape)
    if (is_clear := heights > _CLEAR_PEAK).any() and not is_clear.all():
        clear_owners, clear_misses = _nearest(peaks, is_clear, votes, heat.shape)
        near = 2 * clear_misses < _REACH * sizes
        owners, misses = np.where(near, clear_owners, owners), np.where(near, clear_misses, misses)
    misses = 2 * misses / sizes

    claims = misses < 1.4 * _REACH
    claims[1] &= (owners[1] != owners[0]) | ~claims[0]
    members, owners, misses = np.nonzero(claims)[1], owners[claims], misses[claims]
    order = np.argsort(owners, kind="stable")
    members, misses = members[order], misses[order]
    marks, starts = np.unique(owners[order], return_index=True)
    if not len(marks):
        return []

    # What each cell says, averaged over each mark's cells by the ink in them.
    ink = sigmoid(cells[maps.INK])
    chances = map(softmax, (cells[maps.KIND], context[maps.DIGIT], context[maps.TURN]))
    looks = ink.max(axis=0), contrast[rows, columns], sigmoid(context[maps.PRINT])
    values = np.vstack([*chances, places.T * 2 + 1, sizes, *looks])[:, members]
    weights = ink.sum(axis=0)[members]
    areas = np.add.reduceat(weights, starts)
    means = np.add.reduceat(np.vstack([values, misses]) * weights, starts, axis=1) / areas

    segments = []
    for n, own in enumerate(np.split(members, starts[1:])):
        kinds, digits, turns = means[: len(maps.Kind), n], means[-21:-11, n], means[-11:-7, n]
        x, y, size, solidity, depth, printed, spread = means[-7:, n].tolist()
        left, top, pixels = _painted(places[own], ink[:, own])
        box = left, top, left + pixels.shape[1], top + pixels.shape[0]
        is_rule = kinds.argmax() == maps.Kind.MINUS and (
            _runs_on(contrast, box, y, size, depth) or _leaves_wall(fine[maps.RULE], box, y, size)
        )
        is_rule |= (
            kinds[maps.Kind.DIGIT] < 0.99 and min(pixels.shape) > 0.7 * size and is_box(pixels)
        )
        peak, mass, rival = _peak_shape(heat, is_peak, peaks[marks[n]], size)
        area = float(areas[n]) / size**2
        evidence = Evidence(peak, mass, solidity, area, spread, rival, depth, printed, is_rule)
        upright = float(turns[0] + turns[2] * digits[0])
        segments.append(Segment(box, (x, y), size, pixels, kinds, digits, upright, evidence))
    return segments


def _nearest(
    peaks: Array, among: Array, votes: Array, shape: tuple[int, ...]
) -> tuple[Array, Array]:
    """For each vote the nearest of some peaks and its distance, looked up in a Voronoi diagram."""
    chosen = np.flatnonzero(among)
    empty = np.ones(shape, np.uint8)
    empty[peaks[chosen, 1], peaks[chosen, 0]] = 0
    _, diagram = cv2.distanceTransformWithLabels(
        empty, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    inside = np.clip(np.rint(votes), 0, (shape[1] - 1, shape[0] - 1)).astype(np.intp)
    owners = chosen[diagram[inside[..., 1], inside[..., 0]].astype(np.intp) - 1]
    return owners, np.linalg.norm(votes - peaks[owners], axis=2)


def _painted(places: Array, ink: Array) -> tuple[int, int, Ink]:
    """The left and top of some cells' ink, and that ink as pixels."""
    low = places.min(axis=0)
    (columns, rows), (width, height) = (places - low).T, places.max(axis=0) - low + 1
    cells = np.zeros((height, 2, width, 2), np.uint8)
    cells[rows, :, columns] = (ink.T * 255).reshape(-1, 2, 2)
    return 2 * int(low[0]), 2 * int(low[1]), cells.reshape(2 * height, 2 * width)


def _peak_shape(
    heat: Array, is_peak: Array, peak: Array, size: float
) -> tuple[float, float, float]:
    """Its height, its volume and its highest rival, as `Evidence` has them."""
    (x, y), spread = peak.tolist(), float(maps.centre_spread(np.array(size))) / 2

    def around(reach: int) -> tuple[slice, slice]:
        return slice(max(y - reach, 0), y + reach + 1), slice(max(x - reach, 0), x + reach + 1)

    mass = sigmoid(heat[around(round(2 * spread))]).sum() / (2 * np.pi * spread**2)
    wide = around(round(_REACH * size / 2))
    others = heat[wide][is_peak[wide]]
    rival = others[(others < _CLEAR_PEAK) & (others != heat[y, x])].max(initial=-8)
    return float(sigmoid(heat[y, x])), float(mass), float(sigmoid(rival))


def _runs_on(contrast: Array, box: Box, y: float, size: float, depth: float) -> bool:
    """Whether a dash is the end of a longer line, which the network sees only a part of."""
    row, left, length = int(y / 2), int(box[0] / 2), round(_LEADER * size / 2)
    before = contrast[max(row - 2, 0) : row + 3, max(left - length, 0) : left]
    return before.shape[1] >= length / 2 and bool(before.max(axis=0).min() > 0.55 * depth)


def _leaves_wall(rules: Array, box: Box, y: float, size: float) -> bool:
    """Whether a dash begins at an upright rule, as a stroke from the cell before does."""
    row, left, reach = int(y / 2), int(box[0] / 2), round(size / 4)
    beside = rules[max(row - reach, 0) : row + reach + 1, max(left - 3, 0) : left + 2]
    return bool((beside.max(axis=1) > 0).mean() > 0.5)
