"""The one way in: a path to a data set."""

from dataclasses import replace
from itertools import takewhile
from os import PathLike
from pathlib import Path, PurePosixPath

import numpy as np

from digitpad.datasets.bundled import BUNDLED, load_bundled
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.diagnosis import diagnose
from digitpad.datasets.listing import Listing, is_archive, list_set, unpack
from digitpad.datasets.named import (
    BUILTIN,
    NothingTaught,
    builtin,
    means_taught,
    store_of,
    taught_samples,
)
from digitpad.datasets.pictures import Normalised
from digitpad.datasets.readers import READERS, find_small_tables
from digitpad.datasets.sections import Role, Section, Unlabelled, role_of
from digitpad.errors import InputError
from digitpad.progress import Progress, silent

_MAX_ARCHIVES = 16
_FILES_TO_DIAGNOSE = 16


def open_dataset(
    path: str | PathLike[str],
    progress: Progress = silent,
    only: Role | None = None,
    label: str | None = None,
) -> Dataset:
    """Read a labelled set.

    Parameters
    ----------
    path : a folder, an archive or one file in any format of `READERS`; or "builtin" for the
        built-in exemplars, "taught" for the user's own samples, or "taught:NAME" for a collection;
        or "uci-digits", "iris" or "wine", which need no download
    progress : called with (done, total)
    only : a set of two parts has just this one read, and so comes as a set of one
    label : the column of a table that holds the labels, by name or by number from 1

    Examples
    --------
    >>> sorted(set(open_dataset("builtin").sources.tolist()))
    ['font', 'mnist', 'strokes']
    """
    if path == BUILTIN:
        return builtin()
    if means_taught(path):
        if not (samples := taught_samples(store_of(str(path)))):
            raise NothingTaught
        return samples
    if isinstance(path, str) and path in BUNDLED and not Path(path).exists():
        return load_bundled(path)
    if path == "":
        raise InputError("the set's name is empty; the current folder is `.`")
    listing = replace(list_set(Path(path)), label=label)
    notes: list[str] = []
    train, test, left_out = _split(_find(listing, notes))
    notes += [
        f"{section.path}: left out, being neither training nor test data" for section in left_out
    ]
    wanted = {None: [train, test], Role.TRAIN: [train], Role.TEST: [test]}[only]
    parts = [part for sections in wanted if (part := _load(sections, progress, notes)) is not None]
    if not parts and only is not None:
        other = _load(test if only is Role.TRAIN else train, progress, notes)
        parts = [] if other is None else [other]
    if not parts:
        raise Unlabelled(notes[-1])
    name = Path(path).resolve().name
    parts = [replace(part, name=name, notes=tuple(notes)) for part in parts]
    return replace(Dataset.of_parts(*parts), notes=tuple(notes)) if parts[1:] else parts[0]


def _find(listing: Listing, notes: list[str], depth: int = 0) -> list[Section]:
    finds, refusals = {}, []
    for format, reader in READERS.items():
        try:
            if sections := reader(listing):
                finds[format] = sections
        except InputError as refusal:
            refusals.append(refusal)
    if finds:
        best = max(finds, key=lambda format: sum(section.files for section in finds[format]))
        notes += [
            f"{listing.name}: read as {best}; the {format} in it is left out"
            for format in finds
            if format != best
        ]
        notes += [str(refusal) for refusal in refusals if not isinstance(refusal, Unlabelled)]
        return finds[best]
    archives = [member for member in listing.members if is_archive(member)]
    if len(archives) > 1 and not all(role_of(archive.inside) for archive in archives):
        raise InputError(
            f"{listing.name}: holds several archives; name one, such as {archives[0].name}"
        )
    if archives and depth < 2 and len(archives) <= _MAX_ARCHIVES:
        members = [member for archive in archives for member in unpack(archive, archive.inside)]
        return _find(replace(listing, members=members, companions=members), notes, depth + 1)
    if refusals:
        raise refusals[0]
    if tables := find_small_tables(listing):
        return tables
    for member in listing.members[:_FILES_TO_DIAGNOSE]:
        diagnose(member)
    formats = ", ".join([*READERS, ".xlsx"])
    raise InputError(f"{listing.name}: no data set found; digitpad reads {formats}")


def _split(sections: list[Section]) -> tuple[list[Section], list[Section], list[Section]]:
    """Sort sections into training, test and neither."""
    train, validation, test, unnamed = (
        [section for section in sections if role_of(section.path) is role]
        for role in (Role.TRAIN, Role.VALIDATION, Role.TEST, None)
    )
    if test and not train and all(each.path.suffixes[:1] == [".t"] for each in test):
        return unnamed + validation, test, []  # libsvm names its parts `usps` and `usps.t`
    if train and test:
        return train + validation, test, unnamed
    if train and validation:
        return train, validation, unnamed
    return [], sections, []


def _load(sections: list[Section], progress: Progress, notes: list[str]) -> Dataset | None:
    parts = []
    for section, owner in zip(sections, _owners(sections), strict=True):
        try:
            parts.append(_signed(section.load(progress), owner))
            notes += parts[-1].notes
        except Unlabelled as problem:
            notes.append(str(problem))
    if not parts:
        return None
    part = Dataset.join(parts)
    if not len(part):
        cause = part.damaged[0] if part.damaged else f"{sections[0].path}: is empty"
        raise InputError(f"no sample could be read: {cause}")
    return part


def _owners(sections: list[Section]) -> list[str]:
    """The outermost names that tell the sections apart; "" if nothing does, or it names a part."""
    levels = zip(*(section.path.parts for section in sections), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    names = [PurePosixPath(*section.path.parts[shared : shared + 1]) for section in sections]
    return ["" if role_of(name) else name.name.removesuffix(".npz") for name in names]


def _signed(samples: Dataset, owner: str) -> Dataset:
    """Where a class pools its exports, each one's file or folder names its writer."""
    is_export = len(samples.pictures) and isinstance(samples.pictures[0], Normalised)
    if owner and is_export and samples.writers is None:
        return replace(samples, writers=np.full(len(samples), owner))
    return samples
