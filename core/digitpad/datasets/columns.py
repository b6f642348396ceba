"""Which columns of a table hold the label, the writer, and the pixels or features."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.cells import LABEL_NAMES, Cells, spread
from digitpad.datasets.limits import SMALLEST_SIDE
from digitpad.datasets.listing import natural_order
from digitpad.datasets.pictures import image_shape
from digitpad.datasets.sections import ChooseLabel, Unlabelled
from digitpad.errors import InputError

_RARER_LABEL_NAMES = ("species", "variety", "outcome", "diagnosis", "category", "character", "y")
_WRITER_NAMES = ("writer", "writer_id", "author")
_OTHER_NAMES = ("id", "index", "imageid", "image_id", "unnamed: 0", "file", "filename")
_ID_NAME = re.compile(r".*(?:[-_. ](?i:id)|[a-z]I[dD])")
_PIXEL_NAME = re.compile(r"(?:pixel|pix|px)[-_. ]?#(?:_#)?|#x#")
_MAX_EXTRA_COLUMNS = 15
_FEW_CLASSES = 5
_MOST_CLASSES = 62


@dataclass(frozen=True)
class Columns:
    names: list[str]
    label: list[int]
    """One column, or several that are one-hot."""
    writer: int | None
    values: list[int]
    """An image's are in its order."""
    shape: tuple[int, ...] | None
    """None for features."""
    notes: tuple[str, ...] = ()


def find_columns(table: Cells, widths: Array, chosen: str | None) -> Columns:
    """Judge by the header's names where there are any, and else by the values."""
    count, header = Counter(widths.tolist()).most_common(1)[0][0], table.header or []
    if header and len(header) == count - 1 and table.is_text(0) | _counts_rows(table, 0):
        header = ["", *header]  # R gives its column of row names no heading
    count = max(count, len(header))
    words = [cell.lower() for cell in header]
    padded = [*header, *[""] * (count - len(header))]
    names = [cell or f"column {at + 1}" for at, cell in enumerate(padded)]
    label = _first_of(LABEL_NAMES, words) if chosen is None else _chosen(chosen, names, table.name)
    writer = _first_of(_WRITER_NAMES, words)
    others = {at for at, word in enumerate(words) if word in _OTHER_NAMES or (at, word) == (0, "")}
    free = [at for at in range(count) if at not in {label, writer, *others}]
    whole = np.flatnonzero(widths == count if count in widths else widths)
    rows = table.numbers[spread(whole)].astype(float)
    if found := _image_columns(table, words, label, free, rows):
        return Columns(names, found[0], writer, found[1], image_shape(len(found[1])))

    notes = []
    if label is None:
        label = _guess_label(table, words, names, free)
        notes.append(f"{table.name}: the labels are taken from {names[label]}")
    free = [at for at in free if at != label]
    causes = {at: "holds text" for at in free if table.is_text(at)}
    causes |= {at: "is empty" for at in free if at not in causes and _is_empty(table, at)}
    others |= {at for at in free if _ID_NAME.fullmatch(names[at])}
    causes |= dict.fromkeys(others - {label}, "only names or numbers the rows")
    if free and free[0] == 0 and _counts_rows(table, 0):
        causes[0] = "only numbers the rows"
    elif free and free[0] == 0 and not words and _are_serial_numbers(table.numbers[:, 0]):
        causes[0] = "looks like serial numbers"
    notes += [f"{table.name}: {names[at]} {why}, and is left out" for at, why in causes.items()]
    if not (values := [at for at in free if at not in causes]):
        raise InputError(f"{table.name}: has no column of numbers beside the labels")
    return Columns(names, [label], None if writer == label else writer, values, None, tuple(notes))


def _first_of(wanted: tuple[str, ...], words: list[str]) -> int | None:
    return next((words.index(word) for word in wanted if word in words), None)


def _chosen(chosen: str, names: list[str], name: str) -> int:
    """A column's name, or its number from 1."""
    wanted = chosen.strip().lower()
    at = _first_of((wanted,), [each.lower() for each in names])
    if at is None:
        at = _first_of((wanted,), [str(number + 1) for number in range(len(names))])
    if at is None:
        raise ChooseLabel(f"{name}: has no column {chosen!r}", names)
    return at


def _is_empty(table: Cells, at: int) -> bool:
    return bool(np.isnan(table.numbers[:, at]).all())


def _counts_rows(table: Cells, at: int) -> bool:
    return len(table.lines) > 20 and bool((np.diff(np.sort(table.numbers[:, at])) == 1).all())


def _are_serial_numbers(numbers: Array) -> bool:
    """Long whole numbers that seldom repeat, such as a patient's."""
    is_long = np.median(numbers) > np.float32(100_000) and not (numbers % 1).any()
    return bool(is_long and len(np.unique(numbers)) > 0.8 * len(numbers))


