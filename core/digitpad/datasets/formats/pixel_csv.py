"""Kaggle-style CSV: a label and a square image's pixels in each row, with or without a header."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.columns import LABEL_NAMES, as_number, find_columns
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.formats import emnist
from digitpad.datasets.limits import check_samples
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.sections import Section
from digitpad.errors import InputError
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.progress import Progress

_SEPARATORS = "\t;|,"
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_SPELLED_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]\d\d?)?")
_LONG_ROW = re.compile(rb"(?:[,;\t ] ?[0-9.]{1,12}){48}")
_BYTES = {str(value): value for value in range(256)}
_FIRST_ROWS = 50
_ROWS_TO_JUDGE = 512

_Row = tuple[int, list[str]]


def find(listing: Listing) -> list[Section]:
    tables = [m for m in listing.members if _is_table(m, alone=len(listing.members) == 1)]
    emnist.check_one_split(tables, listing.name)
    return [Section(member.inside, partial(_read, member, listing)) for member in tables]


def _is_table(member: Member, alone: bool) -> bool:
    suffix = member.plain.suffix
    if suffix in {".csv", ".tsv"}:
        # Sets come with small tables of other things, such as Kaggle's sample_submission.csv.
        return alone or any(
            len(re.findall(rb"[,;|\t]| [0-9]", line)) >= 15 for line in member.head.splitlines()
        )
    if suffix in IMAGE_SUFFIXES:
        return False
    # Excel's "Unicode text" is a .txt in UTF-16, where a zero byte follows each digit.
    head = member.head.replace(b"\0", b"") if suffix == ".txt" else member.head
    return bool(_LONG_ROW.search(head[:16384]))


def _read(member: Member, listing: Listing, progress: Progress) -> Dataset:
    lines = partial(member.lines, encoding=member.encoding())
    separator = _separator(islice(lines(), _FIRST_ROWS))
    rows = _rows(lines(), separator, member.name)
    header, first = _split_header(list(islice(rows, _FIRST_ROWS)), member.name)
    # Rows are often sorted by class, so the first ones do not speak for the rest.
    later = _spread(islice(lines(), first[-1][0], None))
    spread = chain.from_iterable(_rows([line], separator, member.name) for line in later)
    judged = [cells for _, cells in chain(first, spread) if cells != header]
    columns = find_columns(header, judged or [first[0][1]], member.name)
    pixel_cells, needed = itemgetter(*columns.pixels), max(columns.pixels) + 1
    brightest = _brightest(judged)
    names: list[str] = []
    damaged: list[str] = []
    labels, writers, images = [], [], []
    for line, cells in chain(first, rows):
        if cells == header or _is_remark(cells):
            continue
        if line % 1024 == 0:
            progress(line, 0)
        check_samples(len(names) + len(damaged) + 1, member.name)
        try:
            if not needed <= len(cells) <= columns.count:
                raise ValueError(f"has {len(cells):,} values, not {columns.count:,}")
            cells += [""] * (columns.count - len(cells))
            label = _label(cells[columns.label])
            images.append(_pixels(pixel_cells(cells), brightest))
        except ValueError as fault:
            damaged.append(f"{member.name}, line {line}: {fault}")
            continue
        names.append(f"{member.inside}:{line}")
        labels.append(label)
        writers.append("" if columns.writer is None else cells[columns.writer].strip())
    pixels = np.array(images).reshape(-1, *columns.shape)
    pixels, labels = emnist.restore(member, listing, pixels, labels)
    return Dataset.of_pixels(names, labels, pixels, writers, damaged)


def _separator(lines: Iterable[str]) -> str:
    longest = max(lines, key=len, default="")
    # Decimal commas can match the separators in number, but never reach twice as many.
    most = max(map(longest.count, _SEPARATORS))
    return next((s for s in _SEPARATORS if longest.count(s) * 2 >= most > 2), " ")


def _spread(lines: Iterable[str]) -> list[str]:
    """Evenly spaced lines of a stream of unknown length: when full, drop every other one."""
    kept: list[str] = []
    stride = 1
    for number, line in enumerate(lines):
        if number % stride == 0:
            kept.append(line)
        if len(kept) == _ROWS_TO_JUDGE:
            kept, stride = kept[::2], 2 * stride
    return kept


def _rows(lines: Iterable[str], separator: str, name: str) -> Iterator[_Row]:
    """Each row that holds anything, with its line number and without empty cells at its end."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}") from error


def _split_header(rows: list[_Row], name: str) -> tuple[list[str] | None, list[_Row]]:
    """Drop any title above the table, and tell a header from a first sample."""
    widest = max((len(cells) for _, cells in rows), default=0)
    for start, (_, cells) in enumerate(rows):
        numbers = sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in cells)
        if len(cells) * 2 > widest >= 4 or numbers >= 4:
            # pandas names columns 0, 1, 2 and so on, unless told otherwise.
            counting = "|".join(map(str, range(1, max(len(cells) - 3, 8)))) in "|".join(cells)
            named = any(cell.strip().lower() in LABEL_NAMES for cell in cells)
            if numbers * 2 < len(cells) or counting or named:
                if rows[start + 1 :]:
                    return cells, rows[start + 1 :]
                break
            return None, rows[start:]
    raise InputError(f"{name}: has no rows of a label and pixel values")


def _is_remark(cells: list[str]) -> bool:
    """A footnote or a spreadsheet's row of totals, rather than a damaged sample."""
    return cells[0].strip().lower() == "total" or (
        len(cells) == 1 and len(cells[0]) < 200 and not _NUMBER.match(cells[0])
    )


def _brightest(rows: list[list[str]]) -> int:
    """1 in a table of fractions, where a single larger value would darken every image; else 255."""
    fractions = sum(any(0 < as_number(cell) < 1 for cell in cells) for cells in rows)
    larger = sum(sum(as_number(cell) > 1 for cell in cells) > 3 for cells in rows)
    return 1 if fractions > len(rows) / 2 > larger else 255


def _label(cell: str) -> str:
    label = cell.strip()
    if not label:
        raise ValueError("has no label")
    spelled = not (label.isascii() and label.isdigit()) and _SPELLED_NUMBER.fullmatch(label)
    return f"{as_number(label):.0f}" if spelled and as_number(label).is_integer() else label


def _pixels(cells: Sequence[str], brightest: int) -> Array:
    try:
        values: Array = np.frombuffer(bytes(map(_BYTES.__getitem__, cells)), np.uint8)
    except KeyError:
        values = np.clip(list(map(as_number, cells)), -1, 256).astype(np.float32)
    sound = (values >= 0) & (values <= brightest)
    if not sound.all():
        cell = cells[int(sound.argmin())]
        raise ValueError(f"{cell[:20]!r} is not a pixel value from 0 to {brightest}")
    return values
