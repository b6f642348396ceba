"""The one way that kernels are compiled and spread over the cores."""

import tempfile
import zlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from digitpad.home import cache_dir

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

CORES: int = numba.config.NUMBA_NUM_THREADS
_HELPERS = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="digitpad")


def kernel(function: F) -> F:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    return _kept_on_disk(function)


def lean_kernel(function: F) -> F:
    """A `kernel` that makes no arrays, and so is spared counting references to them."""
    return _kept_on_disk(function, _nrt=False)


def step(function: F) -> F:
    """A part of lean kernels that Python never calls, and that so compiles sooner."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


def inlined_step(function: F) -> F:
    """A `step` in an innermost loop, where a call would cost more than the work."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def _compiled(function: F, **options: bool) -> F:
    decorate = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    return cast(F, decorate(function))


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that its compiler needs, and SciPy: a third of a short
        # command's time. Finished machine code needs only the runtime.
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs a compilation at the next start, no more
            super().save_overload(signature, compiled)


def _kept_on_disk(function: F, **options: bool) -> F:
    dispatcher: Any = _compiled(function, **options)
    if folder := _cache_folder(Path(function.__code__.co_filename).parent):
        # The cache reads this setting once, here; other users of numba keep their own.
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher._cache = _QuickCache(function)
        finally:
            numba.config.CACHE_DIR = before
    return cast(F, dispatcher)


@cache
def _cache_folder(package: Path) -> Path | None:
    """The first writable place for a package's machine code, or None to compile at each start."""
    # numba notices a change to a kernel's own file only, not to the files of the steps it calls.
    sources = (path.read_bytes() for path in sorted(package.glob("*.py")))
    compiled = b"".join(text for text in sources if b"digitpad.jit" in text or b"numba" in text)
    name = f"kernels-{zlib.crc32(compiled):08x}"
    chosen = [Path(numba.config.CACHE_DIR)] if numba.config.CACHE_DIR else []
    for parent in (*chosen, package / "__pycache__", cache_dir()):
        try:
            (parent / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=parent / name).close()
        except OSError:
            continue
        return parent / name
    return None


def in_parts(work: Callable[[slice], T], count: int, size: int) -> list[T]:
    """Call `work` on all cores for each run of `size` rows out of `count`; results in order.

    The calling thread works too, and never waits for a helper that has not begun. So calls may be
    nested, and a short call does not queue behind a long one from another thread.
    """
    starts = range(0, count, size)
    waiting = deque(starts)
    results: dict[int, T] = {}

    def drain() -> None:
        try:
            while True:
                try:
                    start = waiting.popleft()
                except IndexError:
                    return
                results[start] = work(slice(start, min(start + size, count)))
        finally:
            waiting.clear()  # after an error or a cancellation, no further part begins

    helpers = []
    with suppress(RuntimeError):  # a thread that outlives the main one is refused any help
        helpers = [_HELPERS.submit(drain) for _ in range(min(CORES, len(starts)) - 1)]
    try:
        drain()
    finally:
        failures = [helper.exception() for helper in helpers if not helper.cancel()]
    for failure in filter(None, failures):
        raise failure
    return [results[start] for start in starts]
