"""The lines round and under writing: rules, dotted lines, boxes, combs, grids and rings."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from recipe.pages.sheet import Item, Layer
from recipe.pen import Pen


class Ruler:
    """Draws lines in one style, for digits `size` pixels high."""

    def __init__(self, size: float, rng: Generator) -> None:
        self._size, self._rng = size, rng
        self._radius = float(np.clip(size * np.exp(rng.normal(-3.6, 0.55)), 0.25, 0.1 * size + 0.3))
        self._darkness = rng.uniform(0.5, 1) if rng.random() < 0.7 else rng.uniform(0.12, 0.5)
        self._wobble = size * (0.035 if rng.random() < 0.15 else 0.003)  # ruled freehand
        self._skew = rng.choice([0, 0.01, 0.03])

    def line(self, x0: float, y0: float, x1: float, y1: float, weight: float = 1.0) -> Item:
        rng = self._rng
        ends = np.array([[x0, y0], [x1, y1]])
        length = float(np.hypot(x1 - x0, y1 - y0))
        ends += rng.normal(0, self._skew * min(length, 2 * self._size) / 2, (2, 2))
        along = np.linspace(0, 1, 9)[:, np.newaxis]
        path = ends[0] + along * (ends[1] - ends[0])
        path += np.sin(along * rng.uniform(2, 7, 2) + rng.uniform(0, 7, 2)) * self._wobble
        darkness = min(self._darkness * rng.uniform(0.8, 1.15), 1)
        return Item([path], Layer.RULES, darkness, Pen(self._radius * weight))

    def dotted(self, left: float, right: float, y: float) -> Item:
        rng = self._rng
        pitch = max(self._size * rng.uniform(0.1, 0.4), 2.5, 3.2 * self._radius)
        dash = 0.01 if rng.random() < 0.7 else pitch * rng.uniform(0.3, 0.6)
        places = np.arange(left, right + pitch, pitch)
        paths = [np.array([[x, y], [x + dash, y]]) for x in places]
        return Item(paths, Layer.RULES, max(self._darkness, 0.4), Pen(self._radius * 1.2))

    def underline(self, left: float, right: float, y: float) -> Item:
        return (
            self.dotted(left, right, y)
            if self._rng.random() < 0.35
            else self.line(left, y, right, y)
        )

    def grid(self, xs: Array, ys: Array) -> list[Item]:
        """Some rules are heavier, and the ones across may be dotted or the ones down missing."""
        rng = self._rng
        heavy, dotted = rng.uniform(1.6, 3), rng.random() < 0.08
        weights = np.where(rng.random(len(xs) + len(ys)) < rng.choice([0, 0.35]), heavy, 1)
        down = [self.line(x, ys[0], x, ys[-1], w) for x, w in zip(xs, weights, strict=False)]
        across = [
            self.dotted(xs[0], xs[-1], y) if dotted else self.line(xs[0], y, xs[-1], y, w)
            for y, w in zip(ys, weights[len(xs) :], strict=True)
        ]
        return down + across

    def boxes(self, xs: Array, top: float, bottom: float) -> list[Item]:
        """A row of boxes that share walls, of separate boxes, or a comb."""
        rng, chance = self._rng, self._rng.random()
        if chance < 0.35:
            return self.grid(xs, np.array([top, bottom]))
        if chance < 0.46:
            inset = rng.uniform(0.04, 0.15) * self._size
            sides = (np.array([a + inset, b - inset]) for a, b in pairwise(xs))
            return [line for pair in sides for line in self.grid(pair, np.array([top, bottom]))]
        tooth = bottom - (bottom - top) * rng.uniform(0.1, 0.55)
        return [
            self.line(xs[0], bottom, xs[-1], bottom),
            *(self.line(x, tooth, x, bottom) for x in xs),
        ]


def ring(box: Array, pen: Pen, darkness: float, rng: Generator) -> Item:
    """Drawn by hand round a box, and seldom closed neatly."""
    middle, half = (box[:2] + box[2:]) / 2, (box[2:] - box[:2]) / 2
    half = np.maximum(half, 0.75 * half[1]) * rng.uniform(1.3, 2, 2)
    turns = np.linspace(0, rng.uniform(0.92, 1.2), 40)[:, np.newaxis]
    angles = 2 * np.pi * (turns + rng.random()) + (0, np.pi / 2 + rng.normal(0, 0.12))
    path = (
        middle
        + rng.normal(0, 0.08, 2) * half
        + half * np.cos(angles) * (1 + rng.normal(0, 0.08) * turns)
    )
    return Item([path], Layer.HAND, darkness, pen)


def leader(box: Array, pen: Pen, darkness: float, rng: Generator, side: int = 0) -> Item:
    """A long line to or from a number, so that nothing can be added. It is no minus sign."""
    side, height = side or int(rng.choice([-1, -1, 1])), box[3] - box[1]
    start = (box[0] if side < 0 else box[2]) + side * rng.uniform(-0.03, 0.4) * height
    level = (box[1] + box[3]) / 2 + rng.normal(0.03, 0.1) * height
    end = start + side * rng.uniform(2, 7) * height, level + rng.normal(0, 0.08) * height
    path = np.linspace((start, level), end, 28)
    paths = [path]
    if rng.random() < 0.25:  # the pen skips
        gap = rng.integers(2, 5)
        paths = [path[:gap], path[gap:]]
    thinner = replace(pen, radius=pen.radius * rng.uniform(0.6, 1))
    return Item(paths, Layer.HAND, darkness, thinner)
