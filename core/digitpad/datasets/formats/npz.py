"""NumPy's .npz and .npy: arrays of images or features, and of labels under their usual names.

Nothing is ever unpickled.
"""

import io
import math
import re
import zipfile
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from tokenize import TokenError
from typing import IO, Any

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.limits import MAX_FILE_BYTES, SMALLEST_SIDE, check_bytes, check_samples
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import UNREADABLE, Member, cause_of, read_up_to
from digitpad.datasets.pictures import Normalised, as_images, image_shape
from digitpad.datasets.sections import Section, Unlabelled
from digitpad.errors import InputError
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.progress import Progress

_FIRST_ENTRY = re.compile(rb"PK\x03\x04.{26}\w+\.npy", re.DOTALL)
_OURS = "digitpad_format"
_VERSION = 1
_COLLECTION = ("digitpad_collection", "digitpad_builtin")
_IMAGES = r"x|images?|imgs?|data|bitmaps|pixels|features|arr_0"
_AFFIXED = r"(.*[-_ .])?(?:{})([-_ .].*|train|test)?"
_LABELS = r"y|labels?|targets?|classes|digits|arr_1"


def write_npz(
    file: IO[bytes],
    bitmaps: Bitmap,
    labels: Sequence[str] | Array,
    writers: Sequence[str] | Array | None = None,
    collection: tuple[str, bool] | None = None,
) -> None:
    """Save normalised bitmaps, shape (n, 32, 32), so that they open again bit for bit.

    `collection` is the name of the samples' collection, and whether built-in exemplars join it.
    """
    extras: dict[str, Any] = dict(zip(_COLLECTION, collection or (), strict=False))
    np.savez_compressed(
        file,
        images=bitmaps,
        labels=np.array(labels, str),
        writers=np.array([""] * len(labels) if writers is None else writers, str),
        digitpad_format=_VERSION,
        **extras,
    )


def read_collection(member: Member) -> tuple[str, bool] | None:
    """What `write_npz` was given as `collection`; None for any other file."""
    return _Arrays.of_npz(member).collection() if _is_npz(member) else None


def find(listing: Listing) -> list[Section]:
    return [
        section
        for member in listing.members
        if _is_npz(member)
        for section in _Arrays.of_npz(member).sections()
    ]


def find_single_arrays(listing: Listing) -> list[Section]:
    """`x_train.npy` pairs with `y_train.npy` beside it. A lone table holds its own labels."""
    chosen = [member for member in listing.members if member.plain.suffix == ".npy"]
    sections = []
    for member in chosen:
        folder = member.inside.parent
        beside = (each for each in (*listing.companions, member) if each.inside.parent == folder)
        files = {each.plain.stem: each for each in beside if each.plain.suffix == ".npy"}
        arrays, stem = (
            _Arrays(member, {key: each.open for key, each in files.items()}),
            member.plain.stem,
        )
        if match := re.fullmatch(_AFFIXED.format(_IMAGES), stem):
            start, end = (re.escape(affix or "") for affix in match.groups())
            labels, writers = (
                next((key for key in files if re.fullmatch(f"{start}(?:{kind}){end}", key)), None)
                for kind in (_LABELS, "writers?")
            )
            if labels:
                sections.append(Section(member.inside, partial(arrays.read, stem, labels, writers)))
                continue
        if len(listing.members) == 1:
            sections.append(Section(member.inside, partial(arrays.read_table, stem, listing)))
    return sections


def _is_npz(member: Member) -> bool:
    if member.plain.suffix in IMAGE_SUFFIXES:
        return False
    return member.plain.suffix == ".npz" or bool(_FIRST_ENTRY.match(member.head))


