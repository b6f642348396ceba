"""The built-in exemplars' vectors under other metrics, kept on disk since they take seconds."""

import zlib
from contextlib import suppress
from pathlib import Path
from tokenize import TokenError

import numpy as np

from digitpad.arrays import Array, Packed
from digitpad.errors import InputError
from digitpad.features.metrics import Metric
from digitpad.home import cache_dir
from digitpad.store.saving import replacing

_SPOT_CHECKS = 16


def cached_vectors(metric: Metric, packed: Packed, smoothing: float) -> Array:
    """As `metric.vectors`. One file is kept for each feature map; a doubtful one is made again."""
    folder, name = cache_dir() / "vectors", str(metric.features).rpartition(":")[2]
    some = slice(None, None, len(packed) // _SPOT_CHECKS + 1)
    older = list(folder.glob(f"{name}-*.npy"))
    for path in older:
        with suppress(OSError, ValueError, TypeError, SyntaxError, TokenError):
            kept: Array = np.asarray(np.lib.format.open_memmap(path, "r"))
            # The name vouches for the exemplars and the file; the spot check, for the code.
            if path == _path(folder, name, packed, kept) and np.array_equal(
                kept[some], metric.vectors(packed[some], smoothing)
            ):
                return kept
    vectors = metric.vectors(packed, smoothing)
    with suppress(OSError, InputError):  # a full or read-only disk costs only time
        for path in older:
            path.unlink()
        with (
            replacing(_path(folder, name, packed, vectors), overwrite=True) as scratch,
            scratch.open("wb") as file,
        ):
            np.save(file, vectors)
    return vectors


def _path(folder: Path, name: str, packed: Packed, vectors: Array) -> Path:
    return folder / f"{name}-{zlib.crc32(vectors.data, zlib.crc32(packed.data)):08x}.npy"
