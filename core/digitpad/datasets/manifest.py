"""The note in an exported folder: exact labels and writers, which file names cannot always hold."""

import json
import unicodedata
from pathlib import PurePath
from typing import NamedTuple

from digitpad.datasets.members import Member
from digitpad.errors import InputError

MANIFEST = "digitpad.json"
UNFINISHED = "digitpad-unfinished"
"""A file that lies in a folder only while an export is moving in."""
_VERSION = 1


class Entry(NamedTuple):
    label: str
    writer: str


def path_key(path: PurePath | str) -> str:
    """Equal for names that Windows or macOS takes for one: case and Unicode form are ignored."""
    return unicodedata.normalize("NFD", PurePath(path).as_posix().upper().casefold())


def format_manifest(entries: dict[str, Entry]) -> str:
    """`entries` is keyed by each file's path from the manifest's folder."""
    samples = {name: entry._asdict() for name, entry in entries.items()}
    return json.dumps({"version": _VERSION, "samples": samples}, indent=1)


def read_manifest(member: Member) -> dict[str, Entry]:
    """Keyed by the `path_key` of each file's path from the top of the set."""
    top = member.inside.parent
    try:
        content = json.loads(member.read())
        version = content["version"]
        entries = {
            path_key(top / name): Entry(str(sample["label"]), str(sample["writer"]))
            for name, sample in content["samples"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{member.name}: is damaged; remove it to take the labels from the files' names"
        ) from error
    if version != _VERSION:
        raise InputError(f"{member.name}: was saved by a newer digitpad; upgrade to open it")
    return entries
