"""What the names of image files and their folders say about labels and writers."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from digitpad.datasets.sections import role_of

_NAMED = re.compile(r"(.+)_[0-9]+(?: ?\([0-9]+\)| -? ?copy(?: [0-9]+)?)?", re.IGNORECASE)
_DIGIT_FIRST = re.compile(r"([0-9])_.+")
_DATE = r"(?:19|20)[0-9]{2}[-_.]?[01][0-9]|[0-9]{6}|[0-9]{1,2}[-_.][0-9]{1,2}[-_.][0-9]{2}"
_DEVICE = r"(?:img|image|dsc[a-z]?|pxl|scan|page|photo|pic|screenshot|frame|file|sample)"
_NO_LABEL = re.compile(rf"{_DATE}|^_?{_DEVICE}s?(?![a-z])|^[0-9]{{3}}[a-z_]{{5}}$", re.IGNORECASE)
_WRITER = re.compile(r"writer[-_ ]?[0-9]+", re.IGNORECASE)

type Labelled = tuple[str | None, PurePosixPath]
"""A file's label, and its folder without the one that gave the label."""


def label_files(paths: Sequence[PurePosixPath]) -> list[Labelled] | None:
    """Label by `<label>/` folders or `<label>_<n>` names; None if neither holds labels."""
    by_name = _by_name(paths)
    depths = range(1, max(len(path.parts) for path in paths))
    for depth in depths:
        if _mostly_single_characters(by_folder := _by_folder(paths, depth)):
            return by_folder
    if _mostly_single_characters(by_name):
        return by_name
    by_folder = _by_folder(paths, 1)
    parts_only = all(role_of(PurePosixPath(label)) for label, _ in by_folder if label)
    if not parts_only and _plausible(by_folder):
        return by_folder
    return by_name if _plausible(by_name) else None


def writers_of(paths: Sequence[PurePosixPath], folders: Sequence[PurePosixPath]) -> list[str]:
    """`writer3` in a path, or else a folder that is neither a label nor a part; '' if unknown."""
    named = [match[0] if (match := _WRITER.search(str(path))) else "" for path in paths]
    if any(named):
        return named
    owners = {
        folder: "" if role_of(PurePosixPath(folder.name)) else folder.name
        for folder in set(folders)
    }
    if len(set(owners.values()) - {""}) < 2:
        return named
    return [owners[folder] for folder in folders]


def _by_name(paths: Sequence[PurePosixPath]) -> list[Labelled]:
    matches = (_DIGIT_FIRST.fullmatch(path.stem) or _NAMED.fullmatch(path.stem) for path in paths)
    return [
        (match[1] if match else None, path.parent)
        for match, path in zip(matches, paths, strict=True)
    ]


def _by_folder(paths: Sequence[PurePosixPath], depth: int) -> list[Labelled]:
    def split(folders: tuple[str, ...]) -> Labelled:
        if len(folders) < depth:
            return None, PurePosixPath(*folders)
        at = len(folders) - depth
        return folders[at], PurePosixPath(*folders[:at], *folders[at + 1 :])

    known = {folders: split(folders) for folders in {path.parts[:-1] for path in paths}}
    return [known[path.parts[:-1]] for path in paths]


def _mostly_single_characters(files: list[Labelled]) -> bool:
    return sum(label is not None and len(label) == 1 for label, _ in files) * 2 > len(files)


def _plausible(files: list[Labelled]) -> bool:
    """Labels come in several kinds, and are neither dates nor what cameras and scanners write."""
    labels = {label for label, _ in files if label and not _NO_LABEL.search(label)}
    return len(labels) > 1 and sum(label in labels for label, _ in files) * 2 > len(files)
