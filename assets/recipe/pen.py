"""Pens and scanners: uneven pressure, quills, dry patches, specks and coarse pixels."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array, Ink
from digitpad.jit import kernel

THINNEST = 0.7
"""The least radius in pixels. A finer line is drawn this wide, and paler."""


@dataclass(frozen=True)
class Pen:
    radius: float
    unevenness: float = 0.0
    """How much the width wanders."""
    swell: float = 0.0
    """How much wider a downstroke is, as from a quill."""
    fade: float = 0.0
    """How much paler the line is where the pen presses least, and as it lifts."""

    @classmethod
    def some(cls, radius: float, rng: Generator) -> "Pen":
        swell = rng.uniform(0.4, 1.0) if rng.random() < 0.16 else rng.uniform(0, 0.2)
        return cls(radius, rng.uniform(0, 0.3), swell, rng.uniform(0, 0.85) ** 2)

    def draw(self, canvas: Array, path: Array, rng: Generator) -> None:
        """On a float32 canvas of shape (2, h, w): the line's whole shape, and what shows of it."""
        chance = rng.random(4)
        _sweep(canvas, path, self.radius, self.unevenness, self.swell, self.fade, chance)


def ink_of(strokes: list[Array], rng: Generator, width: float | None = None) -> Ink:
    """One mark on clean paper. `width` is the pen's, as a share of the mark's size."""
    if width is None:
        width = rng.uniform(0.03, 0.12) if rng.random() < 0.7 else rng.uniform(0.12, 0.24)
    size = max((14, 22, 22, 28, 28, 40, 48, 64)[rng.integers(8)], 1.3 / width)
    points = np.vstack(strokes)
    scale = size / (np.ptp(points, axis=0).max() + 1e-9)
    pen = Pen.some(width * size / 2, rng)
    margin = 2 * pen.radius + 2
    corner = points.min(axis=0) * scale - margin
    shape = (np.ptp(points, axis=0) * scale + 2 * margin + 1).astype(int)[::-1]
    canvas = np.zeros((2, *shape), np.float32)
    dry = rng.random() < 0.08
    for stroke in strokes:
        path, gap = stroke * scale - corner, rng.integers(len(stroke))
        for piece in (path[:gap], path[gap + rng.integers(3) :]) if dry and gap > 2 else (path,):
            pen.draw(canvas, piece, rng)
    if rng.random() < 0.03:
        speck = rng.uniform(0, 1, 2) * shape[::-1] + rng.normal(0, size / 60, (2, 2))
        Pen(pen.radius * 0.6).draw(canvas, speck, rng)
    ink: Ink = (canvas[0] * 255).astype(np.uint8)
    if rng.random() < 0.12:  # a scanner's rows that do not line up
        shifts = rng.normal(0, pen.radius / 4, (len(ink), 1)).round().astype(int)
        ink = np.take_along_axis(ink, (np.arange(ink.shape[1]) + shifts) % ink.shape[1], axis=1)
    return ink


def blot(rng: Generator) -> Ink:
    """A dot, or a pad that is filled in, but for a few gaps."""
    rows, columns = np.mgrid[-1:1:48j, -1:1:48j] * np.exp(rng.uniform(0, 0.7, (2, 1, 1)))
    columns += rng.normal(0, 0.3) * rows
    angle, squareness = np.arctan2(rows, columns), rng.choice([2, 2, 4, 30])
    edge = 0.9 + sum(rng.normal(0, 0.05) * np.sin(n * angle + rng.uniform(0, 7)) for n in (2, 3, 5))
    filled = (abs(rows) ** squareness + abs(columns) ** squareness) ** (1 / squareness) < edge
    if rng.random() < 0.3:
        grain = rng.choice([1, 2, 3])
        gaps = rng.random((48 // grain, 48 // grain)) < rng.uniform(0, 0.6)
        filled &= ~gaps.repeat(grain, axis=0).repeat(grain, axis=1)
    ink: Ink = filled.astype(np.uint8) * np.uint8(255)
    return ink


@kernel
def _sweep(
    canvas: Array,
    path: Array,
    usual: float,
    unevenness: float,
    swell: float,
    fade: float,
    chance: Array,
) -> None:
    """Draw each segment as a capsule with soft edges."""
    for n in range(len(path) - 1):
        x0, y0, x1, y1 = path[n, 0], path[n, 1], path[n + 1, 0], path[n + 1, 1]
        dx, dy = x1 - x0, y1 - y0
        length = dx * dx + dy * dy + 1e-9
        pressure = math.sin(n * (0.05 + 0.35 * chance[0]) + 7 * chance[1])
        downward = max(0.94 * dy - 0.34 * dx, 0.0) ** 2 / length if length > 1e-3 else 0.7
        radius = usual * (1 + unevenness * pressure) * (1 + swell * (1.3 * downward - 0.6))
        lifting = max(0.0, 1 - (len(path) - 2 - n) / (1 + 6 * chance[2])) if len(path) > 4 else 0.0
        shade = 1 - fade * max(lifting, (1 - pressure) / 2 * (1 - 0.7 * downward))
        shade *= min(radius / THINNEST, 1.0)
        radius = max(radius, THINNEST)
        top, bottom = int(min(y0, y1) - radius - 1), int(max(y0, y1) + radius + 2)
        left, right = int(min(x0, x1) - radius - 1), int(max(x0, x1) + radius + 2)
        for y in range(max(top, 0), min(bottom, canvas.shape[1])):
            for x in range(max(left, 0), min(right, canvas.shape[2])):
                t = min(max(((x - x0) * dx + (y - y0) * dy) / length, 0.0), 1.0)
                away = math.sqrt((x - x0 - t * dx) ** 2 + (y - y0 - t * dy) ** 2)
                cover = min(radius + 0.5 - away, 1.0)
                canvas[0, y, x] = max(canvas[0, y, x], cover)
                canvas[1, y, x] = max(canvas[1, y, x], cover * shade)
