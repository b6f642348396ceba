"""MNIST's IDX: a file of images and a file of labels, plain or gzipped."""

import math
import re
import struct
from functools import partial

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.formats import emnist
from digitpad.datasets.limits import check_bytes, check_samples
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member, read_up_to
from digitpad.datasets.sections import Section
from digitpad.errors import InputError
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.progress import Progress

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_FILE_KIND = re.compile(r"images?|labels?|idx[0-9]?|ubyte|[^a-z0-9]")


def find(listing: Listing) -> list[Section]:
    # Keyed, since a file often lies beside its own gzipped copy.
    images = {_pair_key(member): member for member in listing.members if _holds(member, 3)}
    if not images:
        if len(listing.members) == 1 and _holds(listing.members[0], 1):
            raise InputError(f"{listing.name}: holds only labels; name the images file instead")
        return []
    emnist.check_one_split(images.values(), listing.name)
    labels = {_pair_key(member): member for member in listing.companions if _holds(member, 1)}
    return [
        Section(member.inside, partial(_read, member, labels.get(key), listing), files=2)
        for key, member in images.items()
    ]


def _holds(member: Member, dimensions: int) -> bool:
    if member.plain.suffix in IMAGE_SUFFIXES:
        return False
    if f"idx{dimensions}" in member.plain.name and "ubyte" in member.plain.name:
        return True
    head = member.head
    return len(head) >= 4 and head[:2] == b"\0\0" and head[2] in _TYPES and head[3] == dimensions


def _pair_key(member: Member) -> str:
    """What a file of images and its labels share: `train` for MNIST's training part."""
    return _FILE_KIND.sub("", str(member.plain))


def _read(
    images_file: Member, labels_file: Member | None, listing: Listing, _: Progress
) -> Dataset:
    if labels_file is None:
        expected = images_file.inside.name.replace("images", "labels").replace("idx3", "idx1")
        raise InputError(f"{images_file.name}: its labels file is not beside it ({expected})")
    images, labels = _array(images_file, 3), _array(labels_file, 1)
    if len(images) != len(labels):
        raise InputError(
            f"{images_file.name}: holds {len(images):,} images, "
            f"but {labels_file.name} holds {len(labels):,} labels"
        )
    codes = labels.astype(np.int64).astype(str).tolist()
    images, codes = emnist.restore(images_file, listing, images, codes)
    names = [f"{images_file.inside}#{row}" for row in range(len(images))]
    return Dataset.of_pixels(names, codes, images)


def _array(member: Member, dimensions: int) -> Array:
    with member.open() as stream:
        header = stream.read(4 + 4 * dimensions)
        if len(header) < 4 + 4 * dimensions:
            raise InputError(f"{member.name}: is cut short, inside its header")
        zeros, kind, found, *shape = struct.unpack(f">HBB{dimensions}I", header)
        if zeros or kind not in _TYPES or found != dimensions or not all(shape):
            raise InputError(f"{member.name}: does not start with a valid IDX header")
        check_samples(shape[0], member.name)
        dtype = np.dtype(_TYPES[kind])
        size = math.prod(shape) * dtype.itemsize
        check_bytes(size, member.name)
        # Asking for more than there is makes gzip verify its checksum.
        data = read_up_to(stream, size + 1)
    if len(data) != size:
        state = "is cut short" if len(data) < size else "is too long"
        raise InputError(f"{member.name}: {state} for the {shape[0]:,} samples that it declares")
    values = np.frombuffer(data, dtype).reshape(shape)
    if dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError(f"{member.name}: holds values that are not numbers")
    return values
