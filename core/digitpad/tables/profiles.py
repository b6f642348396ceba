"""Projection profiles of writing: the direction in which it lines up, and the gaps in it."""

import cv2
import numpy as np

from digitpad.arrays import Array

SLOPES = np.linspace(-0.15, 0.15, 25)
CONVERGENCES = np.linspace(-0.12, 0.12, 9)
"""How much the slope changes from the middle line to the outermost."""


def bands(low: Array, high: Array) -> Array:
    """Shape (n, 2): where each run of overlapping intervals starts and stops, in order."""
    order = np.argsort(low)
    low, high = low[order], np.maximum.accumulate(high[order])
    gaps = np.flatnonzero(low[1:] > high[:-1])
    return np.column_stack([low[np.append(0, gaps + 1)], high[np.append(gaps, -1)]])


def cuts(spans: Array) -> Array:
    """The middle of each gap between bands."""
    return np.asarray((spans[:-1, 1] + spans[1:, 0]) / 2)


def fit_skew(along: Array, across: Array, guess: float, blur: float) -> tuple[float, float]:
    """The a and b for which `across - (a + b * across) * along` has the sharpest profile.

    This is Postl's skew estimate, with a second term for lines that converge in perspective.
    Coordinates are from the middle of the writing, and `blur` is how far it strays from a line.
    """
    slopes, convergences = (each.reshape(-1, 1) for each in np.meshgrid(SLOPES, CONVERGENCES))
    a, b = guess + slopes, convergences / max(np.abs(across).max(), np.abs(along).max(), blur)
    places = (across - (a + b * across) * along) * 3 / blur
    bins = (places - places.min()).astype(int) + 9
    length = bins.max() + 10
    counts = np.bincount(
        (bins + length * np.arange(len(a))[:, None]).ravel(), None, length * len(a)
    )
    profiles = cv2.GaussianBlur(counts.reshape(-1, length).astype(np.float32), (19, 1), 3)
    # A few numbers line up in many directions, so the guess is slightly preferred.
    best = np.argmax((profiles**2).sum(axis=1) * (1 - slopes**2 - 2 * convergences**2).ravel())
    return a[best].item(), b[best].item()
