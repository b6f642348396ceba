"""Taught samples to and from ordinary data sets."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from os import PathLike
from pathlib import Path

import numpy as np
from PIL import Image

from digitpad.arrays import Array, Bitmap
from digitpad.bitmap.normalise import normalise
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.formats.npz import read_collection, write_npz
from digitpad.datasets.listing import file_member, is_system_file
from digitpad.datasets.manifest import (
    MANIFEST,
    UNFINISHED,
    Entry,
    format_manifest,
    path_key,
    read_manifest,
)
from digitpad.datasets.open import open_dataset
from digitpad.datasets.pictures import Normalised
from digitpad.errors import InputError
from digitpad.ink.text_bitmap import format_bitmap
from digitpad.progress import Progress, silent
from digitpad.store.collections import DEFAULT
from digitpad.store.export_formats import EXPORT_FORMATS
from digitpad.store.names import MAX_TEXT_LENGTH
from digitpad.store.samples import NewSample, Sample, Store
from digitpad.store.saving import replacing


@dataclass(frozen=True)
class Imported:
    added: int
    already_there: int
    damaged: tuple[str, ...]


def export_samples(
    store: Store, path: str | PathLike[str], format: str, overwrite: bool = False
) -> int:
    """Write every taught sample and return how many. `AlreadyExists` means: ask the user."""
    if format not in EXPORT_FORMATS:
        raise InputError(f"the format is one of {', '.join(EXPORT_FORMATS)}, not {format!r}")
    target = Path(path)
    samples = store.samples()
    if not samples:
        raise InputError("there is nothing to export: no sample has been taught yet")
    if target.resolve() == store.path.resolve():
        raise InputError(f"{target}: is the file that keeps your samples; choose another name")
    if format == "npz":
        write_bitmaps(
            target,
            [sample.label for sample in samples],
            np.array([sample.bitmap for sample in samples]),
            overwrite,
            [sample.writer or "" for sample in samples],
            store.collection.info()[:2],
        )
    else:
        _check_replaceable(target)
        with replacing(target, overwrite) as folder:
            _write_folder(folder, samples, *_FOLDER_FORMATS[format])
    return len(samples)


def write_bitmaps(
    path: str | PathLike[str],
    labels: Sequence[str] | Array,
    bitmaps: Bitmap,
    overwrite: bool = False,
    writers: Sequence[str] | Array | None = None,
    collection: tuple[str, bool] | None = None,
) -> None:
    """Save normalised bitmaps as an .npz that opens as a set, bit for bit."""
    if Path(path).is_dir():
        raise InputError(f"{path}: is a folder; name a file, such as digits.npz")
    with replacing(Path(path), overwrite) as scratch, scratch.open("wb") as file:
        write_npz(file, bitmaps, labels, writers, collection)


def import_samples(
    store: Store, source: str | PathLike[str] | Dataset, progress: Progress = silent
) -> Imported:
    """Teach every sample of an export, or of any labelled set, that is not already taught."""
    part = source if isinstance(source, Dataset) else open_dataset(source, progress)
    damaged = list(part.damaged)
    offered = list(_new_samples(part, damaged, progress))
    added = store.add_missing(offered)
    return Imported(added, len(offered) - added, tuple(damaged))


def open_collection(
    store: Store, path: str | PathLike[str], name: str | None = None, progress: Progress = silent
) -> tuple[Store, Imported]:
    """Make a new collection in `store`'s file from an export, or from any labelled set.

    An .npz export brings its collection's name, and whether built-in exemplars join it. Any other
    set stands alone, under its file's name. Without `name`, one that is taken gets a number.
    """
    part, source = open_dataset(path, progress), Path(path).resolve()
    damaged = list(part.damaged)
    offered = list(_new_samples(part, damaged, progress))
    exported = read_collection(file_member(source, source.name)) if source.is_file() else None
    wanted, builtin = exported or (source.stem, False)
    opened = Store(store.path, _free_name(store, wanted) if name is None else name)
    opened.collection.create(builtin)
    added = opened.add_missing(offered)
    return opened, Imported(added, len(offered) - added, tuple(damaged))


def _free_name(store: Store, name: str) -> str:
    taken = {DEFAULT, *(each.name.casefold() for each in store.collection.all())}
    numbered = (f"{name[: MAX_TEXT_LENGTH - 6]} {number}" for number in count(2))
    names = chain([name[:MAX_TEXT_LENGTH]], numbered)
    return next(each for each in names if each.casefold() not in taken)


def _new_samples(part: Dataset, damaged: list[str], progress: Progress) -> Iterator[NewSample]:
    for row, picture in enumerate(part.pictures):
        progress(row, len(part))
        writer = None if part.writers is None else str(part.writers[row])
        try:
            ink = None if isinstance(picture, Normalised) else picture.ink()
            bitmap = picture.pixels() != 0 if ink is None else normalise(ink)
            if not bitmap.any():
                raise InputError("holds no ink")
            yield NewSample.of(str(part.labels[row]), bitmap, ink, writer=writer)
        except InputError as fault:
            damaged.append(f"{part.ids[row]}: {fault}")


def _check_replaceable(folder: Path) -> None:
    """Replacing a folder deletes what is in it, which is safe only for an earlier export."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file, and this format is a folder; choose another name")
    if not folder.is_dir():
        return
    ours = {MANIFEST, UNFINISHED}
    if (folder / MANIFEST).is_file():
        listed = read_manifest(file_member(folder / MANIFEST, MANIFEST))
        ours |= {*listed, *(name.rpartition("/")[0] for name in listed)}
    for entry in folder.rglob("*"):
        inside = entry.relative_to(folder)
        if path_key(inside) not in ours and not any(map(is_system_file, inside.parts)):
            raise InputError(f"{folder}: already exists and holds other files; name a new folder")


def _write_folder(
    folder: Path, samples: list[Sample], pattern: str, write: Callable[[Path, Bitmap], object]
) -> None:
    entries = {}
    names = _distinct_names(sample.label for sample in samples)
    for serial, sample in enumerate(samples):
        name = pattern.format(label=names[sample.label], serial=serial)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name, sample.bitmap)
        entries[name] = Entry(sample.label, sample.writer or "")
    (folder / MANIFEST).write_text(format_manifest(entries), "ascii")


def _distinct_names(labels: Iterable[str]) -> dict[str, str]:
    """`x` and `X` become `x` and `X~2`, since many disks ignore case."""
    names: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for label in dict.fromkeys(labels):
        name = _file_name(label)
        key = path_key(name)
        uses[key] += 1
        names[label] = name if uses[key] == 1 else f"{name}~{uses[key]}"
    return names


def _file_name(label: str) -> str:
    """A name that every file system takes and no reader skips. The manifest has the exact label."""
    name = re.sub(r"[^\w+=-]", lambda match: f"%{ord(match[0]):02X}", label)[:48]
    reserved = re.fullmatch(r"con|prn|aux|nul|com[0-9]|lpt[0-9]|__macosx", name, re.IGNORECASE)
    return f"{name}-" if reserved else name


def _write_text(path: Path, bitmap: Bitmap) -> None:
    path.write_text(format_bitmap(bitmap), "ascii")


def _write_png(path: Path, bitmap: Bitmap) -> None:
    Image.fromarray(~bitmap).convert("L").save(path, "PNG")


_FOLDER_FORMATS = {
    "txt": ("{label}_{serial}.txt", _write_text),
    "png": ("{label}/{label}_{serial}.png", _write_png),
}
