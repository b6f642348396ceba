"""The nearest exemplars of a drawing, with the user's samples added and hidden ones left out."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.features.metrics import METRICS
from digitpad.prediction import Neighbour
from digitpad.recognition.confidence import EVIDENCE
from digitpad.recognition.exemplars import Exemplars
from digitpad.recognition.settings import TAUGHT_SCALE, UNSUPPORTED_SCALE, Settings
from digitpad.recognition.space import Space


@dataclass(frozen=True)
class Found:
    """Arrays of shape (n, k), nearest first."""

    distances: Array
    codes: Array
    """Each neighbour's label, as its place in `Neighbourhood.classes`."""
    rows: Array
    """Rows of the exemplars; the taught samples follow their last row."""
    scales: Array


class Neighbourhood:
    """Taught samples have a small index of their own, so teaching never rebuilds the large one."""

    def __init__(
        self, space: Space, taught: Exemplars | None = None, hidden: Collection[str] = ()
    ) -> None:
        self.space = space
        self._taught = _taught_space(taught, space.settings) if taught else None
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
        scales = np.ones(rows.shape)
        if self._taught:
            own, own_rows = self._taught.search(packed, min(k, len(self._taught.codes)), vectors)
            own_rows += count
            nearby = self._codes[rows[:, np.newaxis, :EVIDENCE]]
            supported = (self._codes[own_rows][..., np.newaxis] == nearby).any(axis=2)
            own_scales = np.where(supported, TAUGHT_SCALE, UNSUPPORTED_SCALE)
            # In front, so that the stable sort puts a taught sample first among equals.
            distances = np.hstack([own * own_scales, distances])
            rows, scales = np.hstack([own_rows, rows]), np.hstack([own_scales, scales])
        order = np.argsort(distances, axis=1, kind="stable")[:, :k]
        distances, rows, scales = (
            np.take_along_axis(each, order, 1) for each in (distances, rows, scales)
        )
        return Found(distances, self._codes[rows], rows, scales)

    def neighbour(self, row: int, distance: float, scale: float) -> Neighbour:
        exemplars = self.space.exemplars
        if self._taught and row >= len(exemplars):
            exemplars, row = self._taught.exemplars, row - len(exemplars)
        return Neighbour(
            exemplars.ids.item(row),
            exemplars.labels.item(row),
            distance,
            exemplars.sources.item(row),
            exemplars.packed[row],
            scale,
        )


@lru_cache(maxsize=1)
def _known_vectors(geometry: Settings) -> dict[bytes, Array]:
    return {}


def _taught_space(taught: Exemplars, settings: Settings) -> Space:
    """Only bitmaps that are new since the last lesson are turned into vectors."""
    known = _known_vectors(settings.geometry)
    keys = [row.tobytes() for row in taught.packed]
    new = [n for n, key in enumerate(keys) if key not in known]
    vectors = METRICS[settings.metric].vectors(taught.packed[new], settings.smoothing)
    known.update(zip((keys[n] for n in new), vectors, strict=True))
    return Space(taught, settings, vectors=np.array([known[key] for key in keys]))
