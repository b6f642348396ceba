"""Keeps glibc's allocator from hoarding freed memory. With any other C library it does nothing."""

import ctypes
import sys

_C_LIBRARY = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


def use_one_arena() -> None:
    """By default each thread has an arena, and what one job frees is of no use to the next."""
    if mallopt := getattr(_C_LIBRARY, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def trim() -> None:
    """Give free pages back to the system."""
    if malloc_trim := getattr(_C_LIBRARY, "malloc_trim", None):
        malloc_trim(0)
