"""Writing a user's file or folder whole or not at all, and never over another unasked."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from digitpad.errors import InputError, system_cause


class AlreadyExists(InputError):
    """Ask the user, then try again with `overwrite`."""


@contextmanager
def replacing(path: Path, overwrite: bool) -> Iterator[Path]:
    """Give a scratch path to write to, which takes the place of `path` if the block succeeds."""
    try:
        target = path.resolve()
        _check_free(path, overwrite)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".digitpad-", dir=target.parent) as scratch:
            new = Path(scratch, "new")
            yield new
            _check_free(path, overwrite)
            _move(new, target, Path(scratch, "old"))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {system_cause(error)}") from error


def write_bytes(path: Path, content: bytes) -> None:
    """Over whatever is there."""
    with replacing(path, overwrite=True) as scratch:
        scratch.write_bytes(content)


def _check_free(path: Path, overwrite: bool) -> None:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: is not a regular file")
    if overwrite or not path.exists():
        return
    if any(path.iterdir()) if path.is_dir() else path.stat().st_size:
        raise AlreadyExists(f"{path} already exists")


def _move(new: Path, target: Path, old: Path) -> None:
    if new.is_file():
        with new.open("r+b") as file:
            os.fsync(file.fileno())
        new.replace(target)
    elif not target.exists():
        new.rename(target)
    elif not any(target.iterdir()):
        # Filled in place: a shell or a file manager may be looking at this very folder.
        for entry in sorted(new.iterdir()):
            entry.rename(target / entry.name)
    else:
        target.rename(old)
        try:
            new.rename(target)
        except BaseException:
            old.rename(target)
            raise
