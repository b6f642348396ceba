"""Seeded sets of labelled bitmaps, from each source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array, Ink, Packed
from digitpad.bitmap.bits import pack
from digitpad.bitmap.normalise import normalise
from recipe import fonts
from recipe.forms import Form, forms
from recipe.hand import scribble, side_by_side, write
from recipe.pen import blot, ink_of
from recipe.warp import warp

NO_DIGIT = 10

# Rare forms of digits are drawn less often; marks that come close to a digit, more often.
_SHARES = {
    **dict.fromkeys(["square", "slashed", "foot_only", "three_closed", "tent", "spiral"], 0.5),
    **dict.fromkeys(["plus", "tall_plus", "y_looped", "y_tight_loop", "y_leaning"], 3),
    **dict.fromkeys(["W", "w", "w_narrow", "w_round", "y"], 1.5),
}


@dataclass(frozen=True)
class Samples:
    packed: Packed
    digits: Array

    def __len__(self) -> int:
        return len(self.digits)

    def __getitem__(self, rows: Array | slice) -> "Samples":
        return Samples(self.packed[rows], self.digits[rows])

    def inked(self) -> "Samples":
        """Thinning a faint image can leave nothing."""
        return self[np.flatnonzero(self.packed.any(axis=1))]


def join(parts: Sequence[Samples]) -> Samples:
    return Samples(np.vstack([p.packed for p in parts]), np.concatenate([p.digits for p in parts]))


def _collect(digits: Array, draw: Callable[[int], Ink]) -> Samples:
    packed = np.vstack([pack(normalise(draw(row))) for row in range(len(digits))])
    return Samples(packed, digits.astype(np.int64))


def plain(images: Array, digits: Array) -> Samples:
    return _collect(digits, lambda row: images[row])


def warped(images: Array, digits: Array, rng: Generator) -> Samples:
    samples = _collect(digits, lambda row: warp(images[row], rng))
    return samples.inked()


def _some_form(digit: int, rng: Generator) -> Form:
    return _some_of([form for form in forms("digits") if form.label == str(digit)], rng)


def _some_of(choices: Sequence[Form], rng: Generator) -> Form:
    shares = np.cumsum([_SHARES.get(form.name, 1) for form in choices])
    return choices[int(np.searchsorted(shares, rng.random() * shares[-1]))]


def strokes(count: int, rng: Generator) -> Samples:
    digits = np.arange(count) % 10

    def draw(row: int) -> Ink:
        # Only a 1 is still legible from the very fattest markers.
        fattest = digits[row] == 1 and rng.random() < 0.14
        width = rng.uniform(0.22, 0.5) if fattest else None
        return ink_of(write(_some_form(digits[row], rng), rng), rng, width)

    return _collect(digits, draw)


def _some_glyph(character: str, rng: Generator) -> Ink:
    glyph = fonts.glyph(fonts.FILES[rng.integers(len(fonts.FILES))], character)
    return warp(glyph, rng, rng.uniform(0, 0.9))


def printed(count: int, rng: Generator) -> Samples:
    digits = np.arange(count) % 10
    samples = _collect(digits, lambda row: _some_glyph(str(digits[row]), rng))
    return samples.inked()


def no_digits(count: int, rng: Generator) -> Samples:
    """Signs, letters, scribbles, blots, and digits in pairs."""
    others = forms("others")

    def draw(_: int) -> Ink:
        kind = rng.random()
        if kind < 0.5:
            return ink_of(write(_some_of(others, rng), rng), rng)
        if kind < 0.64:
            return _some_glyph(fonts.NO_DIGITS[rng.integers(len(fonts.NO_DIGITS))], rng)
        if kind < 0.81:
            return ink_of(scribble(rng), rng, rng.uniform(0.02, 0.12))
        if kind < 0.85:
            return blot(rng)
        first, second = (write(_some_form(digit, rng), rng) for digit in rng.integers(10, size=2))
        return ink_of(side_by_side(first, second, rng), rng, rng.uniform(0.02, 0.1))

    return _collect(np.full(count, NO_DIGIT), draw)
