"""Shapes and changes of coordinates in the plane."""

import numpy as np
from contourpy import contour_generator

from digitpad.arrays import Array
from digitpad.lab.playground.points import Place, View


def to_polar(xy: Array, centre: Place) -> Array:
    """Rows of (x, y) to rows of (radius, angle in radians) about `centre`."""
    x, y = (xy - centre).T
    return np.column_stack([np.hypot(x, y), np.arctan2(y, x)])


def from_polar(polar: Array, centre: Place) -> Array:
    """The way back. What `to_polar` cannot give moves to the nearest place that it can."""
    radius, angle = np.maximum(polar[:, 0], 0), np.clip(polar[:, 1], -np.pi, np.pi)
    return np.column_stack([centre[0] + radius * np.cos(angle), centre[1] + radius * np.sin(angle)])


def ball(centre: Array, radius: float, p: float) -> Array:
    """The closed outline of the places at Lp distance `radius` from `centre`.

    A diamond for p = 1, a circle for p = 2, a square for p = infinity.
    """
    angles = np.linspace(0, 2 * np.pi, 8 * 24 + 1)  # eighths of a turn, so corners stay sharp
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    outline: Array = centre + radius * rays / np.linalg.norm(rays, p, axis=1, keepdims=True)
    return outline


def mesh(view: View, lines: int = 13, steps: int = 60) -> Array:
    """Straight lines across the view in both directions: (2 * lines, steps, 2)."""
    level = np.stack(np.meshgrid(np.linspace(0, 1, steps), np.linspace(0, 1, lines)), axis=-1)
    shares = np.concatenate([level, level[..., ::-1]])
    places: Array = view[:2] + shares * np.subtract(view[2:], view[:2])
    return places


def outlines(classes: Array, view: View) -> Array:
    """The borders between a grid's classes, by marching squares. A row of NaN parts them."""
    pieces = [np.empty((0, 2))]
    for label in np.flatnonzero(np.bincount(classes.ravel()))[:-1]:  # the last has no other border
        x, y = view.steps(len(classes))
        contours = contour_generator(x, y, classes == label, line_type="ChunkCombinedNan")
        pieces += [np.asarray(contours.lines(0.5)[0][0]), np.full((1, 2), np.nan)]
    return np.vstack(pieces)


def borders(regions: Array) -> Array:
    """True for each cell of a 2-D grid whose value differs from the cell before or below it."""
    edge = np.zeros(regions.shape, bool)
    edge[1:] = regions[1:] != regions[:-1]
    edge[:, 1:] |= regions[:, 1:] != regions[:, :-1]
    return edge
