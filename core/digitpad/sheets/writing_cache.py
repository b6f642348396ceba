"""What the finder saw on each page, kept out of memory until the page is read again."""

import os
import pickle
import tempfile
import threading
import weakref
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from digitpad.finder.writing import Writing


class WritingCache:
    """It spills to a temporary file that only this process holds and that goes with it.

    Safe to share between threads. On a full disk it keeps nothing, and pages are searched again.
    """

    def __init__(self) -> None:
        self._offsets: dict[Hashable, int] = {}
        self._lock = threading.Lock()

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the cache)
        weakref.finalize(self, file.close)
        return file

    def put(self, key: Hashable, writing: "Writing") -> None:
        with self._lock, suppress(OSError):
            offset = self._file.seek(0, os.SEEK_END)
            pickle.dump(writing, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
            self._offsets[key] = offset

    def get(self, key: Hashable) -> "Writing | None":
        with self._lock, suppress(OSError):
            if key in self._offsets:
                self._file.seek(self._offsets[key])
                writing: Writing = pickle.load(self._file)
                return writing
        return None
