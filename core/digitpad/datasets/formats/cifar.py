"""CIFAR-10's binary batches: a label byte, then a red, a green and a blue 32x32 plane."""

import re
from functools import partial

import numpy as np

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.pictures import Pixels
from digitpad.datasets.sections import Section
from digitpad.errors import InputError
from digitpad.progress import Progress

_RECORD_BYTES = 1 + 3 * 32 * 32
_CLASSES = "airplane automobile bird cat deer dog frog horse ship truck"
_BATCH = re.compile(r"data_batch_[0-9]+|test_batch")


def find(listing: Listing) -> list[Section]:
    batches = [member for member in listing.members if _is_batch(member)]
    if not batches and any(_BATCH.fullmatch(member.plain.name) for member in listing.members):
        raise InputError(
            f"{listing.name}: is CIFAR-10's Python version, which is pickled and so could run "
            "code; download the binary version"
        )
    meta = next((m for m in listing.companions if m.plain.name == "batches.meta.txt"), None)
    return [Section(batch.inside, partial(_read, batch, meta)) for batch in batches]


def _is_batch(member: Member) -> bool:
    whole_records = member.size > 0 and member.size % _RECORD_BYTES == 0
    return member.plain.suffix == ".bin" and (
        whole_records or bool(_BATCH.fullmatch(member.plain.stem))
    )


def _read(batch: Member, meta: Member | None, progress: Progress) -> Dataset:
    classes = [line.strip() for line in meta.lines() if line.strip()] if meta else _CLASSES.split()
    data = batch.read()
    count, rest = divmod(len(data), _RECORD_BYTES)
    records = np.frombuffer(data, np.uint8, count * _RECORD_BYTES).reshape(count, _RECORD_BYTES)
    images = np.ascontiguousarray(records[:, 1:].reshape(count, 3, 32, 32).transpose(0, 2, 3, 1))
    codes = records[:, 0].tolist()
    rows = [row for row, code in enumerate(codes) if code < len(classes)]
    damaged = [
        f"{batch.name}#{row}: has label {code}, but there are {len(classes)} classes"
        for row, code in enumerate(codes)
        if code >= len(classes)
    ]
    if rest:
        damaged.append(f"{batch.name}#{count}: is cut short")
    return Dataset.of(
        [f"{batch.inside}#{row}" for row in rows],
        [classes[codes[row]] for row in rows],
        [Pixels(images[row]) for row in rows],
        damaged=damaged,
    )
