"""The paper under the ink, and the light on it. Each function gives a share of light, about 1."""

import cv2
import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array

Shape = tuple[int, int]


def smooth_noise(shape: Shape, grain: float, rng: Generator, stretch: float = 1.0) -> Array:
    """Noise of about unit variance whose features are `grain` pixels across."""
    cells = int(shape[0] / grain) + 2, int(shape[1] / grain / stretch) + 2
    noise = rng.standard_normal(cells, np.float32)
    return cv2.resize(noise, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _along(shape: Shape, angle: float, rng: Generator) -> Array:
    """Distance from a line in some direction through some point of the picture."""
    rows = np.arange(shape[0], dtype=np.float32)[:, np.newaxis] - rng.uniform(0, shape[0])
    columns = np.arange(shape[1], dtype=np.float32) - rng.uniform(0, shape[1])
    distance: Array = rows * float(np.cos(angle)) + columns * float(np.sin(angle))
    return distance


def _step(distance: Array, softness: float) -> Array:
    step: Array = np.clip(distance / float(softness) + 0.5, 0, 1)
    return step


def _grating(shape: Shape, rng: Generator) -> Array:
    """Fine parallel lines, straight, wavy or round a centre, as in guilloche printing."""
    angle = rng.normal(0, 0.15) if rng.random() < 0.4 else rng.uniform(0, np.pi)
    distance = _along(shape, angle, rng)
    across = _along(shape, angle + np.pi / 2, rng)
    chance = rng.random()
    if chance < 0.3:
        distance = np.hypot(distance + rng.normal(0, 30), across)
    elif chance < 0.65:
        distance = distance + rng.uniform(0.3, 3) * np.sin(across / rng.uniform(2, 14))
    distance = distance + rng.uniform(0, 5) * smooth_noise(shape, 50, rng)
    period = float(np.exp(rng.uniform(np.log(2.4), np.log(11))))
    off_line = np.abs((distance / period) % 1 - 0.5) * period
    return _step(rng.uniform(0.35, 0.8) - off_line, 1.0)


def pattern(shape: Shape, ink: float, rng: Generator) -> Array:
    """Security printing, halftone, a watermark or the paper's own texture, paler than `ink`."""
    chance, depth = rng.random(), ink * rng.uniform(0.08, 0.52)
    if chance < 0.55:
        lines = _grating(shape, rng)
        if rng.random() < 0.45:
            lines = np.maximum(lines, _grating(shape, rng) * rng.uniform(0.5, 1))
        darkness = lines * np.clip(1 + rng.uniform(0, 0.4) * smooth_noise(shape, 30, rng), 0, 1.3)
    elif chance < 0.7:
        angle, period = rng.choice([0, np.pi / 4]) + rng.normal(0, 0.05), rng.uniform(0.35, 1.8)
        dots = np.sin(_along(shape, angle, rng) / period) + np.sin(
            _along(shape, angle + np.pi / 2, rng) / period
        )
        darkness = _step(rng.uniform(-1, 1.2) - dots + 0.4 * smooth_noise(shape, 2, rng), 1.0)
    elif chance < 0.85:
        blobs = smooth_noise(shape, rng.uniform(5, 40), rng)
        darkness = _step(blobs - rng.uniform(-0.3, 0.8), rng.uniform(0.1, 0.8)) * 0.8
    else:
        darkness = 0.5 + 0.25 * smooth_noise(
            shape, rng.uniform(1, 4), rng, float(rng.choice([1, 1, 4]))
        )
    light: Array = 1 - depth * darkness
    return light


def dirt(shape: Shape, ink: float, size: float, rng: Generator) -> Array:
    """Dust, smudges, a punched hole, a fold, or a scanner's streaks."""
    darkness: Array = np.zeros(shape, np.float32)
    chance = rng.random()
    if chance < 0.55:
        specks = rng.random(shape, np.float32) < np.exp(rng.uniform(-8.5, -5))
        strength = specks * rng.random(shape, np.float32) * (3.5 * ink)
        darkness = cv2.GaussianBlur(strength, (0, 0), rng.uniform(0.5, 0.9))
    elif chance < 0.68:
        darkness = (
            _step(smooth_noise(shape, size / 2 + 3, rng) - 1.3, 1.2) * ink * rng.uniform(0.2, 0.6)
        )
    elif chance < 0.8:
        middle = int(rng.uniform(-0.25, 0.25) % 1 * shape[1]), int(rng.integers(shape[0]))
        cv2.circle(
            darkness, middle, int(size * rng.uniform(0.15, 0.6)) + 2, rng.uniform(0.3, 0.9), -1
        )
    else:
        angle = rng.choice([0, np.pi / 2]) + rng.normal(0, 0.04)
        for _ in range(rng.integers(1, 4)):
            streak = _step(
                rng.uniform(0.3, 1.5) - np.abs(_along(shape, angle, rng)), rng.uniform(1, 4)
            )
            darkness += streak * rng.uniform(0.1, 0.6) * ink
    light: Array = 1 - np.minimum(darkness, 0.9)
    return light


def lighting(shape: Shape, rng: Generator) -> Array:
    light = np.exp(rng.uniform(0, 0.4) ** 2 * smooth_noise(shape, rng.uniform(30, 120), rng))
    for _ in range(rng.choice([0, 0, 0, 0, 0, 1, 1, 2])):
        edge = _along(shape, rng.uniform(0, 7), rng) + rng.uniform(0, 14) * smooth_noise(
            shape, 40, rng
        )
        light = light * (1 - rng.uniform(0.1, 0.65) * _step(edge, np.exp(rng.uniform(0.3, 4))))
    lit: Array = light
    return lit


def _figured(shape: Shape, rng: Generator) -> Array:
    """Where a surface has its second tone: stone chips, the grain of wood, lace or a weave."""
    grain = float(np.exp(rng.uniform(0.5, 2.8)))
    noise = smooth_noise(shape, grain, rng, float(rng.choice([1, 1, 1, 5])))
    noise += rng.uniform(0.1, 0.7) * smooth_noise(shape, grain / 3 + 0.7, rng)
    figure = _step(noise - rng.uniform(0, 1.8), rng.uniform(0.2, 1.5))
    if rng.random() < 0.4:
        figure = figure * (1 - np.maximum(_grating(shape, rng), _grating(shape, rng)))
    return figure


def desk(shape: Shape, clear: Array, rng: Generator) -> tuple[Array, Array]:
    """What lies beyond the sheet's edges, and where. Those edges pass round the `clear` points."""
    beyond = np.zeros(shape, np.float32)
    turn = rng.normal(0, 0.12)
    for side in rng.permutation(4)[: rng.integers(1, 5)]:
        distance = _along(shape, turn + side * np.pi / 2 + rng.normal(0, 0.05), rng)
        edge = max(distance[clear].max(), 0) if clear.any() else 0.0
        beyond = np.maximum(beyond, _step(distance - float(edge) - rng.uniform(1, 12), 1.2))
    tone = rng.uniform(0.05, 1.1)
    grain = smooth_noise(shape[::-1], rng.uniform(1, 6), rng, float(rng.choice([1, 8]))).T
    if rng.random() < 0.5:
        grain = smooth_noise(shape, rng.uniform(1, 6), rng, float(rng.choice([1, 8])))
    things = (tone * (1 + rng.uniform(0, 0.3) * grain)).astype(np.float32, order="C")
    if rng.random() < 0.55:
        things += (rng.uniform(0.05, 1.1) - things) * _figured(shape, rng)
    for _ in range(rng.choice([0, 0, 4, 14])):  # the dead-leaves model of clutter
        points = rng.uniform(0, 1, 2) * shape[::-1] + rng.normal(0, rng.uniform(4, 30), (4, 2))
        cv2.fillConvexPoly(things, cv2.convexHull(points.astype(np.int32)), rng.uniform(0.05, 1.1))
    return things, beyond
