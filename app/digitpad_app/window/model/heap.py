"""glibc keeps what each thread has freed, which came to 100 MB after some minutes of use."""

import ctypes
import sys

_M_ARENA_MAX = -8
_C_LIBRARY = ctypes.CDLL(None) if sys.platform == "linux" else None


def share_between_threads() -> None:
    if mallopt := getattr(_C_LIBRARY, "mallopt", None):
        mallopt(_M_ARENA_MAX, 2)


def hand_back_freed_memory() -> None:
    if malloc_trim := getattr(_C_LIBRARY, "malloc_trim", None):
        malloc_trim(0)
