"""Vectors kept on disk, since those of many exemplars take seconds to work out."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.home import cache_dir
from digitpad.recognition.settings import Settings
from digitpad.store.saving import replacing

_SPOT_CHECKS = 16
_WORTH_A_FILE = 128


def builtin_vectors(exemplars: Dataset, settings: Settings) -> Array:
    """Only the default smoothing is kept, since each such file takes 100 MB."""
    metric, packed = METRICS[settings.metric], exemplars.packed
    if settings.vectors_key in exemplars.derived:
        return exemplars.derived[settings.vectors_key]
    if metric.on_bits(settings.smoothing) or settings.smoothing != Settings.smoothing:
        return metric.vectors(packed, settings.smoothing)
    path = _path(cache_dir() / "vectors", settings)
    kept = _load(path, settings)
    if kept and np.array_equal(kept[0], packed):
        return kept[1]
    vectors = metric.vectors(packed, settings.smoothing)
    _save(path, packed, vectors)
    return vectors


def taught_vectors(packed: Packed, settings: Settings, folder: Path) -> Array:
    """Only bitmaps that are in neither the memory nor the file are turned into vectors."""
    metric = METRICS[settings.metric]
    if metric.on_bits(settings.smoothing):
        return packed
    known, path = _known_vectors(folder, settings.vectors_key), _path(folder, settings)
    keys = _keys(packed)
    if sum(key not in known for key in keys) >= _WORTH_A_FILE and (kept := _load(path, settings)):
        known.update(zip(_keys(kept[0]), kept[1], strict=True))
    if new := [row for row, key in enumerate(keys) if key not in known]:
        made = metric.vectors(packed[new], settings.smoothing)
        known.update(zip(_keys(packed[new]), made, strict=True))
    vectors = np.array([known[key] for key in keys])
    if len(new) >= _WORTH_A_FILE:
        _save(path, packed, vectors)
    return vectors


@lru_cache(maxsize=1)
def _known_vectors(folder: Path, key: str) -> dict[bytes, Array]:
    return {}


def _keys(packed: Packed) -> list[bytes]:
    keys: list[bytes] = np.ascontiguousarray(packed).view("V128").ravel().tolist()
    return keys


def _path(folder: Path, settings: Settings) -> Path:
    """Metrics with one feature map share a file."""
    features = METRICS[settings.metric].features
    return folder / f"{next(name for name in METRICS if METRICS[name].features is features)}.npz"


def _load(path: Path, settings: Settings) -> tuple[Packed, Array] | None:
    """Bitmaps and their vectors. The file is read, not mapped, or Windows could not replace it."""
    # Zip's checksum finds damage, which shows as many kinds of error. A spot check finds old code.
    with suppress(Exception), path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        packed, vectors = arrays["packed"], arrays["vectors"]
        some = slice(None, None, len(packed) // _SPOT_CHECKS + 1)
        expected = METRICS[settings.metric].vectors(packed[some], settings.smoothing)
        if np.array_equal(vectors[some], expected):
            return packed, vectors
    return None


def _save(path: Path, packed: Packed, vectors: Array) -> None:
    with suppress(OSError, InputError):  # a full or read-only disk costs only time
        path.parent.mkdir(0o700, parents=True, exist_ok=True)  # it may hold a user's handwriting
        with replacing(path, overwrite=True) as scratch, scratch.open("wb") as file:
            np.savez(file, packed=packed, vectors=vectors)
