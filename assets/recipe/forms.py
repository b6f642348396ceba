"""The stroke templates: reading their notation, and tracing a form's path."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array

_STEPS = np.linspace(0, 1, 8, endpoint=False)[:, np.newaxis]

# Common forms are drawn more often, and rare ones less.
_SHARES = {
    "bare": 9,
    **dict.fromkeys(["plain", "oval", "continental", "open", "barred", "crossed", "straight"], 2.5),
    **dict.fromkeys(["long_loop", "ring_on_foot", "bar_near_foot"], 1.5),
    **dict.fromkeys(["square", "slashed", "foot_only", "three_closed", "spiral", "headless"], 0.5),
    **dict.fromkeys(["three_like", "e_like", "left_stem", "tick_like", "rho"], 0.5),
    **dict.fromkeys(["coiled", "twice_round", "root_sign", "open_p", "dagger", "gamma"], 0.5),
    **dict.fromkeys(["looped_twice", "tall_ring", "joined_below", "bar_swung_back"], 0.6),
    "capital_b": 0.3,
}


@dataclass(frozen=True)
class Form:
    label: str
    name: str
    notation: str

    def trace(self, rng: Generator, jitter: float) -> list[Array]:
        """One way to write the form: a path of shape (n, 2) for each stroke."""

        def choose(match: re.Match[str]) -> str:
            choices = match[1].split("|")
            return choices[rng.integers(len(choices))]

        strokes = []
        for stroke in re.sub(r"\{(.*?)\}", choose, self.notation).split("/"):
            points, corners = _parsed(stroke)
            points = points + rng.normal(0, jitter, points.shape) + rng.normal(0, jitter / 2, 2)
            # A quick hand rounds some corners off, and makes a loop of others.
            if corners[1:-1].any() and rng.random() < 0.07:
                points, corners = _looped(points, corners, rng)
            strokes.append(curve(points, corners & (rng.random() < 0.85)))
        return strokes


def _looped(points: Array, corners: Array, rng: Generator) -> tuple[Array, Array]:
    """The pen overshoots one corner, and comes round to cross its own line."""
    n = rng.choice(np.flatnonzero(corners[1:-1])) + 1
    arriving, leaving = (
        step / (np.linalg.norm(step) + 1e-9) for step in np.diff(points[n - 1 : n + 2], axis=0)
    )
    turn = np.sign(arriving[0] * leaving[1] - arriving[1] * leaving[0])
    outward = 0.4 * turn * np.array([arriving[1], -arriving[0]])
    loop = [0.6 * arriving + outward, 0.6 * (arriving - leaving), -0.6 * leaving - outward]
    loop_points = points[n] + rng.uniform(6, 13) * np.array(loop)
    return (
        np.vstack([points[:n], loop_points, points[n + 1 :]]),
        np.concatenate([corners[:n], np.zeros(3, bool), corners[n + 1 :]]),
    )


@lru_cache(maxsize=4096)
def _parsed(stroke: str) -> tuple[Array, Array]:
    words = stroke.split()
    points = np.array([word.rstrip("!").split(",") for word in words], dtype=float)
    return points, np.array([word.endswith("!") for word in words])


@cache
def forms(file: str) -> tuple[Form, ...]:
    text = (Path(__file__).parent / "templates" / f"{file}.toml").read_text(encoding="utf-8")
    return tuple(
        Form(label, name, notation)
        for label, group in tomllib.loads(text).items()
        for name, notation in group.items()
    )


def some_form(label: str, rng: Generator) -> Form:
    """A form of a digit or, for "letter" or "sign", of one of those."""
    choices, shares = _choices(label)
    return choices[int(np.searchsorted(shares, rng.random() * shares[-1]))]


@cache
def _choices(label: str) -> tuple[list[Form], Array]:
    choices = [form for form in forms("digits") + forms("others") if form.label == label]
    return choices, np.cumsum([_SHARES.get(form.name, 1) for form in choices])


def curve(points: Array, corners: Array) -> Array:
    """A cubic spline through the points, which turns sharply at the corners."""
    chords = np.diff(points, axis=0)
    lengths = np.linalg.norm(chords, axis=1, keepdims=True) + 1e-9
    headings = chords / lengths
    through = np.vstack([headings[:1], headings[:-1] + headings[1:], headings[-1:]])
    through /= np.linalg.norm(through, axis=1, keepdims=True) + 1e-9
    leaving = np.where(corners[:-1, np.newaxis], headings, through[:-1]) * lengths
    arriving = np.where(corners[1:, np.newaxis], headings, through[1:]) * lengths
    t = _STEPS[:, np.newaxis]
    spans = (
        points[:-1]
        + t * t * (3 - 2 * t) * chords
        + t * (1 - t) * ((1 - t) * leaving - t * arriving)
    )
    return np.vstack([spans.transpose(1, 0, 2).reshape(-1, 2), points[-1]])
