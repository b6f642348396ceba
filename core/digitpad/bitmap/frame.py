"""Where a mark lies in its image, how large it is, how it leans and how wide its pen is."""

import math
from typing import NamedTuple

import numpy as np

from digitpad.arrays import INK_EDGE, SIDE, Array, Ink
from digitpad.jit import kernel

SPREAD = 8.2  # bitmap pixels for one standard deviation of the ink along its longer axis
SPAN = 28.0  # the most bitmap pixels that the middle of the line may span
STRAIGHTENING = 0.7  # the lean that is left helps to tell a flagged 1 from a 7
MAX_SLANT = 0.6
MIN_STRETCH = 0.7
USUAL_ASPECT = 0.72


class Frame(NamedTuple):
    """Bitmap position (u, v), counted from the middle, shows the image at

    y = centre_y + v / scale_y,    x = centre_x + u / scale_x + slant * (y - centre_y)
    """

    centre_x: float
    centre_y: float
    scale_x: float
    scale_y: float
    slant: float
    pen: float
    """The line's mean width in image pixels; 0 without ink."""


@kernel
def value_at(ink: Ink, y: int, x: int) -> float:
    """Ink from 0 to 1, with paper all round the image."""
    if 0 <= y < ink.shape[0] and 0 <= x < ink.shape[1]:
        return float(ink[y, x]) / 255.0
    return 0.0


@kernel
def row_spans(ink: Ink) -> Array:
    """Each row's first column with any ink, and the one past its last. A pad is mostly paper."""
    height, width = ink.shape
    spans = np.zeros((height, 2), np.int64)
    for y in range(height):
        darkest = np.uint8(0)
        for x in range(width):
            darkest = max(darkest, ink[y, x])
        first, end = width, 0
        if darkest:
            first, end = 0, width
            while not ink[y, first]:
                first += 1
            while not ink[y, end - 1]:
                end -= 1
        spans[y, 0], spans[y, 1] = first, end
    return spans


@kernel
def _centre(mean: float, low: float, high: float, scale: float) -> float:
    """The centre of mass, moved only as far as keeps both ends on the bitmap."""
    reach = (SIDE - 3) / 2 / scale
    return min(max(mean, high - reach), low + reach)


@kernel
def find_frame(ink: Ink, spans: Array) -> Frame:
    area = sum_x = sum_y = sum_xx = sum_xy = sum_yy = outline = 0.0
    for y in range(len(ink)):
        for x in range(spans[y, 0], spans[y, 1]):
            if ink[y, x] < INK_EDGE:
                continue
            area += 1.0
            sum_x += x
            sum_y += y
            sum_xx += x * x
            sum_xy += x * y
            sum_yy += y * y
            outline += (value_at(ink, y, x - 1) < 0.5) + (value_at(ink, y, x + 1) < 0.5)
            outline += (value_at(ink, y - 1, x) < 0.5) + (value_at(ink, y + 1, x) < 0.5)
    if area == 0:
        return Frame(0.0, 0.0, 1.0, 1.0, 0.0, 0.0)

    # A staircase is about a fifth longer than the handwritten curve that it follows.
    pen = 2 * area / (outline / 1.2)
    mean_x, mean_y = sum_x / area, sum_y / area
    var_x = sum_xx / area - mean_x**2 + 1 / 12
    var_y = sum_yy / area - mean_y**2 + 1 / 12
    covariance = sum_xy / area - mean_x * mean_y
    slant = min(max(STRAIGHTENING * covariance / var_y, -MAX_SLANT), MAX_SLANT)
    var_x += slant * (slant * var_y - 2 * covariance)

    left, right, top, bottom = math.inf, -math.inf, math.inf, -math.inf
    for y in range(len(ink)):
        for x in range(spans[y, 0], spans[y, 1]):
            if ink[y, x] >= INK_EDGE:
                upright = x - slant * (y - mean_y)
                left, right = min(left, upright - 0.5), max(right, upright + 0.5)
                top, bottom = min(top, y - 0.5), max(bottom, y + 0.5)

    # Sizes are those of the middle of the line, so that the pen's width does not change them.
    inset = min(pen, max(right - left, bottom - top) / 5)
    inset_x, inset_y = min(inset, 0.9 * (right - left)) / 2, min(inset, 0.9 * (bottom - top)) / 2
    left, right, top, bottom = left + inset_x, right - inset_x, top + inset_y, bottom - inset_y
    spread_x = math.sqrt(max(var_x - pen**2 / 14, var_x / 16))
    spread_y = math.sqrt(max(var_y - pen**2 / 14, var_y / 16))

    # Narrow marks are widened and wide ones narrowed, by half, but a bare line stays a line.
    aspect = spread_x / spread_y
    stretch = min(math.sqrt(USUAL_ASPECT / aspect), 1 + 4 * aspect**2)
    stretch = max(stretch, MIN_STRETCH)
    scale = min(
        SPREAD / max(spread_y, spread_x * stretch),
        SPAN / max(bottom - top, (right - left) * stretch),
    )
    centre_y = _centre(mean_y, top, bottom, scale)
    centre_x = _centre(mean_x, left, right, scale * stretch) + slant * (centre_y - mean_y)
    return Frame(centre_x, centre_y, scale * stretch, scale, slant, pen)
