"""Ink of any position, size, slant and pen width to the 32x32 bitmap."""

import math
from collections.abc import Sequence

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap, Ink
from digitpad.bitmap.frame import Frame, find_frame, row_spans, value_at
from digitpad.jit import kernel, parallel_map

PEN_RADIUS = 1.55  # in bitmap pixels; a wider pen closes the small loops of 6, 8 and 9
BLOT_ALLOWANCE = 0.3  # line this much deeper than usual is a filled loop, and stays filled
MARGIN = 2  # room round the bitmap for a fat pen, before it is thinned
FINE = 2 * (SIDE + 2 * MARGIN)  # the working grid has half-size pixels


def normalise(ink: Ink) -> Bitmap:
    """Centre the ink, stand it upright, scale it, and redraw it with the standard pen."""
    # One array type, so that the kernel is compiled once.
    view = np.ascontiguousarray(ink, dtype=np.uint8).view()
    view.flags.writeable = False
    return _normalise(view)


def normalise_many(inks: Sequence[Ink] | Array) -> Bitmap:
    bitmaps = np.empty((len(inks), SIDE, SIDE), np.bool_)

    def fill(part: slice) -> None:
        for row in range(part.start, part.stop):
            bitmaps[row] = normalise(inks[row])

    parallel_map(fill, len(inks), 256)
    return bitmaps


@kernel
def _resample(ink: Ink, spans: Array, frame: Frame) -> Array:
    """The ink on the working grid. Enough points are read that a hairline is never missed."""
    steps = math.ceil(0.5 / frame.scale_y)
    enough = steps * steps * min(0.5, 0.6 * frame.pen * frame.scale_y)
    step_x, step_y = 0.5 / frame.scale_x / steps, 0.5 / frame.scale_y / steps
    middle = (FINE * steps - 1) / 2
    cover = np.zeros((FINE, FINE), np.float32)
    for row in range(FINE * steps):
        y = frame.centre_y + (row - middle) * step_y
        if not -1 < y < ink.shape[0]:
            continue
        above = math.floor(y)
        down = y - above
        x = frame.centre_x + frame.slant * (y - frame.centre_y) - (middle + 1) * step_x
        rows = max(above, 0), min(above + 1, len(ink) - 1)
        first = min(spans[rows[0], 0], spans[rows[1], 0]) - 1
        end = max(spans[rows[0], 1], spans[rows[1], 1])
        for column in range(FINE):
            if x >= end:
                break
            for _ in range(steps):
                x += step_x
                if x <= first:
                    continue
                left = math.floor(x)
                across = x - left
                upper = value_at(ink, above, left) * (1 - across)
                upper += value_at(ink, above, left + 1) * across
                lower = value_at(ink, above + 1, left) * (1 - across)
                lower += value_at(ink, above + 1, left + 1) * across
                cover[row // steps, column] += upper + (lower - upper) * down
    for row in range(FINE):
        for column in range(FINE):
            cover[row, column] = cover[row, column] >= enough
    return cover


@kernel
def _distance_to(grid: Array, value: float) -> Array:
    """Chamfer distance in bitmap pixels to the nearest cell of this value. Paper lies beyond."""
    straight, diagonal = np.float32(0.5), np.float32(0.7)
    distance = np.zeros((FINE + 2, FINE + 2), np.float32)
    for y in range(FINE + 2):
        for x in range(FINE + 2):
            cell = grid[y - 1, x - 1] if 0 < y <= FINE and 0 < x <= FINE else 0.0
            distance[y, x] = 0 if cell == value else FINE
    for step in (1, -1):
        first = 1 if step == 1 else FINE
        for row in range(FINE):
            line, before = distance[first + step * row], distance[first + step * (row - 1)]
            for x in range(FINE):
                corner = min(before[x], before[x + 2]) + diagonal
                line[x + 1] = min(line[x + 1], before[x + 1] + straight, corner)
            nearest = line[first - step]
            for column in range(FINE):
                x = first + step * column
                nearest = min(line[x], nearest + straight)
                line[x] = nearest
    return distance


@kernel
def _normalise(ink: Ink) -> Bitmap:
    bitmap = np.zeros((SIDE, SIDE), np.bool_)
    spans = row_spans(ink)
    frame = find_frame(ink, spans)
    if frame.pen == 0:
        return bitmap
    grid = _resample(ink, spans, frame)
    to_paper, to_ink = _distance_to(grid, 0.0), _distance_to(grid, 1.0)

    # Depth is the signed distance from the line's edge. Its crest runs along the line's middle.
    size = FINE // 2
    depth, crest = np.zeros((size, size), np.float32), np.zeros((size, size), np.float32)
    for y in range(FINE):
        for x in range(FINE):
            here = to_paper[y + 1, x + 1] - 0.25 if grid[y, x] else 0.25 - to_ink[y + 1, x + 1]
            depth[y // 2, x // 2] += here / 4
            crest[y // 2, x // 2] = max(crest[y // 2, x // 2], here)

    usual_crest = frame.pen * math.sqrt(frame.scale_x * frame.scale_y) / 2 + BLOT_ALLOWANCE
    reach = max(2, round(usual_crest))  # far enough to see the crest from the line's edge
    for y in range(SIDE):
        for x in range(SIDE):
            here = depth[y + MARGIN, x + MARGIN]
            if here <= -PEN_RADIUS:
                continue
            nearby_crest = 0.0
            for near_y in range(max(y + MARGIN - reach, 0), min(y + MARGIN + reach + 1, size)):
                for near_x in range(max(x + MARGIN - reach, 0), min(x + MARGIN + reach + 1, size)):
                    nearby_crest = max(nearby_crest, crest[near_y, near_x])
            bitmap[y, x] = here > min(usual_crest, nearby_crest) - PEN_RADIUS
    return bitmap
