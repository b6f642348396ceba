"""Which files a folder or an archive holds, without the litter that systems leave in them."""

import io
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from digitpad.datasets.limits import MAX_ARCHIVE_BYTES, check_bytes, check_samples
from digitpad.datasets.members import UNREADABLE, Member, cause_of
from digitpad.errors import InputError

_LITTER = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir", ".ds_store"}
_COMPANION = re.compile(r"labels|meta|names|mapping|\.npy$", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    name: str
    members: list[Member]
    companions: list[Member]
    """Where a reader looks for labels: the members, or the files beside a file that was named."""
    label: str | None = None
    """The column of a table that the user chose for the labels."""


def is_litter(name: str) -> bool:
    return name.startswith(".") or is_system_file(name)


def is_system_file(name: str) -> bool:
    """What a file manager leaves and can make again. Other hidden files may be the user's."""
    return name.startswith("._") or name.lower() in _LITTER


def natural_order(name: str) -> str:
    """A sort key that puts `2.png` before `10.png`."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name)


def walk(folder: str, refused: Callable[[OSError], None]) -> Iterator[str]:
    """Yield every file below `folder`, in natural order, holding one folder's names at a time."""
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=refused, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted((name for name in folders if not is_litter(name)), key=natural_order)
        files.sort(key=natural_order)
        prefix = os.path.join(parent, "")  # noqa: PTH118 (the folder stays as it was typed)
        yield from (prefix + name for name in files if not is_litter(name))


def list_set(path: Path) -> Listing:
    try:
        if path.is_dir():
            members = _folder_members(path)
            return Listing(str(path), members, members)
        path.stat()
        if not path.is_file():
            raise InputError(f"{path}: is not a file or a folder")
        file = file_member(path, path.name)
        if is_archive(file):
            members = unpack(file, PurePosixPath())
            return Listing(str(path), members, members)
        beside = [
            file_member(other, other.name)
            for other in path.parent.iterdir()
            if _COMPANION.search(other.name) and other.is_file()
        ]
        return Listing(str(path), [file], beside)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {cause_of(error)}") from error


def is_archive(member: Member) -> bool:
    return member.plain.suffix in {".zip", ".tar", ".tgz"}


def unpack(archive: Member, prefix: PurePosixPath) -> list[Member]:
    """List an archive's files as if they lay under `prefix`. Nothing is written to disk."""
    entries = _zip_entries if archive.plain.suffix == ".zip" else _tar_entries
    members = []
    try:
        for name, size, opener in entries(archive):
            inside = PurePosixPath(name.replace("\\", "/").lstrip("/"))
            if inside.name and not any(map(is_litter, inside.parts)):
                members.append(Member(prefix / inside, str(prefix / inside), size, opener))
                check_samples(len(members), archive.name)
    except (*UNREADABLE, tarfile.TarError) as error:
        raise InputError(f"{archive.name}: {cause_of(error)}") from error
    return sorted(members, key=lambda member: natural_order(member.name))


_Entries = Iterator[tuple[str, int, Callable[[], IO[bytes]]]]


def _zip_entries(archive: Member) -> _Entries:
    # Members are read on demand, long after listing, so the archive must outlive any open file.
    bundle = zipfile.ZipFile(archive.path or io.BytesIO(archive.read()))
    files = [entry for entry in bundle.infolist() if not entry.filename.endswith(("/", "\\"))]
    check_bytes(sum(entry.file_size for entry in files), archive.name, MAX_ARCHIVE_BYTES)
    for entry in files:
        yield entry.filename, entry.file_size, partial(bundle.open, entry)


def _tar_entries(archive: Member) -> _Entries:
    with archive.open() as stream, tarfile.open(fileobj=stream, mode="r|") as bundle:
        for entry in bundle:
            check_bytes(entry.offset_data + entry.size, archive.name)
            if entry.isfile() and (content := bundle.extractfile(entry)):
                yield entry.name, entry.size, partial(io.BytesIO, content.read())


def _folder_members(folder: Path) -> list[Member]:
    def refuse(error: OSError) -> None:
        raise error

    members = []
    for name in walk(str(folder), refuse):
        path = Path(name)
        # A dangling link stays, to be reported; a pipe or a device would block its reader.
        if path.is_file() or not path.exists():
            members.append(file_member(path, path.relative_to(folder).as_posix()))
            check_samples(len(members), str(folder))
    return members


def file_member(path: Path, inside: str) -> Member:
    size = path.stat().st_size if path.exists() else 0
    return Member(PurePosixPath(inside), str(path), size, lambda: path.open("rb"), path)
