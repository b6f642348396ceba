"""Keeps NumPy's matrix library to one thread while our own threads use the cores.

Left alone, its threads spin as they wait for each other: on a busy machine one query then takes
70 ms instead of 1.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController

_LIBRARIES = ThreadpoolController()
_LOCK = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Callers take turns: the limit is the whole process's, but only its setter can lift it."""
    with _LOCK, _LIBRARIES.limit(limits=1, user_api="blas"):
        yield
