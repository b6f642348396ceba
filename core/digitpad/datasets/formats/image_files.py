"""One sample a file: images or 32x32 text bitmaps, as `<label>_<n>` or in `<label>/` folders."""

import io
import math
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import compress
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
from PIL import Image

from digitpad.arrays import SIDE, Array, Ink
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.labelling import label_files, writers_of
from digitpad.datasets.limits import MAX_IMAGE_FILE_BYTES
from digitpad.datasets.listing import Listing
from digitpad.datasets.manifest import MANIFEST, UNFINISHED, path_key, read_manifest
from digitpad.datasets.members import Member
from digitpad.datasets.pictures import Bits, Normalised, Picture, Pixels
from digitpad.datasets.sections import Section, Unlabelled
from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from digitpad.ink.decode import MAX_TEXT_BYTES, Pages
from digitpad.ink.pixels import plain_image
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.ink.text_bitmap import holds_rows
from digitpad.progress import Progress

_KEPT_PIXELS = 128 * 128
_IMAGE_START = re.compile(
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|"
    rb"BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp(?:hei|mif)",
    re.DOTALL,
)
_SAMPLE_STEM = re.compile(r"(?:.+_)?[0-9]+")


@dataclass(frozen=True, slots=True)
class _Large:
    """An image that is decoded again whenever it is needed."""

    member: Member
    page: int

    def pixels(self) -> Array:
        return np.asarray(plain_image(self._image()))

    def ink(self) -> Ink:
        return to_ink(self._image())

    def _image(self) -> Image.Image:
        with _open(self.member) as pages:
            return pages.load(self.page)


class LabelledFile(NamedTuple):
    member: Member
    label: str | None
    writer: str
    normalised: bool = False


def find(listing: Listing) -> list[Section]:
    if any(member.inside.name == UNFINISHED for member in listing.members):
        raise InputError(f"{listing.name}: holds an export that was stopped midway; export again")
    exported = {
        path: (member.inside.parent, entry)
        for member in listing.members
        if member.inside.name == MANIFEST
        for path, entry in read_manifest(member).items()
    }
    members = _without_papers([member for member in listing.members if holds_image(member)])
    if not members:
        return []
    paths = [member.inside for member in members]
    labelled = label_files(paths)
    if labelled is None and not exported:
        raise Unlabelled(
            f"{listing.name}: these images are unlabelled: a set has names like 7_001.png or "
            "folders like 7/. To read them, use `digitpad predict`"
        )
    labels, folders = zip(*(labelled or [(None, path.parent) for path in paths]), strict=True)
    by_folder: dict[PurePosixPath, list[LabelledFile]] = defaultdict(list)
    for member, label, folder, writer in zip(
        members, labels, folders, writers_of(paths, folders), strict=True
    ):
        if exported and (key := path_key(member.inside)) in exported:
            # Under the export's own folder, so that a label `test` is not taken for a part.
            top, entry = exported[key]
            by_folder[top].append(LabelledFile(member, entry.label, entry.writer or writer, True))
        else:
            by_folder[folder].append(LabelledFile(member, label, writer))
    return [
        Section(folder, partial(read_files, _in_order_of_teaching(files)), len(files))
        for folder, files in by_folder.items()
    ]


def _without_papers(members: list[Member]) -> list[Member]:
    """Among other images, a PDF is a sample only if it has one of their labels."""
    others = [member.plain.suffix != ".pdf" for member in members]
    if all(others) or not any(others):
        return members
    labelled = label_files([member.inside for member in members]) or []
    labels = [label for label, _ in labelled] or [None] * len(members)
    known = set(compress(labels, others)) - {None}
    return [
        member
        for member, other, label in zip(members, others, labels, strict=True)
        if other or label in known
    ]


def _in_order_of_teaching(files: list[LabelledFile]) -> list[LabelledFile]:
    """An export numbers its files across all labels, and a later sample corrects an earlier one."""

    def serial(file: LabelledFile) -> float:
        label, _, number = file.member.plain.stem.rpartition("_")
        ours = file.normalised or label == (file.label or "").lower()
        return int(number) if ours and re.fullmatch("[0-9]{1,9}", number) else math.inf

    numbered_across = len(set(map(serial, files)) - {math.inf}) == len(files)
    exported = any(file.normalised for file in files)
    return sorted(files, key=serial) if numbered_across or exported else files


def holds_image(member: Member) -> bool:
    if member.plain.suffix in IMAGE_SUFFIXES:
        return True
    if member.plain.suffix == ".txt":
        # Not a README; but a numbered file is a sample however damaged it is.
        return bool(_SAMPLE_STEM.fullmatch(member.plain.stem)) or (
            member.size <= MAX_TEXT_BYTES and holds_rows(member.head.decode("ascii", "ignore"))
        )
    return bool(_IMAGE_START.match(member.head))


def read_files(files: list[LabelledFile], progress: Progress) -> Dataset:
    names, labels, pictures, writers, damaged = [], [], [], [], []
    for done, file in enumerate(files):
        progress(done, len(files))
        if file.label is None:
            damaged.append(f"{file.member.name}: neither its name nor its folder gives a label")
            continue
        try:
            with _open(file.member) as pages:
                found = [_picture(file, pages.load(page), page) for page in range(len(pages))]
        except InputError as fault:
            damaged.append(str(fault))
            continue
        for page, picture in enumerate(found, 1):
            pictures.append(picture)
            names.append(file.member.name + (f", page {page}" if len(found) > 1 else ""))
            labels.append(file.label)
            writers.append(file.writer)
    return Dataset.of(names, labels, pictures, writers, damaged)


def _picture(file: LabelledFile, image: Image.Image, page: int) -> Picture:
    if image.mode == "1" and image.format is None:
        return (Normalised if file.normalised else Bits)(np.asarray(image))
    if file.normalised and image.size == (SIDE, SIDE):
        return Normalised(~np.asarray(image.convert("1", dither=Image.Dither.NONE)))
    if image.width * image.height > _KEPT_PIXELS:
        return _Large(file.member, page)
    return Pixels(np.asarray(plain_image(image)))


def _open(member: Member) -> "closing[Pages]":
    return closing(Pages(io.BytesIO(member.read(MAX_IMAGE_FILE_BYTES)), member.name))
