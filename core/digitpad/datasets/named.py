"""The two sets that have a name in place of a path: the built-in exemplars and the user's own."""

import os
from functools import cache

import numpy as np

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.pictures import PackedBitmaps
from digitpad.errors import InputError
from digitpad.store.samples import Store
from digitpad_assets import FOLDER

BUILTIN = "builtin"
TAUGHT = "taught"


class NothingTaught(InputError):
    def __init__(self, message: str = "no sample has been taught yet") -> None:
        super().__init__(message)


def means_taught(source: object) -> bool:
    """Whether it is `taught`, or `taught:NAME` for a collection. A file so named goes first."""
    named = isinstance(source, str) and source.partition(":")[0] == TAUGHT
    return named and not os.path.exists(str(source))  # noqa: PTH110 (this one never raises)


def store_of(source: str) -> Store:
    """For a name that `means_taught`."""
    return Store(collection=source.partition(":")[2] or None)


@cache
def builtin() -> Dataset:
    """They come with their `learned` vectors, and the k-means cell of each."""
    vectors = np.load(FOLDER / "vectors.npy", allow_pickle=False)
    with np.load(FOLDER / "exemplars.npz", allow_pickle=False) as arrays:
        return Dataset(
            arrays["ids"].astype(str),
            arrays["labels"],
            arrays["source_names"][arrays["sources"]],
            PackedBitmaps(arrays["packed"]),
            name=BUILTIN,
            derived={"learned": vectors, "learned cells": arrays["cells"]},
        )


def taught_samples(store: Store, corrected: bool = True) -> Dataset:
    """Oldest first. With `corrected`, of samples with one bitmap only the newest is kept."""
    rows = store.rows()
    if corrected:
        rows = list({row[3]: row for row in rows}.values())
    ids, labels, writers, bitmaps = zip(*rows, strict=True) if rows else ((), (), (), ())
    return Dataset(
        np.array(ids, str),
        np.array(labels, str),
        np.broadcast_to(TAUGHT, len(rows)),
        PackedBitmaps(np.frombuffer(b"".join(bitmaps), np.uint8).reshape(-1, 128)),
        writers=np.array([writer or "" for writer in writers]) if any(writers) else None,
        name=TAUGHT,
    )
