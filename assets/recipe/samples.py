"""Labelled bitmaps from each source: ten digits, thousands of symbols, and ink that is neither."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array, Ink, Packed
from digitpad.bitmap.bits import pack
from digitpad.bitmap.normalise import normalise
from recipe import symbols
from recipe.corpus import Corpus
from recipe.forms import some_form
from recipe.hand import distort, retrace, scribble, side_by_side, write
from recipe.pen import blot, ink_of
from recipe.warp import warp

NOTHING = 10
"""The class of scribbles and the like. Digits come before it, and symbols after."""

Source = Callable[[Corpus, Generator], tuple[Ink, int]]


@dataclass(frozen=True)
class Samples:
    packed: Packed
    classes: Array

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, rows: Array | slice) -> "Samples":
        return Samples(self.packed[rows], self.classes[rows])

    @classmethod
    def of(cls, inks: Sequence[Ink] | Array, classes: Sequence[int] | Array) -> "Samples":
        bitmaps = np.array([normalise(ink) for ink in inks], np.bool_)
        return cls(pack(bitmaps), np.array(classes, np.int64))


def join(parts: Sequence[Samples]) -> Samples:
    return Samples(np.vstack([p.packed for p in parts]), np.concatenate([p.classes for p in parts]))


def draw(source: Source, count: int, corpus: Corpus, rng: Generator) -> Samples:
    """Thinning a faint image can leave nothing; those are drawn again."""
    drawn: list[tuple[Ink, int]] = []
    while len(drawn) < count:
        ink, label = source(corpus, rng)
        if np.count_nonzero(ink > 127) > 4:
            drawn.append((ink, label))
    return Samples.of([ink for ink, _ in drawn], [label for _, label in drawn])


def plain(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
    digit = int(rng.integers(10))
    return corpus.mnist(digit, rng), digit


def warped(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
    ink, digit = plain(corpus, rng)
    return warp(ink, rng), digit


def retraced(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
    """An MNIST digit written again with another pen."""
    ink, digit = plain(corpus, rng)
    return ink_of(distort(retrace(ink), rng, 0.7, 0.6), rng), digit


def strokes(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
    digit = int(rng.integers(10))
    # Only a 1 is still legible from the very fattest markers.
    width = rng.uniform(0.22, 0.5) if digit == 1 and rng.random() < 0.15 else None
    return ink_of(write(some_form(str(digit), rng), rng), rng, width), digit


def printed(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
    digit = int(rng.integers(10))
    glyph = corpus.glyph(int(rng.integers(len(corpus.atlas.glyphs))), str(digit))
    glyph = glyph[6:66, :56]
    if rng.random() < 0.5:  # small print out of focus: bold, with its counters nearly closed
        blurred = cv2.GaussianBlur(glyph.astype(np.float32), (0, 0), rng.uniform(1.5, 3.6))
        glyph = np.minimum(blurred * (rng.uniform(215, 330) / blurred.max()), 255).astype(np.uint8)
        return warp(glyph, rng, rng.uniform(0, 0.4)), digit
    return warp(glyph, rng, rng.uniform(0, 0.9)), digit


def symbol(corpus: Corpus, rng: Generator, which: int | None = None) -> tuple[Ink, int]:
    which = symbols.some_symbol(corpus, rng, 0.45) if which is None else which
    width = rng.uniform(0.03, 0.11) if rng.random() < 0.85 else rng.uniform(0.11, 0.2)
    return ink_of(symbols.write_symbol(which, corpus, rng, 0.9), rng, width), NOTHING + 1 + which


def nothing(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
    """A scribble, a blot, or two digits together."""
    chance = rng.random()
    if chance < 0.4:
        return ink_of(scribble(rng), rng, rng.uniform(0.02, 0.12)), NOTHING
    if chance < 0.55:
        return blot(rng), NOTHING
    first, second = (write(some_form(str(digit), rng), rng) for digit in rng.integers(10, size=2))
    return ink_of(side_by_side(first, second, rng), rng, rng.uniform(0.02, 0.1)), NOTHING
