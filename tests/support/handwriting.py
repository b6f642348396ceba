"""Seeded digits as strokes, and how much of each pixel a pen covers when it follows them."""

import numpy as np
from PIL import Image, ImageDraw


def arc(x, y, across, down, start, stop):
    angles = np.radians(np.linspace(start, stop, 28))
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)]).tolist()


# Each form is a list of strokes, one unit high, with y pointing down.
FORMS = {
    "0": [[arc(0.3, 0.5, 0.3, 0.5, 0, 360)]],
    "1": [
        [[(0.1, 0), (0.1, 1)]],
        [[(0, 0.28), (0.28, 0), (0.28, 1)]],
        [[(0.05, 0.22), (0.28, 0), (0.28, 1)], [(0.03, 1), (0.53, 1)]],
    ],
    "2": [[[*arc(0.3, 0.27, 0.28, 0.27, 185, 395), (0, 1), (0.64, 1)]]],
    "3": [[arc(0.28, 0.24, 0.26, 0.24, 205, 450) + arc(0.28, 0.74, 0.3, 0.26, 270, 515)]],
    "4": [
        [[(0.2, 0), (0, 0.65), (0.7, 0.65)], [(0.5, 0.2), (0.5, 1)]],
        [[(0.52, 1), (0.52, 0), (0, 0.68), (0.72, 0.68)]],
    ],
    "5": [[[(0.09, 0), *arc(0.28, 0.68, 0.32, 0.32, 225, 505)], [(0.09, 0), (0.6, 0)]]],
    "6": [[arc(0.5, 0.7, 0.5, 0.7, 270, 180) + arc(0.29, 0.73, 0.29, 0.27, 180, -180)]],
    "7": [
        [[(0, 0), (0.64, 0), (0.22, 1)]],
        [[(0, 0), (0.62, 0), (0.25, 1)], [(0.17, 0.52), (0.68, 0.52)]],
    ],
    "8": [[arc(0.3, 0.23, 0.24, 0.23, 0, 360), arc(0.3, 0.73, 0.3, 0.27, 0, 360)]],
    "9": [[[*arc(0.28, 0.26, 0.28, 0.26, 0, -360), (0.5, 1)]]],
}


def digit_strokes(digit, rng):
    """One of the digit's forms, stretched and slanted; half of them wobble as a hand does."""
    forms = FORMS[digit]
    stretch, slant = rng.uniform(0.85, 1.15), rng.uniform(-0.05, 0.2) * rng.integers(2)
    wobble, phases = 0.02 * rng.integers(2), rng.uniform(0, 7, 2)
    strokes = []
    for corners in forms[rng.integers(len(forms))]:
        steps = np.linspace(0, len(corners) - 1, 8 * len(corners) - 7)
        x, y = (np.interp(steps, range(len(corners)), axis) for axis in np.transpose(corners))
        x, y = x + wobble * np.sin(6 * y + phases[0]), y + wobble * np.sin(7 * x + phases[1])
        strokes.append(np.column_stack([stretch * x + slant * (1 - y), y]))
    left = min(stroke[:, 0].min() for stroke in strokes)
    return [stroke - (left, 0) for stroke in strokes]


def number_strokes(text, rng, gap=0.3):
    """Digits, minus signs, points and commas on a line; a new line starts at each line feed."""
    others = {
        "-": [[(0, 0.52), (0.42, 0.5)]],
        "+": [[(0, 0.5), (0.6, 0.5)], [(0.3, 0.2), (0.3, 0.8)]],
        ".": [[(0, 0.97), (0.01, 0.98)]],
        ",": [[(0.08, 0.92), (0.06, 1.05), (0, 1.17)]],
        "/": [[(0.5, -0.2), (0, 1.2)]],
        ":": [[(0, 0.3), (0.01, 0.31)], [(0, 0.8), (0.01, 0.81)]],
        "x": [[(0, 0.3), (0.7, 1)], [(0.7, 0.3), (0, 1)]],
    }
    strokes = []
    for row, line in enumerate(text.split("\n")):
        left = 0.0
        for character in line:
            if character == " ":
                left += 0.9
                continue
            mark = digit_strokes(character, rng) if character.isdigit() else others[character]
            placed = [np.add(stroke, (left, 1.6 * row)) for stroke in mark]
            left = max(stroke[:, 0].max() for stroke in placed) + gap
            strokes += placed
    return strokes


def coverage(strokes, size, height, pen, centre=None):
    """Shape (size[1], size[0]), 0 to 1. `height` of a digit and `pen` are in pixels."""
    points = np.concatenate(strokes)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    centre = np.divide(size, 2) if centre is None else centre
    fine = 3 if max(size) < 1300 else 1
    image = Image.new("L", (size[0] * fine, size[1] * fine))
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        line = [tuple(point) for point in ((stroke - middle) * height + centre) * fine]
        draw.line(line, 255, max(1, round(pen * fine)))
        for point in line:
            draw.circle(point, max(pen * fine - 1, 0) / 2, 255)
    return np.asarray(image.reduce(fine), np.float32) / 255


def ink_of(strokes, height=100, pen=8):
    """The strokes as ink, with a margin."""
    size = np.ptp(np.concatenate(strokes), axis=0) * height + 40 + pen
    return np.uint8(coverage(strokes, size.astype(int).tolist(), height, pen) * 255)
