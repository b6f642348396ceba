"""One colour for each label, wherever it is drawn. Colours are `#rrggbb` text."""

from functools import cache
from itertools import product

import numpy as np

from digitpad.arrays import Array

# Matthew Petroff's ten colours, chosen to stay apart under colour-vision deficiency.
_DIGIT_COLOURS = (
    "#94a4a2", "#ffa90e", "#bd1f01", "#92dadd", "#832db6",
    "#a96b59", "#e76300", "#3f90da", "#b9ac70", "#717581",
)  # fmt: skip
_STRONGEST_FIRST = (7, 1, 2, 4, 0, 6, 5, 8, 3, 9)
_PALETTE_SIZE = 256
LUMA = np.array([0.299, 0.587, 0.114])

_places = {str(digit): digit for digit in range(10)}


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def _oklab(rgb: Array) -> Array:
    """Oklab, roughly: a colour space whose distances follow what the eye sees."""
    cones = [[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]]
    axes = [[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]]
    lab: Array = np.cbrt((rgb / 255) ** 2.2 @ np.transpose(cones)) @ np.transpose(axes)
    return lab


@cache
def _palette() -> list[str]:
    """Glasbey's method: each new colour is the one farthest from all those before it."""
    grid = np.array(list(product(range(40, 231, 19), repeat=3)))
    grid = grid[np.abs(grid @ LUMA - 135) < 65]  # visible on light and on dark paper
    colours, candidates, gaps = list(_DIGIT_COLOURS), _oklab(grid), np.full(len(grid), np.inf)
    for place in range(_PALETTE_SIZE):
        if place == len(colours):
            colours.append("#" + bytes(grid[gaps.argmax()].tolist()).hex())
        latest = _oklab(np.array(rgb(colours[place])))
        gaps = np.minimum(gaps, np.square(candidates - latest) @ (0.4, 1, 1))  # hue counts most
    return colours


def _colour(place: int) -> str:
    """The window opens with the digits' colours, and does not wait for the others."""
    return (_DIGIT_COLOURS if place < len(_DIGIT_COLOURS) else _palette())[place % _PALETTE_SIZE]


def label_colour(label: object) -> str:
    """A digit's colour is fixed. Any other label takes the next free one when it is first seen."""
    return _colour(_places.setdefault(str(label), len(_places)))


def series_colour(number: int) -> str:
    """For a plot's lines or a table's classes: the colours that stand out most come first."""
    strong = number < len(_STRONGEST_FIRST)
    return _colour(_STRONGEST_FIRST[number] if strong else number)
