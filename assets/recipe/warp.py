"""Another hand's version of an image: turned, stretched, bent, and with another pen."""

import cv2
import numpy as np
from numpy.random import Generator

from digitpad.arrays import Ink

_SIZE = 56
_GRID = np.mgrid[-1 : 1 : _SIZE * 1j, -1 : 1 : _SIZE * 1j].reshape(2, -1)
_BUMPS = np.exp(-(np.subtract.outer(np.linspace(-1, 1, _SIZE), np.linspace(-1, 1, 7)) ** 2) * 8)


def warp(ink: Ink, rng: Generator, strength: float = 1.0) -> Ink:
    turn = rng.normal(0, 0.13 * strength)
    linear = np.array([[1, turn], [rng.normal(0, 0.12 * strength) - turn, 1]])
    linear[1] *= np.exp(rng.normal(0, 0.14 * strength))
    bend = _BUMPS @ rng.normal(0, 0.04 * strength, (2, 7, 7)) @ _BUMPS.T
    centre = (np.array(ink.shape)[:, np.newaxis] - 1) / 2
    places = (linear @ _GRID + bend.reshape(2, -1)) * (max(ink.shape) / 2) + centre
    rows, columns = places.reshape(2, _SIZE, _SIZE).astype(np.float32)
    grey = cv2.remap(ink.astype(np.float32), columns, rows, cv2.INTER_LINEAR)
    if rng.random() < 0.12 * strength:
        grey = cv2.dilate(grey, np.ones(rng.integers(2, 5, 2), np.uint8))
    # Moving the grey level that counts as the edge makes the line thinner or fatter.
    edge = 128 + rng.uniform(-80, 60) * strength
    warped: Ink = np.clip(grey - edge + 128, 0, 255).astype(np.uint8)
    return warped
