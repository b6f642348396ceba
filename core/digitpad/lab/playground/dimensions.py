"""The curse of dimensionality: in enough dimensions, all points are about equally far."""

from functools import cache

import numpy as np

from digitpad.plots.plot import Line, Plot
from digitpad.search.index import Index

DIMENSIONS = tuple(2**power for power in range(11))
POINTS = 200
QUERIES = 20


@cache
def converging_distances(p: float) -> Plot:
    """The nearest and farthest of random points in a unit cube, over the mean distance to them."""
    rng = np.random.default_rng(0)
    nearest, farthest = [], []
    for dimensions in DIMENSIONS:
        index = Index(rng.random((POINTS, dimensions)), "minkowski", p)
        distances, _ = index.search(rng.random((QUERIES, dimensions)), POINTS)
        relative = distances / distances.mean(axis=1, keepdims=True)
        nearest.append(float(relative[:, 0].mean()))
        farthest.append(float(relative[:, -1].mean()))
    lines = [Line("farthest", DIMENSIONS, farthest), Line("nearest", DIMENSIONS, nearest)]
    title, axes = "Near and far converge", ("dimensions", "distance / mean")
    caption = f"Among {POINTS} random points in a unit cube, with p = {p:g}."
    return Plot(title, *axes, lines, percent=False, log_x=True, caption=caption)
