"""The one way that kernels are compiled and spread over the cores."""

import hashlib
import pickle
import sys
import zlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from digitpad.home import cache_dir

CORES: int = numba.config.NUMBA_NUM_THREADS
_HELPERS = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="digitpad")


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    return _kept_on_disk(function)


def lean_kernel[F: Callable[..., Any]](function: F) -> F:
    """A `kernel` that makes no arrays, and so is spared counting references to them."""
    return _kept_on_disk(function, _nrt=False)


def step[F: Callable[..., Any]](function: F) -> F:
    """A part of lean kernels that Python never calls, and that so compiles sooner."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


def inlined_step[F: Callable[..., Any]](function: F) -> F:
    """A `step` in an innermost loop, where a call would cost more than the work."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def _compiled[F: Callable[..., Any]](function: F, **options: bool) -> F:
    decorate = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    return cast(F, decorate(function))


class _KernelCache(NullCache):  # type: ignore[misc]
    """One file for each compiled signature, named by a hash of all that it depends on.

    It rests on private parts of numba, whose own `cache=True` imports the whole compiler just to
    load a kernel, misses a change to a step in another file, fails on a damaged file, and goes by
    modification times, which an installer does not keep.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        self._package = Path(function.__globals__["__file__"]).parent

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        for path in self._paths(signature, context):
            with suppress(OSError, zlib.error):  # zlib's checksum finds any damage
                payload = pickle.loads(zlib.decompress(path.read_bytes()))
                return CompileResult._rebuild(context, *payload)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process only
            return
        content = zlib.compress(serialize.dumps(compiled._reduce()))
        for path in self._paths(signature, compiled.target_context):
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)  # a half-written file fails its checksum
                return

    def _paths(self, signature: Any, context: Any) -> list[Path]:
        """Where the file may be, in order of preference."""
        processor = context.codegen().magic_tuple()
        versions = numba.__version__, sys.implementation.cache_tag, _source_hash(self._package)
        key = hashlib.sha256(repr((signature, processor, versions)).encode()).hexdigest()[:20]
        chosen = [Path(numba.config.CACHE_DIR)] if numba.config.CACHE_DIR else []
        folders = (*chosen, self._package / "__pycache__", cache_dir() / "kernels")
        return [folder / f"{self._name}-{key}.nbc" for folder in folders]


@cache
def _source_hash(package: Path) -> int:
    """Of a package's kernels and steps. A frozen build without sources goes by its executable."""
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    compiled = [text for text in sources if b"digitpad.jit" in text or b"numba" in text]
    return zlib.crc32(b"".join(compiled) or Path(sys.executable).read_bytes())


def _kept_on_disk[F: Callable[..., Any]](function: F, **options: bool) -> F:
    dispatcher: Any = _compiled(function, **options)
    dispatcher._cache = _KernelCache(function)
    # The hook reads every installed package's entry points, and imports numba's extensions.
    dispatcher._compilation_chain_init_hook = lambda: None
    return cast(F, dispatcher)


def parallel_map[T](work: Callable[[slice], T], count: int, size: int) -> list[T]:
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
