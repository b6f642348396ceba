"""Keeps NumPy's matrix library to one thread while our own threads use the cores.

Left alone, its threads spin as they wait for each other: on a busy machine one query then takes
70 ms instead of 1.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import ThreadpoolController

_LIBRARIES = ThreadpoolController()
_LOCK = threading.Lock()
_LIMIT = ExitStack()
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted only when the last thread leaves."""
    global _holders
    with _LOCK:
        _holders += 1
        if _holders == 1:
            _LIMIT.enter_context(_LIBRARIES.limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _LOCK:
            _holders -= 1
            if _holders == 0:
                _LIMIT.close()
