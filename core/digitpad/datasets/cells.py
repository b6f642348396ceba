"""A table's cells as numbers and text, whichever kind of file they came from."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median_high
from unicodedata import normalize

import numpy as np
import pandas as pd

from digitpad.arrays import Array
from digitpad.datasets.limits import check_cells, check_samples
from digitpad.errors import InputError

LABEL_NAMES = ("label", "labels", "class", "digit", "target")
FIRST_ROWS = 50
"""A header is looked for among these."""

CELLS_AT_ONCE = 500_000
MISSING = ("", "?", "-", ".", "na", "n/a", "#n/a", "nan", "null", "none")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:([.,'\s])[0-9]{3})+(?:(?!\1)[.,][0-9]+)?")
_WIDEST_EXACT = 64
"""Wider tables are mostly pixels, and are kept in fewer bits."""


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    header: list[str] | None
    lines: Array
    """Each row's number in its file."""
    numbers: Array
    """Shape (n_rows, n_columns), with NaN where a cell is no number."""
    texts: dict[int, pd.Series] = field(default_factory=dict)
    """By column: the cells that were read as text, indexed by line. None is empty."""
    row_word: str = "row"

    @classmethod
    def of_numbers(cls, name: str, numbers: Array, header: list[str] | None = None) -> "Cells":
        check_samples(len(numbers), name)
        return cls(name, header, np.arange(1, len(numbers) + 1), numbers)

    @classmethod
    def of_frames(
        cls,
        name: str,
        header: list[str] | None,
        frames: Iterable[pd.DataFrame],
        shape: tuple[int, int],
        row_word: str = "row",
        thousands: bool = False,
    ) -> "Cells":
        """`frames` are runs of rows, indexed by line, which together fit in `shape`.

        With `thousands`, 1,250 may be over 1,000.
        """
        check_cells(*shape, name)
        table = np.empty(shape, np.float16 if shape[1] > _WIDEST_EXACT else float)
        count, lines, texts = 0, [], defaultdict(list)
        for frame in frames:
            is_text = np.array([dtype.kind not in "biuf" for dtype in frame.dtypes], bool)
            textual, index = np.flatnonzero(is_text), frame.index.to_numpy()
            numbers = np.empty(frame.shape)
            numbers[:, ~is_text] = frame.iloc[:, ~is_text].to_numpy(float)
            cells, numbers[:, is_text] = _parse(frame.iloc[:, is_text].to_numpy(object), thousands)
            kept = ~_are_remarks(numbers, cells, textual, header or [])
            for at, column in zip(textual.tolist(), cells.T, strict=True):
                filled = kept & (column != "")
                texts[at].append((column[filled], index[filled]))
            table = _stored(numbers[kept], table, count)
            lines.append(index[kept])
            count += len(lines[-1])
        if not count:
            raise InputError(f"{name}: has no rows of a label and numbers")
        joined = {
            at: pd.Series(*map(np.concatenate, zip(*parts, strict=True)), dtype=object)
            for at, parts in texts.items()
        }
        return cls(name, header, np.concatenate(lines), table[:count], joined, row_word)

    def column(self, at: int) -> pd.Series:
        """Every cell as text, by line."""
        numbers = pd.Series(self.numbers[:, at], self.lines).dropna()
        cells = self.texts.get(at, pd.Series(dtype=object))
        spelled = numbers.drop(cells.index, errors="ignore").map("{:.15g}".format)
        return pd.concat([cells, spelled.astype(object)]).reindex(self.lines, fill_value="")

    def cell(self, row: int, at: int) -> str:
        number = self.numbers[row, at]
        spelled = "" if np.isnan(number) else f"{number:g}"
        return str(self.texts[at].get(self.lines[row], spelled)) if at in self.texts else spelled

    def is_text(self, at: int) -> bool:
        """Whether the column has more words than numbers."""
        if at not in self.texts:
            return False
        numbers = ~np.isnan(self.numbers[:, at])
        words = self.texts[at].drop(self.lines[numbers], errors="ignore")
        return bool((~words.str.lower().isin(MISSING)).sum() > numbers.sum())

    def widths(self) -> Array:
        """How many cells each row has, up to its last that is not empty."""
        places = np.arange(1, self.numbers.shape[1] + 1, dtype=np.int32)
        ends = ((places * ~np.isnan(block)).max(axis=1) for block in in_blocks(self.numbers))
        widths = np.concatenate(list(ends))
        for at, cells in self.texts.items():
            rows = np.searchsorted(self.lines, cells.index)
            widths[rows] = np.maximum(widths[rows], at + 1)
        return widths


