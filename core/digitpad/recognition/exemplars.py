"""Labelled bitmaps to compare a drawing with: the built-in ones, a data set's or the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.bitmap.bits import pack
from digitpad.progress import Progress, silent
from digitpad_assets import FOLDER

if TYPE_CHECKING:
    from digitpad.datasets.part import Part
    from digitpad.store.samples import Sample

BUILTIN = "builtin"
TAUGHT = "taught"


@dataclass(frozen=True, eq=False)
class Exemplars:
    name: str
    ids: Array
    labels: Array
    sources: Array
    packed: Packed
    vectors: Mapping[str, Array] = field(default_factory=dict)
    """Vectors that come ready made, by metric."""
    cells: Mapping[str, Array] = field(default_factory=dict)
    """The search cell of each of those vectors."""

    def __len__(self) -> int:
        return len(self.packed)

    def take(self, rows: Array | Sequence[int] | slice) -> "Exemplars":
        chosen = np.arange(len(self))[rows]
        return Exemplars(
            self.name,
            self.ids[chosen],
            self.labels[chosen],
            self.sources[chosen],
            self.packed[chosen],
            {metric: vectors[chosen] for metric, vectors in self.vectors.items()},
            {metric: cells[chosen] for metric, cells in self.cells.items()},
        )

    def after(self, first: "Exemplars") -> "Exemplars":
        """Both as one list, without ready-made vectors."""
        return Exemplars(
            self.name,
            np.concatenate([first.ids, self.ids]),
            np.concatenate([first.labels, self.labels]),
            np.concatenate([first.sources, self.sources]),
            np.concatenate([first.packed, self.packed]),
        )

    @classmethod
    def of_part(cls, part: "Part", progress: Progress = silent, name: str = "set") -> "Exemplars":
        ids, sources = np.asarray(part.names, dtype=str), np.full(len(part), "set")
        return cls(name, ids, part.labels, sources, pack(part.bitmaps(progress)))

    @classmethod
    def of_samples(cls, samples: Sequence["Sample"]) -> "Exemplars":
        return cls(
            TAUGHT,
            np.array([sample.id for sample in samples], dtype=str),
            np.array([sample.label for sample in samples], dtype=str),
            np.full(len(samples), TAUGHT),
            pack(np.array([sample.bitmap for sample in samples], dtype=np.bool_)),
        )


Train = str | PathLike[str] | Exemplars
"""`builtin`, the path of a data set, or exemplars already loaded."""


@cache
def builtin() -> Exemplars:
    with np.load(FOLDER / "exemplars.npz", allow_pickle=False) as arrays:
        return Exemplars(
            BUILTIN,
            arrays["ids"].astype(str),
            arrays["labels"],
            arrays["source_names"][arrays["sources"]],
            arrays["packed"],
            {"learned": np.load(FOLDER / "vectors.npy", allow_pickle=False)},
            {"learned": arrays["cells"]},
        )


def is_builtin(exemplars: Exemplars) -> bool:
    """All of them, and not a part."""
    return exemplars.name == BUILTIN and exemplars is builtin()


def open_exemplars(train: Train, progress: Progress = silent) -> Exemplars:
    """A data set gives its training part or, without one, all of its samples."""
    if isinstance(train, Exemplars):
        return train
    if train == BUILTIN:
        return builtin()
    from digitpad.datasets.open import open_part
    from digitpad.datasets.sections import Role

    path = Path(train)
    return Exemplars.of_part(open_part(path, Role.TRAIN, progress), progress, path.name)
