"""The raw material of every generated sample: MNIST's digits and the fonts' glyphs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from recipe import fonts
from recipe.hand import retrace
from recipe.mnist import load_mnist

TRAINED_ON = 57_000
"""The rest of MNIST's training part is kept from the networks, for calibration."""


@dataclass(frozen=True, eq=False)
class Corpus:
    images: Array
    digits: Array
    atlas: fonts.Atlas

    @classmethod
    def load(cls, work: Path, rows: slice = slice(TRAINED_ON)) -> "Corpus":
        images, digits = load_mnist(work)
        return cls(images[rows], digits[rows], fonts.load_atlas(work))

    def mnist(self, digit: int, rng: Generator) -> Array:
        """One image of this digit."""
        rows = self._rows[digit]
        image: Array = self.images[rows[rng.integers(len(rows))]]
        return image

    def glyph(self, font: int, character: str) -> Array:
        glyph: Array = self.atlas.glyphs[font, fonts.CHARACTERS.index(character)]
        return glyph

    def glyph_strokes(self, font: int, character: str) -> list[Array]:
        if (font, character) not in self._traced:
            self._traced[font, character] = retrace(self.glyph(font, character))
        return self._traced[font, character]

    def script_strokes(self, row: int) -> list[Array]:
        if row not in self._traced:
            self._traced[row] = retrace(self.atlas.scripts[row])
        return self._traced[row]

    @cached_property
    def _rows(self) -> list[Array]:
        return [np.flatnonzero(self.digits == digit) for digit in range(10)]

    @cached_property
    def _traced(self) -> dict[object, list[Array]]:
        return {}
