"""The table of formats. A new one is a module in `formats/` and a row here."""

from collections.abc import Callable
from functools import partial

from digitpad.datasets.formats import (
    cifar,
    excel,
    idx,
    image_files,
    libsvm,
    npz,
    optdigits,
    parquet,
    text_table,
    unipen,
)
from digitpad.datasets.listing import Listing
from digitpad.datasets.sections import Section, role_of
from digitpad.errors import InputError

type Reader = Callable[[Listing], list[Section]]

READERS: dict[str, Reader] = {
    "MNIST IDX": idx.find,
    ".npz": npz.find,
    ".npy": npz.find_single_arrays,
    "Parquet": parquet.find,
    "libsvm": libsvm.find,
    "CIFAR-10 batches": cifar.find,
    "optdigits": optdigits.find,
    "UNIPEN": unipen.find,
    "CSV": text_table.find,
    "labelled image files": image_files.find,
}
"""Where a folder holds several formats, the one with the most files wins, then the earlier row."""


def find_small_tables(listing: Listing) -> list[Section]:
    """Workbooks and narrow text tables. They count only where there is no other format.

    Several are one set only if their names say which is for training and which for testing.
    """
    tables = [
        Section(member.inside, partial(kind.read, member, listing))
        for member in listing.members
        for kind in (excel, text_table)
        if kind.is_table(member)
    ]
    parts = [table for table in tables if role_of(table.path)]
    if len(tables) > 1 and not parts:
        raise InputError(
            f"{listing.name}: holds several tables; name one, such as {tables[0].path}"
        )
    return parts or tables
