"""Level and upright rules together, with their crossings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad.arrays import Array
from digitpad.tables.rules import Rules, crossings

MIN_CELL = 9
"""Rules closer than this many pixels have no cell between them."""


@dataclass(frozen=True)
class Lattice:
    """Level and upright rules, and what is drawn between their crossings.

    Everything is worked out for the level rules; `T` gives the same for the upright ones.
    """

    level: Rules
    upright: Rules
    x: Array
    y: Array

    @classmethod
    def of(cls, level: Rules, upright: Rules) -> "Lattice":
        return cls(level, upright, *crossings(level, upright))

    @cached_property
    def T(self) -> "Lattice":
        return Lattice(self.upright, self.level, self.y.T, self.x.T)

    def take(self, rows: Array, columns: Array) -> "Lattice":
        both = np.ix_(rows, columns)
        return Lattice(self.level[rows], self.upright[columns], self.x[both], self.y[both])

    @cached_property
    def edges(self) -> Array:
        """Shape (level rules, upright rules - 1): the share of each cell's wall that is drawn."""
        return self.level.coverage(self.x[:, :-1], self.x[:, 1:])

    @cached_property
    def joints(self) -> Array:
        """Shape (level rules, upright rules): True where both rules reach their crossing."""
        return np.asarray(self.level.reaches(self.x) & self.upright.reaches(self.y.T).T)

    @cached_property
    def widths(self) -> Array:
        """The width of each column."""
        return np.asarray(np.diff(self.x.mean(axis=0)))
