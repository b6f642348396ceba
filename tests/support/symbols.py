"""Symbols that are no digits, as a hand might draw them on the pad."""

import numpy as np

from digitpad.ink.strokes import Drawing, Stroke

PATHS = {
    "A": [[(230, 380), (320, 100), (410, 380)], [(265, 280), (375, 280)]],
    "E": [[(400, 100), (240, 100), (240, 380), (400, 380)], [(240, 240), (370, 240)]],
    "=": [[(220, 200), (420, 200)], [(220, 280), (420, 280)]],
    "star": [[(320, 100), (410, 380), (180, 205), (460, 205), (230, 380), (320, 100)]],
}


def symbol(label, seed=0):
    rng = np.random.default_rng(seed)
    paths = [(path + rng.normal(0, 5, (len(path), 2))).tolist() for path in PATHS[label]]
    return Drawing(tuple(Stroke(tuple((x, y, 1) for x, y in path), 14) for path in paths))
