"""The nearest exemplars of a drawing, with the user's samples added and hidden ones left out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.prediction import Neighbour
from digitpad.recognition.exemplars import Exemplars
from digitpad.recognition.settings import TAUGHT_SCALE
from digitpad.recognition.space import Space


@dataclass(frozen=True)
class Found:
    """Arrays of shape (n, k), nearest first."""

    distances: Array
    codes: Array
    """Each neighbour's label, as its place in `Neighbourhood.classes`."""
    rows: Array
    """Rows of the exemplars; the taught samples follow their last row."""


class Neighbourhood:
    """Taught samples have a small index of their own, so teaching never rebuilds the large one."""

    def __init__(
        self, space: Space, taught: Exemplars | None = None, hidden: Collection[str] = ()
    ) -> None:
        self.space = space
        self._taught = Space(taught, space.settings) if taught else None
        self._hidden = (
            np.flatnonzero(np.isin(space.exemplars.ids, list(hidden))) if hidden else np.empty(0)
        )
        spaces = [space, self._taught] if self._taught else [space]
        self.classes = np.unique(np.concatenate([each.classes for each in spaces]))
        self._codes = np.concatenate(
            [np.searchsorted(self.classes, each.classes)[each.codes] for each in spaces]
        )

    def __len__(self) -> int:
        return len(self._codes) - len(self._hidden)

    def search(self, packed: Packed, k: int) -> Found:
        vectors = self.space.transform(packed)
        count = len(self.space.exemplars)
        distances, rows = self.space.search(packed, min(k + len(self._hidden), count), vectors)
        distances[np.isin(rows, self._hidden)] = np.inf
        if self._taught:
            own, own_rows = self._taught.search(packed, min(k, len(self._taught.codes)), vectors)
            # In front, so that the stable sort puts a taught sample first among equals.
            distances = np.hstack([own * TAUGHT_SCALE, distances])
            rows = np.hstack([own_rows + count, rows])
        order = np.argsort(distances, axis=1, kind="stable")[:, :k]
        rows = np.take_along_axis(rows, order, 1)
        return Found(np.take_along_axis(distances, order, 1), self._codes[rows], rows)

    def neighbour(self, row: int, distance: float) -> Neighbour:
        exemplars = self.space.exemplars
        if self._taught and row >= len(exemplars):
            exemplars, row = self._taught.exemplars, row - len(exemplars)
        return Neighbour(
            exemplars.ids.item(row),
            exemplars.labels.item(row),
            distance,
            exemplars.sources.item(row),
            exemplars.packed[row],
        )