def find_header(rows: Sequence[Sequence[str]], name: str) -> tuple[list[str] | None, int]:
    """Pass over any title. Gives the header, if there is one, and the first row of samples."""
    trimmed = [[cell.strip() for cell in row] for row in rows]
    for cells in trimmed:
        while cells and not cells[-1]:
            cells.pop()
    numbers = [
        sum(bool(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell)) for cell in cells)
        for cells in trimmed
    ]
    if not any(numbers):
        raise InputError(f"{name}: has no rows of a label and numbers")
    usual = median_high(count for count in numbers if count)
    width = median_high(len(cells) for cells, count in zip(trimmed, numbers, strict=True) if count)
    header, start = None, 0
    for at, (cells, count) in enumerate(zip(trimmed, numbers, strict=True)):
        if 2 * sum(map(bool, cells)) <= width and count < 4:
            continue
        # pandas names columns 0, 1, 2 and so on, unless told otherwise.
        series = "|".join(map(str, range(1, max(len(cells) - 3, 8)))) in "|".join(cells)
        counting = series or [cell for cell in cells if cell] == list(map(str, range(len(cells))))
        named = any(cell.lower() in LABEL_NAMES for cell in cells)
        if 2 * count > usual and (header or not (counting or named)):
            return (header, start) if header else (None, at)
        if header is None or not count:  # else a first sample with values missing
            # Of two such rows, one of units or of groups has fewer different names.
            header = max(cells, header or [], key=lambda row: len(set(row) - {""}))
            start = at + 1
    return header, start


def _parse(cells: Array, thousands: bool) -> tuple[Array, Array]:
    """Stripped text, and numbers with a decimal point or comma. Equal cells are parsed once."""
    codes, distinct = pd.factorize(cells.ravel())
    texts = [normalize("NFC", str(cell)).strip() for cell in distinct]
    texts.append("")  # an empty cell has the code -1
    narrow = [normalize("NFKC", text) for text in texts]  # full-width digits are digits
    plain = np.array(_with_decimal_points(narrow, thousands), object)
    numbers = np.asarray(pd.to_numeric(plain, errors="coerce"), float)
    return np.array(texts, object)[codes].reshape(cells.shape), numbers[codes].reshape(cells.shape)


def _with_decimal_points(texts: list[str], thousands: bool) -> list[str]:
    """Whether 1,250 or 1.250 is over a thousand follows from the table's other numbers."""
    groups = list(map(_GROUPED.fullmatch, texts))
    others = (text for text, group in zip(texts, groups, strict=True) if not group)
    decimal = set("".join(filter(_NUMBER.fullmatch, others))) & {".", ","}
    if not decimal:
        decimal = {"."} if thousands else {".", ","}
    plain = []
    for text, group in zip(texts, groups, strict=True):
        is_grouped = group and (group[1] not in decimal or not _NUMBER.fullmatch(text))
        plain.append(
            (text.replace(group[1], "") if group and is_grouped else text).replace(",", ".")
        )
    return plain


def _are_remarks(numbers: Array, cells: Array, textual: Array, header: list[str]) -> Array:
    """Empty rows, footnotes, a spreadsheet's row of totals, and the header again."""
    remarks: Array = np.isnan(numbers).all(axis=1) & ((cells != "").sum(axis=1) <= 1)
    if 0 in textual:
        remarks |= np.isin(cells[:, 0], ("Total", "total", "TOTAL"))
    names = np.array([header[at] for at in textual if at < len(header)], object)
    if len(names) > 1:
        remarks |= (cells[:, : len(names)] == names).all(axis=1)
    return remarks


def _stored(rows: Array, table: Array, start: int) -> Array:
    """`table` with these rows in it; a wider copy of it, if 16 bits would round them."""
    place = slice(start, start + len(rows))
    with np.errstate(over="ignore", invalid="ignore"):
        table[place] = rows
        if table.dtype == np.float16 and not np.array_equal(table[place], rows, equal_nan=True):
            return _stored(rows, table.astype(np.float32), start)
    return table


def in_blocks(rows: Array) -> list[Array]:
    """Views of runs of rows, so that no working copy is as large as the table."""
    return np.array_split(rows, 1 + rows.size // CELLS_AT_ONCE)


def spread(rows: Array, most: int = 512) -> Array:
    """Rows from all over a table. They are often sorted by class, so the first ones will not do."""
    return rows[:: math.ceil(len(rows) / most)]
