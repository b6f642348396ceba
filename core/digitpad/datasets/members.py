"""A file of a set, alike whether it lies in a folder or an archive, plain or compressed."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, cast

from digitpad.datasets.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, check_bytes
from digitpad.errors import InputError, system_cause

# zipfile raises RuntimeError for a password and NotImplementedError for an unknown compression.
UNREADABLE = (
    OSError,
    EOFError,
    RuntimeError,
    UnicodeDecodeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
_HEAD_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 24


def cause_of(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "is not text in a known encoding; save it as UTF-8"
    if isinstance(error, OSError) and error.strerror:
        return system_cause(error)
    if "encrypted" in str(error):
        return "is protected by a password; unpack it first"
    return f"is damaged or cut short ({error})"


@dataclass(frozen=True)
class Member:
    inside: PurePosixPath
    """Its path from the top of the set."""
    name: str
    """What reports call it."""
    size: int
    opener: Callable[[], IO[bytes]]
    path: Path | None = None
    """Where it lies, unless inside an archive."""

    @cached_property
    def plain(self) -> PurePosixPath:
        """In lower case and without `.gz` or `.bz2`, to tell formats and pairs apart."""
        return PurePosixPath(str(self.inside).lower().removesuffix(".gz").removesuffix(".bz2"))

    @cached_property
    def head(self) -> bytes:
        """The first bytes, or none from an unreadable file: its reader will name the cause."""
        try:
            with self.open() as stream:
                return stream.read(_HEAD_BYTES)
        except InputError:
            return b""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                # Browsers unpack downloads and keep the `.gz`, so only the content tells.
                start = stream.read(10)
                stream.seek(0)
                if start.startswith(b"\x1f\x8b"):
                    yield cast(IO[bytes], gzip.GzipFile(fileobj=stream))
                else:
                    yield bz2.BZ2File(stream) if start[:3] + start[4:] == b"BZh1AY&SY" else stream
        except UNREADABLE as error:
            raise InputError(f"{self.name}: {cause_of(error)}") from error

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        check_bytes(self.size, self.name, limit)
        with self.open() as stream:
            data = read_up_to(stream, limit + 1)
        check_bytes(len(data), self.name, limit)
        return data

    def encoding(self) -> str:
        """UTF-8, or what Excel saves. The only accent may be on the last line, so all is read."""
        from ftfy import guess_bytes

        check_bytes(self.size, self.name)
        with self.open() as stream:
            pieces = takewhile(
                len, map(stream.read, [_HEAD_BYTES] * (MAX_FILE_BYTES // _HEAD_BYTES))
            )
            return guess_bytes(b"".join(piece for piece in pieces if not piece.isascii()))[1]

    def lines(self, errors: str = "strict", encoding: str = "utf-8") -> Iterator[str]:
        check_bytes(self.size, self.name)
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding=encoding, errors=errors)
            total = 0
            while line := text.readline(MAX_LINE_LENGTH + 1):
                if len(line) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{self.name}: has a line past the limit of {MAX_LINE_LENGTH:,} characters"
                    )
                total += len(line)
                check_bytes(total, self.name)
                yield line.removeprefix("\ufeff")


def read_up_to(stream: IO[bytes], size: int) -> bytes:
    """Read in pieces, so that a false size in a header reserves no memory."""
    data = io.BytesIO()
    while piece := stream.read(min(size - data.tell(), _CHUNK_BYTES)):
        data.write(piece)
    return data.getvalue()
