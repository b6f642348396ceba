"""The one way that kernels are compiled and spread over the cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

CORES = numba.config.NUMBA_NUM_THREADS
_POOL = ThreadPoolExecutor(CORES, thread_name_prefix="digitpad")


def kernel(function: F) -> F:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def in_parts(work: Callable[[slice], T], count: int, size: int) -> list[T]:
    """Call `work` on all cores for each run of `size` rows out of `count`; results in order."""
    parts = [slice(start, min(start + size, count)) for start in range(0, count, size)]
    return list(map(work, parts) if len(parts) < 2 else _POOL.map(work, parts))
