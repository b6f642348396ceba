"""Which columns of a table hold the label, the writer and the pixels."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from digitpad.datasets.listing import natural_order
from digitpad.datasets.pictures import image_shape
from digitpad.datasets.sections import Unlabelled
from digitpad.errors import InputError

LABEL_NAMES = ("label", "labels", "class", "digit", "target")
_RARER_LABEL_NAMES = ("y", "category", "character")
_WRITER_NAMES = ("writer", "writer_id", "author")
_OTHER_NAMES = ("", "id", "index", "imageid", "image_id", "unnamed: 0", "file", "filename", "name")
_MAX_EXTRA_COLUMNS = 15


@dataclass(frozen=True)
class Columns:
    count: int
    label: int
    writer: int | None
    pixels: list[int]
    """In the image's order."""
    shape: tuple[int, ...]


def find_columns(header: list[str] | None, rows: list[list[str]], name: str) -> Columns:
    """Judge by the header's names where there are any, and else by `rows`, drawn from all over."""
    count = Counter(map(len, rows)).most_common(1)[0][0]
    names = [cell.strip().lower() for cell in header or ()]
    numbered = _numbered(names)
    if numbered or any(len(cells) == len(names) for cells in rows):
        count = len(names)
    else:
        names = []
    label = _first_of((*LABEL_NAMES, *_RARER_LABEL_NAMES), names)
    writer = _first_of(_WRITER_NAMES, names)
    taken = {
        label,
        writer,
        *numbered,
        *(at for at, word in enumerate(names) if word in _OTHER_NAMES),
    }
    free = [column for column in range(count) if column not in taken]
    if label is None:
        if not free or (not numbered and (image_shape(len(free)) or len(free) < 4)):
            raise Unlabelled(f"{name}: has pixel columns but no column of labels")
        if numbered and len(free) > 1:
            raise InputError(f"{name}: name the column that holds the labels `label`")
        label = free.pop(-1 if not numbered and _label_is_last(rows, count, free) else 0)
    pixels = numbered or free
    shape = image_shape(len(pixels))
    if shape is None:
        raise InputError(
            f"{name}: rows have {len(pixels):,} values beside the label, "
            "which is not a square image (28x28 has 784)"
        )
    return Columns(count, label, writer, pixels, shape)


def as_number(cell: str) -> float:
    """With a decimal point or comma; NaN if it is no number."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan


def _first_of(words: tuple[str, ...], names: list[str]) -> int | None:
    return next((names.index(word) for word in words if word in names), None)


def _numbered(names: list[str]) -> list[int]:
    """Columns named like `pixel12` or `3x4`, in their numbers' order, if they fill an image."""
    patterns = [re.sub(r"[0-9]+", "#", name) for name in names]
    for pattern, size in Counter(patterns).most_common(1):
        if "#" in pattern and image_shape(size) and len(names) - size <= _MAX_EXTRA_COLUMNS:
            columns = [at for at, other in enumerate(patterns) if other == pattern]
            return sorted(columns, key=lambda column: natural_order(names[column]))
    return []


def _label_is_last(rows: list[list[str]], count: int, free: list[int]) -> bool:
    """A corner pixel resembles the pixel next to it; a label does not."""
    whole = [cells for cells in rows if len(cells) == count]
    ends, beside = (
        np.clip([[as_number(cells[at]) for at in pair] for cells in whole], -255, 255)
        for pair in ((free[0], free[-1]), (free[1], free[-2]))
    )
    # On paper of value 0, ink seldom fills a corner alone. This holds even if most labels are 0.
    alone = np.count_nonzero((ends != 0) & (beside == 0), axis=0)
    first, last = alone * (2 * alone > np.count_nonzero(ends, axis=0))
    if not (first or last):
        first, last = np.median(np.nan_to_num(np.abs(ends - beside), nan=255), axis=0)
    return bool(last > 2 * first)
