"""A table's rows as samples: square images, or named features."""

import re
from collections import defaultdict
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.cells import MISSING, Cells, in_blocks, spread
from digitpad.datasets.columns import Columns, find_columns
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.formats import emnist
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member

_SPELLED_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]\d\d?)?")
_LARGEST_FEATURE = 1e15
"""Distances are squared in 32-bit floats."""


def as_samples(table: Cells, member: Member, listing: Listing) -> Dataset:
    """A row with a value missing is reported as damaged, and the others are used."""
    widths = table.widths()
    columns = find_columns(table, widths, listing.label)
    labels, count = _labels(table, columns), len(columns.names)
    low, high = -_LARGEST_FEATURE, _LARGEST_FEATURE
    if columns.shape:
        low, high = _pixel_range(spread(table.numbers)[:, columns.values])

    def usable(rows: Array) -> Array:
        values = rows[..., columns.values].astype(float)
        return (values >= low) & (values <= high)

    sound = np.concatenate([usable(block).all(axis=1) for block in in_blocks(table.numbers)])
    kept = sound & (labels != "") & (widths <= count)

    def fault(row: int) -> str:
        if widths[row] > count or (columns.shape and widths[row] <= max(columns.values)):
            return f"has {widths[row]:,} values, not {count:,}"
        if sound[row]:
            return "has no label"
        at = columns.values[int(usable(table.numbers[row]).argmin())]
        cell = table.cell(row, at)
        if columns.shape:
            return f"{cell[:20]!r} is not a pixel value from {low:g} to {high:g}"
        if cell.lower() in MISSING:
            return f"has no value for {columns.names[at]}"
        return f"{columns.names[at]} is {cell[:20]!r}, which is not a usable number"

    place = f"{table.name}, {table.row_word}"
    damaged = [
        f"{place} {table.lines[row]}: {fault(row)}" for row in np.flatnonzero(~kept).tolist()
    ]
    ids = [f"{member.inside}:{line}" for line in table.lines[kept]]
    writers = None if columns.writer is None else table.column(columns.writer)[kept].tolist()
    if columns.shape:
        # Pixels up to 255 keep their values, and any others are scaled later.
        images = np.empty((len(ids), *columns.shape), np.uint8 if high == 255 else np.float32)
        places = np.array(columns.values).reshape(columns.shape)
        for image, row in zip(images, np.flatnonzero(kept), strict=True):
            image[:] = table.numbers[row, places] + np.float32(0.5 if high == 255 else 0)
        images, texts = emnist.restore(member, listing, images, labels[kept].tolist())
        return Dataset.of_pixels(ids, texts, images, writers, damaged)
    values = table.numbers[np.ix_(kept, columns.values)]
    return replace(
        Dataset.of(ids, labels[kept].tolist(), [], writers, damaged),
        features=values.astype(np.promote_types(values.dtype, np.float32), copy=False),
        feature_names=tuple(columns.names[at] for at in columns.values),
        columns=tuple(columns.names),
        label_name=columns.names[columns.label[0]],
        notes=(*columns.notes, *_misspelt(labels[kept], table.name)),
    )


def _labels(table: Cells, columns: Columns) -> Array:
    """Empty where a row has none."""
    if len(columns.label) > 1:
        marks = table.numbers[:, columns.label] == 1
        return np.where(marks.sum(axis=1) == 1, marks.argmax(axis=1).astype(str), "")
    cells = table.column(columns.label[0])
    absent = ["NaN", "nan", "N/A", "n/a", "#N/A"]
    absent += [] if columns.shape else ["?", "NA"]  # these can label a picture
    labels = {cell: "" if cell in absent else _label(cell) for cell in cells.unique()}
    return np.array(cells.map(labels), object)


def _label(cell: str) -> str:
    """7.0 and 7.000e+00 are both 7, but 007 stays."""
    if (cell.isascii() and cell.isdigit()) or not _SPELLED_NUMBER.fullmatch(cell):
        return cell
    number = float(cell.replace(",", "."))
    return f"{number:.0f}" if number.is_integer() else cell


def _misspelt(labels: Array, name: str) -> list[str]:
    """They are kept apart, since only the user can tell. Single letters are meant to differ."""
    spellings = defaultdict(list)
    for label in dict.fromkeys(labels.tolist()):
        spellings[normalize("NFKC", label).casefold().rstrip(".")].append(label)
    return [
        f"{name}: {alike[0]!r} and {alike[1]!r} count as different labels"
        for word, alike in spellings.items()
        if len(alike) > 1 and len(word) > 1
    ][:3]


def _pixel_range(rows: Array) -> tuple[float, float]:
    """What most rows keep to. In a table of fractions, one larger value would darken them all."""
    fractions = ((rows > 0) & (rows < 1)).any(axis=1).mean() > 0.5
    if ((rows > 1).sum(axis=1) > 3).mean() >= 0.5:
        return 0, 255
    return (-1, 1) if (rows < 0).any(axis=1).mean() > 0.5 else (0, 1 if fractions else 255)