def _guess_label(table: Cells, words: list[str], names: list[str], free: list[int]) -> int:
    """A label takes few values: it is text, or a whole number at one end of the row."""

    def classes(at: int) -> float:
        distinct = table.column(at).nunique()
        finite = table.numbers[np.isfinite(table.numbers[:, at]), at]
        whole = table.is_text(at) or np.count_nonzero(finite % 1) <= len(finite) // 20
        return distinct if whole and 1 < distinct <= max(2, len(table.lines) * 2 / 3) else np.inf

    texts = [at for at in free if table.is_text(at) and classes(at) < np.inf]
    named = _first_of(_RARER_LABEL_NAMES, words)
    if named is not None and words[named - 1 : named + 1] == ["x", "y"] and named < free[-1]:
        named = None  # a coordinate
    if named is not None and (named in texts or not (texts or classes(named) == np.inf)):
        return named
    if texts and texts[-1] == free[-1] and (len(texts) == 1 or not words):
        return texts[-1]
    if len(texts) == 1 and classes(free[-1]) > _FEW_CLASSES:  # else it may be sex beside an outcome
        return texts[0]
    ends = [at for at in free[-1:] + free[:1] if classes(at) <= _MOST_CLASSES]
    if ends and not texts:
        first_has_fewer = classes(ends[-1]) * 3 < classes(ends[0])
        return ends[-1] if first_has_fewer else ends[0]
    raise ChooseLabel(f"{table.name}: cannot tell which column holds the labels", names)


def _image_columns(
    table: Cells, words: list[str], label: int | None, free: list[int], rows: Array
) -> tuple[list[int], list[int]] | None:
    """The label's columns and the pixels', or None for a table of features."""
    numbered, as_pixels = _numbered(words)
    ignored = {*numbered, *(at for at, word in enumerate(words) if word in ("", "name"))}
    rest = [at for at in free if at not in ignored]
    if label is None and (named := _first_of(_RARER_LABEL_NAMES, words)) is not None:
        label, rest = named, [at for at in rest if at != named]

    def is_image(columns: list[int]) -> bool:
        shape, values = image_shape(len(columns)), rows[:, columns]
        outside = ((values < -1) | (values > 255)).any(axis=1).mean() > 0.5
        headed = bool(words) and not numbered and len(columns) < 64
        return bool(shape and (as_pixels or not (shape[0] < SMALLEST_SIDE or outside or headed)))

    if as_pixels and not image_shape(len(numbered)):
        raise InputError(
            f"{table.name}: rows have {len(numbered):,} pixels, "
            "which is not a square image (28x28 has 784)"
        )
    if is_image(numbered) and len(words) - len(numbered) <= _MAX_EXTRA_COLUMNS:
        if label is None and len(rest) > 1 and not _is_one_hot(rows[:, rest]):
            raise ChooseLabel(f"{table.name}: has no column `label`", [words[at] for at in rest])
        pixels, labels = numbered, rest if label is None else [label]
    elif label is not None:
        pixels, labels = sorted({*rest, *numbered} - {label}), [label]
    else:
        pixels, labels = _split_unnamed(free, rows)
    if not is_image(pixels):
        return None
    if not labels:
        raise Unlabelled(f"{table.name}: has pixel columns but no column of labels")
    return labels, pixels


def _numbered(words: list[str]) -> tuple[list[int], bool]:
    """Columns named like `pixel12` or `v3`, in their numbers' order, and if they say `pixel`."""
    patterns = [re.sub(r"[0-9]+", "#", word) for word in words]
    for pattern, size in Counter(patterns).most_common(1):
        if "#" in pattern and size > 3:
            columns = [at for at, other in enumerate(patterns) if other == pattern]
            columns.sort(key=lambda column: natural_order(words[column]))
            return columns, bool(_PIXEL_NAME.fullmatch(pattern))
    return [], False


def _split_unnamed(free: list[int], rows: Array) -> tuple[list[int], list[int]]:
    """The pixels and the labels. Semeion ends each row with its label, one-hot."""
    if image_shape(len(free) - 1):
        return (free[:-1], free[-1:]) if _label_is_last(rows, free) else (free[1:], free[:1])
    for classes in range(2, min(_MOST_CLASSES, len(free))):
        if image_shape(len(free) - classes) and _is_one_hot(rows[:, free[-classes:]]):
            return free[:-classes], free[-classes:]
    has_words = (np.isnan(rows[:, free]).mean(axis=0) > 0.5).any()
    return (free if len(free) >= 64 and not has_words else []), []


def _is_one_hot(rows: Array) -> bool:
    return bool((np.isin(rows, (0, 1)).all(axis=1) & (rows.sum(axis=1) == 1)).mean() > 0.9)


def _label_is_last(rows: Array, free: list[int]) -> bool:
    """A corner pixel resembles the pixel next to it; a label does not."""
    ends, beside = (
        np.clip(rows[:, pair], -255, 255) for pair in ([free[0], free[-1]], [free[1], free[-2]])
    )
    # On paper of value 0, ink seldom fills a corner alone. This holds even if most labels are 0.
    alone = np.count_nonzero((ends != 0) & (beside == 0), axis=0)
    first, last = alone * (2 * alone > np.count_nonzero(ends, axis=0))
    if not (first or last):
        first, last = np.median(np.nan_to_num(np.abs(ends - beside), nan=255), axis=0)
    return bool(last > 2 * first)