@dataclass(frozen=True)
class _Arrays:
    _member: Member
    _entries: dict[str, Callable[[], AbstractContextManager[IO[bytes]]]]
    """What opens each array, by its name."""

    @classmethod
    def of_npz(cls, member: Member) -> "_Arrays":
        try:
            bundle = zipfile.ZipFile(member.path or io.BytesIO(member.read()))
        except UNREADABLE as error:
            raise InputError(f"{member.name}: {cause_of(error)}") from error
        entries = {entry.filename.removesuffix(".npy"): entry for entry in bundle.infolist()}
        check_bytes(sum(entry.file_size for entry in entries.values()), member.name)
        return cls(member, {key: partial(bundle.open, entry) for key, entry in entries.items()})

    def sections(self) -> list[Section]:
        images, labels, writers = map(self._by_part, (_IMAGES, _LABELS, "writers?"))
        if not images:
            raise InputError(
                f"{self._member.name}: has no array named images, X or x_train, "
                f"only {list(self._entries)[:8]}"
            )
        return [
            Section(
                self._member.inside / part,
                partial(self.read, key, labels.get(part), writers.get(part)),
            )
            for part, key in images.items()
        ]

    def collection(self) -> tuple[str, bool] | None:
        if not self._entries.keys() >= set(_COLLECTION):
            return None
        name, builtin = (self._array(key).item(0) for key in _COLLECTION)
        return str(name), bool(builtin)

    def _by_part(self, kind: str) -> dict[str, str]:
        """Map `train` to `x_train`, `test` to `test_images`, and `` to `X`."""
        part = r"train(?:ing)?|test|val(?:id|idation)?"
        pattern = re.compile(rf"(?:({part})_?)?(?:{kind})(?:_?({part}))?", re.IGNORECASE)
        matches = filter(None, map(pattern.fullmatch, self._entries))
        return {(match[1] or match[2] or "").lower(): match[0] for match in matches}

    def read_table(self, key: str, listing: Listing, _: Progress) -> Dataset:
        from digitpad.datasets.cells import Cells
        from digitpad.datasets.tabular import as_samples

        values, name = self._array(key), self._member.name
        if values.ndim != 2 or values.dtype.kind not in "biuf":
            raise Unlabelled(
                f"{name}: is one array of shape {values.shape}; "
                "a set is a pair such as x.npy and y.npy, opened by the first"
            )
        numbers = values.astype(np.promote_types(values.dtype, np.float16))
        return as_samples(Cells.of_numbers(name, numbers), self._member, listing)

    def read(
        self, key: str, labels_key: str | None, writers_key: str | None, _: Progress
    ) -> Dataset:
        name = self._member.name
        if labels_key is None:
            raise Unlabelled(f"{name}: has no labels for its array {key}")
        values = self._array(key)
        if values.dtype.kind not in "biuf":
            raise InputError(f"{name}: the array {key} does not hold numbers")
        shape = image_shape(values.shape[1]) if values.ndim == 2 else None
        is_table = values.ndim == 2 and not (shape and shape[0] >= SMALLEST_SIDE)
        images = values if is_table else as_images(values, f"{name}: the array {key}")
        check_samples(len(images), name)
        labels = self._texts(labels_key, len(images))
        writers = self._texts(writers_key, len(images)) if writers_key else None
        names = [f"{self._member.inside}#{key}-{row}" for row in range(len(images))]
        if _OURS in self._entries and images.shape[1:] == (SIDE, SIDE):
            if self._array(_OURS).tolist() != _VERSION:
                raise InputError(f"{name}: was saved by a newer digitpad; upgrade to open it")
            return Dataset.of(names, labels, list(map(Normalised, images != 0)), writers)
        sound = np.isfinite(images.reshape(len(images), -1)).all(axis=1)
        damaged = [f"{names[row]}: holds NaN or infinity" for row in np.flatnonzero(~sound)]
        images = np.nan_to_num(images, posinf=0, neginf=0) if damaged else images
        if is_table:
            samples = Dataset.of(names, labels, [], writers, damaged)
            samples = replace(samples, features=images.astype(np.float64))
        else:
            samples = Dataset.of_pixels(names, labels, images, writers, damaged)
        return samples.take(np.flatnonzero(sound)) if damaged else samples

    def _texts(self, key: str, count: int) -> Array:
        values = self._array(key)
        if values.ndim == 2 and values.shape[1] > 1 and values.dtype.kind in "biuf":
            values = values.argmax(axis=1)  # one-hot
        values = values.reshape(-1)
        if len(values) != count:
            raise InputError(f"{self._member.name}: {key} has {len(values):,} rows, not {count:,}")
        if values.dtype.kind == "S":
            return np.char.decode(values, "utf-8", "replace")
        if values.dtype.kind == "U":
            return values
        return np.array([str(value).removesuffix(".0") for value in values.tolist()], str)

    def _array(self, key: str) -> Array:
        """What `numpy.load` does, but it would reserve whatever memory a false header asks for."""
        try:
            with self._entries[key]() as stream:
                first_version = np.lib.format.read_magic(stream) == (1, 0)
                shape, by_column, dtype = (
                    np.lib.format.read_array_header_1_0(stream)
                    if first_version
                    else np.lib.format.read_array_header_2_0(stream)
                )
                if dtype.kind not in "biufSU":
                    raise ValueError("pickled objects are never loaded; save numbers or strings")
                data = read_up_to(stream, MAX_FILE_BYTES)
            if len(data) != math.prod(shape) * dtype.itemsize or not data:
                raise ValueError("it is empty or cut short")
            return np.frombuffer(data, dtype).reshape(shape, order="F" if by_column else "C")
        except (*UNREADABLE, ValueError, TypeError, SyntaxError, TokenError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{self._member.name}: cannot read the array {key}: {cause}"
            ) from error
