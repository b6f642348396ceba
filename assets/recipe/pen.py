"""Pens and scanners: oval nibs, uneven pressure, dry patches, specks and coarse pixels."""

import math

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array, Ink
from digitpad.jit import kernel


def ink_of(strokes: list[Array], rng: Generator, width: float | None = None) -> Ink:
    """`width` is the pen's, as a share of the mark's size."""
    if width is None:
        width = rng.uniform(0.03, 0.12) if rng.random() < 0.7 else rng.uniform(0.12, 0.24)
    size = max(rng.choice([22, 28, 48, 64]), 1.3 / width)
    points = np.vstack(strokes)
    scale = size / (np.ptp(points, axis=0).max() + 1e-9)
    radius = width * size / 2
    margin = 2 * radius + 2
    corner = points.min(axis=0) * scale - margin
    canvas = np.zeros((np.ptp(points, axis=0) * scale + 2 * margin + 1).astype(int)[::-1], np.uint8)
    nib = np.exp(rng.normal(0, 0.15))
    unevenness, dry = rng.uniform(0, 0.3), rng.random() < 0.08
    for path in strokes:
        along = np.arange(len(path)) * rng.uniform(0.05, 0.4) + rng.uniform(0, 7)
        radii = radius * (1 + unevenness * np.sin(along))
        if dry:
            gap = rng.integers(len(path))
            radii[gap : gap + rng.integers(1, 4)] = -1
        _sweep(canvas, path * scale - corner, radii, nib)
    if rng.random() < 0.03:
        speck = rng.uniform(0, 1, 2) * canvas.shape[::-1] + rng.normal(0, size / 60, (2, 2))
        _sweep(canvas, speck, np.full(2, radius * 0.6), 1.0)
    if rng.random() < 0.15:  # a scanner's rows that do not line up
        shifts = rng.normal(0, radius / 4, (len(canvas), 1)).round().astype(int)
        columns = (np.arange(canvas.shape[1]) + shifts) % canvas.shape[1]
        canvas = np.take_along_axis(canvas, columns, axis=1)
    return canvas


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
def _sweep(canvas: Ink, path: Array, radii: Array, nib: float) -> None:
    """Draw the path with soft edges. A negative radius lifts the pen."""
    for n in range(len(path) - 1):
        x0, y0, radius = path[n, 0], path[n, 1], radii[n]
        x1, y1 = path[n + 1, 0], path[n + 1, 1]
        dx, dy = (x1 - x0) * nib, (y1 - y0) / nib
        reach = 1.6 * radius + 2
        top, bottom = int(min(y0, y1) - reach), int(max(y0, y1) + reach)
        left, right = int(min(x0, x1) - reach), int(max(x0, x1) + reach)
        for y in range(max(top, 0), min(bottom + 1, canvas.shape[0])):
            for x in range(max(left, 0), min(right + 1, canvas.shape[1])):
                px, py = (x - x0) * nib, (y - y0) / nib
                t = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-9), 0.0), 1.0)
                cover = radius + 0.5 - math.sqrt((px - t * dx) ** 2 + (py - t * dy) ** 2)
                canvas[y, x] = max(canvas[y, x], int(255 * min(max(cover, 0.0), 1.0)))
