"""A page as the rows of a spreadsheet. It holds no ink, so thousands of pages fit in memory."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from digitpad.ink.strokes import Box, union
from digitpad.numbers.reading import Number, Reading

WHOLE_PAGE: Box = (0, 0, 1, 1)


@dataclass(frozen=True, slots=True)
class Entry:
    """A number, or a table's cell. Boxes are in the upright picture's pixels."""

    box: Box
    """Round its writing; round the cell, if that is empty."""
    read: str = ""
    unsure: bool = False
    confidence: float | None = None
    cell_box: Box | None = None
    typed: str | None = None
    """What the user says it is; None until they have said."""
    edit: str = ""
    """The name under which `typed` is stored, if it has one yet."""

    @property
    def text(self) -> str:
        return self.read if self.typed is None else self.typed

    @property
    def doubtful(self) -> bool:
        return self.unsure and self.typed is None

    @property
    def verdict(self) -> str:
        return "unsure" if self.unsure else "sure" if self.read else "blank"

    @property
    def state(self) -> str:
        """The verdict, or what the user has done since."""
        if self.typed is None:
            return self.verdict
        if self.typed == self.read:
            return "accepted"
        return "removed" if not self.typed else "corrected" if self.read else "added"


@dataclass(frozen=True, slots=True)
class Row:
    """A line of writing, or a table's row with all of its cells."""

    entries: tuple[Entry, ...]
    place: tuple[int, int] | None = None
    """Its table's number and its own in that table, each from 1."""

    @property
    def box(self) -> Box:
        return union(entry.cell_box or entry.box for entry in self.entries)


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: tuple[Row, ...] = ()
    """In reading order."""
    size: tuple[int, int] = (1, 1)
    turned: int = 0
    region: Box = WHOLE_PAGE
    """The part that was read, in fractions of the page."""
    missed: bool = False
    """The page is unsure although no entry is: writing may have been missed."""
    removed: tuple[Entry, ...] = ()
    """The numbers outside tables that the user has called false."""

    @property
    def entries(self) -> Iterator[Entry]:
        return (entry for row in self.rows for entry in row.entries)


def sheet_of(reading: Reading, region: Box | None = None) -> Sheet:
    """The page as it was read. `edits.with_edits` makes it ready to show or to export."""
    cells: dict[tuple[int, int, int] | None, list[Number]] = defaultdict(list)
    for number in reading.numbers:
        cells[number.cell].append(number)
    tables = [_table_rows(reading, index, cells) for index in range(len(reading.tables))]
    rows: list[Row] = []
    line = None
    for number in reading.numbers:
        if number.cell:
            rows += tables[number.cell[0]]
            tables[number.cell[0]] = []
        else:
            earlier = rows.pop().entries if number.line == line else ()
            entry = Entry(number.box, number.text, number.unsure, number.confidence)
            rows.append(Row((*earlier, entry)))
        line = None if number.cell else number.line
    for empty in filter(None, tables):
        insert_by_height(rows, empty)
    flagged = any(entry.unsure for row in rows for entry in row.entries)
    missed = reading.unsure and not flagged
    return Sheet(tuple(rows), reading.size, reading.turned, region or WHOLE_PAGE, missed)


def insert_by_height(rows: list[Row], new: list[Row]) -> None:
    """Before the first line or table that starts lower down, and so never inside a table."""
    starts = (n for n, row in enumerate(rows) if not row.place or row.place[1] == 1)
    place = next((n for n in starts if rows[n].box[1] > new[0].box[1]), len(rows))
    rows[place:place] = new


def _table_rows(
    reading: Reading, index: int, cells: dict[tuple[int, int, int] | None, list[Number]]
) -> list[Row]:
    table = reading.tables[index]

    def entry(row: int, column: int) -> Entry:
        numbers, cell_box = cells.get((index, row, column)), table.boxes[row][column]
        return Entry(
            union(number.box for number in numbers) if numbers else cell_box,
            table.cells[row][column],
            table.unsure[row][column],
            prod(number.confidence for number in numbers) if numbers else None,
            cell_box,
        )

    return [
        Row(tuple(entry(row, column) for column in range(len(texts))), (index + 1, row + 1))
        for row, texts in enumerate(table.cells)
    ]
