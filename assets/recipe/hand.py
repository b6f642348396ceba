"""What a hand does to a form: proportions, lean, tremor, hooks and strokes run together."""

import cv2
import numpy as np
from numpy.random import Generator
from skimage.morphology import skeletonize

from digitpad.arrays import Array
from recipe.forms import Form, curve


def write(form: Form, rng: Generator, freedom: float = 1.0) -> list[Array]:
    strokes = [_finish_ends(path, rng) for path in form.trace(rng, rng.uniform(0.8, 3.8))]
    if len(strokes) > 1 and rng.random() < 0.04:
        strokes = [np.vstack(strokes)]
    return distort(strokes, rng, freedom=freedom)


def distort(
    strokes: list[Array], rng: Generator, bend: float = 1.0, freedom: float = 1.0
) -> list[Array]:
    """Bend strokes that fill the templates' box, and centre them on the origin.

    `freedom` scales the changes of width, lean and angle, which a writer keeps the same.
    """
    points = np.vstack(strokes) - (35, 50)
    # Move the waist, so that one part grows at the cost of the other.
    waist = np.cos(np.clip(points / (45, 55), -1, 1) * np.pi / 2)
    points += bend * rng.normal(0, (3.5, 6.5)) * waist
    points[:, 0] *= 1 + bend * rng.normal(0, 0.14) * points[:, 1] / 50
    waves = rng.normal(0, 0.035, (2, 3))
    points += np.sin(points @ waves + rng.uniform(0, 7, 3)) @ rng.normal(0, 2.2 * bend, (3, 2))
    if rng.random() < 0.15:  # a mouse's tremor
        steps = np.arange(len(points))[:, np.newaxis] * rng.uniform(0.3, 1.4, 4)
        points += np.sin(steps + rng.uniform(0, 7, 4)) @ rng.normal(0, 0.6, (4, 2))
    points[:, 0] *= np.exp(freedom * rng.normal(0, 0.22))
    points[:, 0] -= freedom * rng.normal(0.1, 0.2) * points[:, 1]
    points = points @ rotation(freedom * rng.normal(0, 0.11))
    return np.split(points, np.cumsum([len(path) for path in strokes])[:-1])


def retrace(ink: Array) -> list[Array]:
    """Strokes along the skeleton of a glyph, in the templates' box, so any pen can write it."""
    scale = 84 / max(ink.shape)
    large = cv2.GaussianBlur(cv2.resize(ink, None, fx=scale, fy=scale), (0, 0), 1.0)
    skeleton = skeletonize(large > 0.45 * large.max()).view(np.uint8)
    outlines, _ = cv2.findContours(skeleton, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    strokes = []
    for outline in outlines:
        path = outline[:, 0].astype(float)
        path = np.mean([np.roll(path, shift, axis=0) for shift in range(-2, 3)], axis=0)
        strokes.append(np.vstack([path[::3], path[:1]]))
    points = np.vstack(strokes)
    middle, extent = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
    return [(path - middle) * (100 / max(extent, 8)) + (35, 50) for path in strokes]


def scribble(rng: Generator) -> list[Array]:
    """Aimless curves, a zigzag or coils."""
    kind = rng.integers(4)
    if kind < 2:
        count = rng.integers(1, 4)
        sizes = rng.integers(3 + 5 // count, 20 // count + 2, count)
        sharp = rng.choice([0, 0.3, 1])
        strokes = [curve(rng.uniform(0, 100, (n, 2)), rng.random(n) < sharp) for n in sizes]
    elif kind == 2:
        n = rng.integers(7, 26)
        zigzag = np.column_stack([np.linspace(0, 100, n), np.arange(n) % 2 * rng.uniform(30, 110)])
        strokes = [curve(zigzag + rng.normal(0, 6, (n, 2)), np.full(n, rng.random() < 0.6))]
    else:
        n = rng.integers(14, 40)
        angle = np.arange(n) * np.pi / 2
        coil = np.column_stack([np.cos(angle), np.sin(angle)]) * rng.uniform(8, 45, (n, 1))
        coil[:, 0] += np.linspace(0, rng.uniform(0, 90), n)
        strokes = [curve(coil, np.zeros(n, bool))]
    turn = rotation(rng.uniform(0, np.pi))
    return [path @ turn for path in strokes]


def side_by_side(first: list[Array], second: list[Array], rng: Generator) -> list[Array]:
    """Two marks that touch or nearly do."""
    size = rng.uniform(0.85, 1.15)
    gap = np.vstack(first)[:, 0].max() - size * np.vstack(second)[:, 0].min() + rng.uniform(-8, 14)
    offset = np.array([gap, rng.normal(0, 6)])
    return [*first, *(path * size + offset for path in second)]


def _finish_ends(path: Array, rng: Generator) -> Array:
    """Each end may stop short, overshoot, or leave a small hook as the pen lands or lifts."""
    for _ in range(2):
        path = path[::-1]
        chance = rng.random()
        heading = path[-1] - path[-3]
        heading /= np.linalg.norm(heading) + 1e-9
        if chance < 0.2 and len(path) > 16:
            path = path[: -rng.integers(1, 4)]
        elif chance < 0.4:
            path = np.vstack([path, path[-1] + heading * rng.uniform(2, 10)])
        elif chance < 0.48:
            hook = heading @ rotation(rng.choice([-1, 1]) * rng.uniform(1, 2.7))
            path = np.vstack([path, path[-1] + hook * rng.uniform(3, 10)])
    return path


def rotation(angle: float) -> Array:
    """`points @ rotation(angle)` turns them clockwise, with y pointing down."""
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
