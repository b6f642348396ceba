"""The note in an exported folder: exact labels and writers, which file names cannot always hold."""

import json
from pathlib import PurePosixPath
from typing import NamedTuple

from digitpad.datasets.members import Member
from digitpad.errors import InputError

MANIFEST = "digitpad.json"
_VERSION = 1


class Entry(NamedTuple):
    label: str
    writer: str


def format_manifest(entries: dict[str, Entry]) -> str:
    """`entries` is keyed by each file's path from the manifest's folder."""
    samples = {name: entry._asdict() for name, entry in entries.items()}
    return json.dumps({"version": _VERSION, "samples": samples}, indent=1)


def read_manifest(member: Member) -> dict[PurePosixPath, Entry]:
    """Keyed by each file's path from the top of the set."""
    try:
        content = json.loads(member.read())
        version = content["version"]
        entries = {
            member.inside.parent / name: Entry(str(sample["label"]), str(sample["writer"]))
            for name, sample in content["samples"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{member.name}: is damaged; remove it to take the labels from the files' names"
        ) from error
    if version != _VERSION:
        raise InputError(f"{member.name}: was saved by a newer digitpad; upgrade to open it")
    return entries
