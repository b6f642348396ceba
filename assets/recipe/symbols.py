"""Classes of shape that are no digit: Latin letters, signs, other scripts and invented symbols."""

import string
from functools import cache

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from recipe import fonts
from recipe.corpus import Corpus
from recipe.forms import Form, forms
from recipe.hand import distort, write

LIKE_DIGITS = "bglIoOqsSzZ"
"""People cannot tell these letters from digits either, so they have no class."""
INVENTED = 900

_ONE_SHAPE = "cpuvwx"  # small letters that look like their capitals


def _name(form: Form) -> str:
    name = form.name.split("_")[0]
    return name.upper() if name in _ONE_SHAPE else name


NAMED = sorted(
    {_name(form) for form in forms("others")}
    | set(string.ascii_letters) - set(LIKE_DIGITS + _ONE_SHAPE)
)
"""The first classes. The scripts' glyphs follow, and then the invented symbols."""


def count(corpus: Corpus) -> int:
    return len(NAMED) + len(corpus.atlas.scripts) + INVENTED


def some_symbol(corpus: Corpus, rng: Generator, named: float = 0.4) -> int:
    """`named` is the share of Latin letters and common signs."""
    return int(rng.integers(len(NAMED) if rng.random() < named else count(corpus)))


def write_symbol(symbol: int, corpus: Corpus, rng: Generator, freedom: float = 1.0) -> list[Array]:
    row = symbol - len(NAMED)
    if row >= len(corpus.atlas.scripts):
        return write(invented(row - len(corpus.atlas.scripts)), rng, freedom)
    if row >= 0:
        return distort(corpus.script_strokes(row), rng, freedom=freedom)
    name = NAMED[symbol]
    templates = _templates(name)
    if templates and (len(name) > 1 or rng.random() < 0.5):
        return write(templates[rng.integers(len(templates))], rng, freedom)
    letter = name.lower() if name.lower() in _ONE_SHAPE and rng.random() < 0.5 else name
    font = int(rng.integers(len(fonts.HAND_FONTS)))
    return distort(corpus.glyph_strokes(font, letter), rng, freedom=freedom)


@cache
def _templates(name: str) -> list[Form]:
    return [form for form in forms("others") if _name(form) == name]


@cache
def invented(seed: int) -> Form:
    """One to four strokes, each a dot, a ring or a path, which often meet each other."""
    rng = np.random.default_rng(seed)
    strokes: list[str] = []
    visited = list(rng.uniform(0, 1, (2, 2)) * (80, 100))
    count = rng.integers(1, 5)
    for _ in range(count):
        kind, start = rng.random(), rng.uniform(0, 1, 2) * (80, 100)
        if kind < 0.1 and strokes:
            points = np.array([start, start + 3])
        elif kind < 0.22 and count > 1:
            angles = np.linspace(0, 2 * np.pi, 7)
            points = start + np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(12, 40)
        else:
            length = rng.integers(5, 9) if count == 1 else rng.integers(2, 8 - count)
            points = rng.integers(0, 5, (length, 2)) * (20, 25) + rng.normal(0, 4, (length, 2))
            if rng.random() < 0.5:
                points[0] = visited[rng.integers(len(visited))]
        visited += list(points)
        sharp = rng.random(len(points)) < rng.choice([0, 0.4, 1]) * (kind >= 0.22)
        words = (
            f"{x:.0f},{y:.0f}{'!' * corner}"
            for (x, y), corner in zip(points, sharp.tolist(), strict=True)
        )
        strokes.append(" ".join(words))
    return Form("invented", str(seed), " / ".join(strokes))
