"""Kaggle-style CSV: a label and a square image's pixels in each row, with or without a header."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.limits import check_samples
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.part import Part
from digitpad.datasets.pictures import image_shape
from digitpad.datasets.sections import Section, Unlabelled
from digitpad.errors import InputError
from digitpad.ink.decode import IMAGE_SUFFIXES
from digitpad.progress import Progress

_SEPARATORS = "\t;|,"
_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0+(?:[eE]\+?0+)?")
_LONG_ROW = re.compile(rb"(?:[,;\t ] ?[0-9.]{1,12}){48}")
_LABEL_NAMES = ("label", "labels", "class", "digit", "target", "y", "category", "character")
_WRITER_NAMES = ("writer", "writer_id", "author")
_OTHER_NAMES = ("", "id", "index", "imageid", "image_id", "unnamed: 0", "file", "filename", "name")
_BYTES = {str(value): value for value in range(256)}
_ROWS_TO_JUDGE = 50

_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class _Columns:
    count: int
    label: int
    writer: int | None = None
    other: tuple[int, ...] = ()

    @property
    def not_pixels(self) -> list[int]:
        """From the right, ready for deleting."""
        writer = () if self.writer is None else (self.writer,)
        return sorted((self.label, *writer, *self.other), reverse=True)


def find(listing: Listing) -> list[Section]:
    return [
        Section(member.inside, partial(_read, member))
        for member in listing.members
        if _is_table(member, alone=len(listing.members) == 1)
    ]


def _is_table(member: Member, alone: bool) -> bool:
    if member.plain.suffix in {".csv", ".tsv"}:
        # Sets come with small tables of other things, such as Kaggle's sample_submission.csv.
        return alone or any(
            len(re.findall(rb"[,;|\t]| [0-9]", line)) >= 15 for line in member.head.splitlines()
        )
    return member.plain.suffix not in IMAGE_SUFFIXES and bool(_LONG_ROW.search(member.head[:16384]))


def _read(member: Member, progress: Progress) -> Part:
    rows = _rows(member)
    first = list(islice(rows, _ROWS_TO_JUDGE))
    header, first = _split_header(first, member.name)
    columns = _columns(header, [cells for _, cells in first], member.name)
    not_pixels = columns.not_pixels
    shape = image_shape(columns.count - len(not_pixels))
    if shape is None:
        raise InputError(
            f"{member.name}: rows have {columns.count - len(not_pixels):,} values beside the "
            "label, which is not a square image (28x28 has 784)"
        )
    names, labels, writers, images, damaged = [], [], [], [], []
    for line, cells in chain(first, rows):
        if cells == header:
            continue
        if line % 1024 == 0:
            progress(line, 0)
        check_samples(len(names) + len(damaged) + 1, member.name)
        try:
            cells += [""] * (len(cells) == columns.count - 1 and not_pixels[0] == len(cells))
            if len(cells) != columns.count:
                raise ValueError(f"has {len(cells):,} values, not {columns.count:,}")
            label = cells[columns.label].strip()
            if not label:
                raise ValueError("has no label")
            writer = "" if columns.writer is None else cells[columns.writer].strip()
            for column in not_pixels:
                del cells[column]
            images.append(_pixels(cells))
        except ValueError as fault:
            damaged.append(f"{member.name}, line {line}: {fault}")
            continue
        names.append(f"{member.inside}:{line}")
        labels.append(whole[1] if (whole := _WHOLE_NUMBER.fullmatch(label)) else label)
        writers.append(writer)
    return Part.of_pixels(names, labels, np.array(images).reshape(-1, *shape), writers, damaged)


def _rows(member: Member) -> Iterator[_Row]:
    """Each row that holds anything, with its line number and without empty cells at its end."""
    lines = member.lines()
    first = list(islice(lines, _ROWS_TO_JUDGE))
    longest = max(first, key=len, default="")
    # Decimal commas can match the separators in number, but never reach twice as many.
    most = max(map(longest.count, _SEPARATORS))
    separator = next((s for s in _SEPARATORS if longest.count(s) * 2 >= most > 2), " ")
    reader = csv.reader(chain(first, lines), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{member.name}, line {reader.line_num}: {error}") from error


def _split_header(rows: list[_Row], name: str) -> tuple[list[str] | None, list[_Row]]:
    """Drop any title above the table, and tell a header from a first sample."""
    widest = max((len(cells) for _, cells in rows), default=0)
    for start, (_, cells) in enumerate(rows):
        numbers = sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in cells)
        if len(cells) * 2 > widest >= 4 or numbers >= 4:
            # pandas names columns 0, 1, 2 and so on, unless told otherwise.
            counting = "|".join(map(str, range(1, max(len(cells) - 3, 8)))) in "|".join(cells)
            named = any(cell.strip().lower() in _LABEL_NAMES[:5] for cell in cells)
            if numbers * 2 < len(cells) or counting or named:
                if rows[start + 1 :]:
                    return cells, rows[start + 1 :]
                break
            return None, rows[start:]
    raise InputError(f"{name}: has no rows of a label and pixel values")


def _columns(header: list[str] | None, rows: list[list[str]], name: str) -> _Columns:
    count = Counter(map(len, rows)).most_common(1)[0][0]
    if header is not None and any(len(cells) == len(header) for cells in rows):
        count = len(header)
        names = [cell.strip().lower() for cell in header]
        label = next((names.index(word) for word in _LABEL_NAMES if word in names), None)
        writer = next((names.index(word) for word in _WRITER_NAMES if word in names), None)
        other = tuple(column for column, word in enumerate(names) if word in _OTHER_NAMES)
        if label is not None:
            return _Columns(count, label, writer, other)
    else:
        writer, other = None, ()
    free = [column for column in range(count) if column != writer and column not in other]
    if image_shape(len(free)) or len(free) < 4:
        raise Unlabelled(f"{name}: has {len(free):,} pixel columns and no column of labels")
    whole = [cells for cells in rows if len(cells) == count]
    # A corner pixel resembles the pixel next to it; a label does not.
    last = _unlikeness(whole, free[-1], free[-2]) > 2 * _unlikeness(whole, free[0], free[1])
    return _Columns(count, free[-1] if last else free[0], writer, other)


def _unlikeness(rows: list[list[str]], column: int, beside: int) -> float:
    gaps = []
    for cells in rows:
        try:
            pair = _pixels([cells[column], cells[beside]]).astype(float)
            gaps.append(abs(pair[0] - pair[1]))
        except ValueError:
            gaps.append(255.0)
    return float(np.median(gaps))


def _pixels(cells: list[str]) -> Array:
    try:
        return np.frombuffer(bytes(map(_BYTES.__getitem__, cells)), np.uint8)
    except KeyError:
        return np.array([_pixel(cell) for cell in cells], np.float32)


def _pixel(cell: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = -1
    if not 0 <= value <= 255:
        raise ValueError(f"{cell[:20]!r} is not a pixel value from 0 to 255")
    return value
