"""Writing a user's file or folder whole or not at all, and never over another unasked."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from digitpad.datasets.listing import is_system_file
from digitpad.datasets.manifest import MANIFEST, UNFINISHED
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
        # A plain sibling, not `tempfile`: on Windows its owner-only rights would follow the file,
        # and in a forbidden folder it retries for hours.
        new = target.with_name(f".digitpad-{os.urandom(6).hex()}")
        try:
            yield new
            _check_free(path, overwrite)
            _move(new, target)
        finally:
            _discard(new)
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
    if _holds_files(path) if path.is_dir() else path.stat().st_size:
        raise AlreadyExists(f"{path} already exists")


def _holds_files(folder: Path) -> bool:
    return not all(is_system_file(entry.name) for entry in folder.iterdir())


def _move(new: Path, target: Path) -> None:
    if new.is_file():
        with new.open("r+b") as file:
            os.fsync(file.fileno())
    if target.exists() and target.is_dir() == new.is_dir():
        with suppress(OSError):  # some disks have no permissions
            shutil.copymode(target, new)
    if new.is_file() or not target.exists():
        new.replace(target)
    elif target.samefile(os.curdir) and not _holds_files(target):
        _fill(target, new)
    else:
        old = new.with_name(f"{new.name}-old")
        target.rename(old)
        try:
            new.rename(target)
        except BaseException:
            old.rename(target)
            raise
        _discard(old)


def _fill(folder: Path, new: Path) -> None:
    """The current folder cannot be swapped under its shell, so it is marked until it is whole."""
    (folder / UNFINISHED).touch()
    for entry in sorted(new.iterdir(), key=lambda entry: entry.name != MANIFEST):
        entry.rename(folder / entry.name)
    (folder / UNFINISHED).unlink()


def _discard(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
