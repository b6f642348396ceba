"""libsvm's sparse text: a label, then `index:value` for each value that is not 0."""

import io
import math
import re
from functools import partial

import numpy as np

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.limits import check_cells
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.sections import Section
from digitpad.errors import InputError
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.progress import Progress

_FIRST_ROW = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:#.*\n|\r?\n)*+[-+]?[0-9.]+(?:[ \t]+[0-9]+:[-+0-9.eE]+)+\s*?[#\r\n]"
)


def is_libsvm(member: Member) -> bool:
    return member.plain.suffix not in IMAGE_SUFFIXES and bool(_FIRST_ROW.match(member.head))


def find(listing: Listing) -> list[Section]:
    members = [member for member in listing.members if is_libsvm(member)]
    return [Section(each.inside, partial(_read, each, members, listing)) for each in members]


def _read(member: Member, parts: list[Member], listing: Listing, progress: Progress) -> Dataset:
    from sklearn.datasets import load_svmlight_files

    from digitpad.datasets.cells import Cells
    from digitpad.datasets.tabular import as_samples

    # Read together, since each file alone would end at its own last feature that is not 0.
    texts = (part.read().removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n") for part in parts)
    files = list(map(io.BytesIO, texts))
    try:
        loaded = load_svmlight_files(files, dtype=np.float32)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{member.name}: is not sound libsvm text: {error}") from error
    values, labels = loaded[2 * parts.index(member) :][:2]
    check_cells(len(labels), values.shape[1], member.name)
    # For the same reason MNIST has 780 values: its last four pixels are always empty.
    count = values.shape[1]
    side = math.isqrt(count - 1) + 1
    if count >= 256 and side * side - count <= side // 2:
        values.resize(len(labels), side * side)
    if member.plain.name.startswith("usps") and labels.min() == 1:  # it counts digits from 1
        labels -= 1
    header = ["label", *(f"feature {number + 1}" for number in range(values.shape[1]))]
    numbers = np.column_stack([labels.astype(np.float32), values.toarray()])
    return as_samples(Cells.of_numbers(member.name, numbers, header), member, listing)
