"""Checked pages as the rows of a workbook or of a CSV table."""

from collections.abc import Iterator

from digitpad.sheets.sheet import Sheet
from digitpad.store.workbook import Cell, Tint

GRID_HEADER = ("file", "page", "table", "row", "cells")
ENTRY_HEADER = (
    *("file", "page", "text", "answer", "verdict", "confidence", "corrected", "error"),
    *("checked", "table", "row", "column"),
)


def grid_rows(file: str, page: int | None, sheet: Sheet | str) -> Iterator[list[Cell]]:
    """A row for each row of a table and each line of writing. `sheet` may be an error's message."""
    source = [Cell(file, is_text=True), Cell(str(page or ""))]
    if isinstance(sheet, str):
        yield [*source, Cell(), Cell(), Cell(sheet, Tint.ERROR, is_text=True)]
        return
    for row in sheet.rows:
        place = [Cell(str(number)) for number in row.place or ("", "")]
        cells = [Cell(each.text, Tint.DOUBT if each.doubtful else None) for each in row.entries]
        yield source + place + cells


def entry_rows(file: str, page: int | None, sheet: Sheet | str) -> Iterator[list[object]]:
    """A row for each number and each cell. `sheet` may be an error's message."""
    if isinstance(sheet, str):
        yield [file, page, "", "", "error", None, "no", sheet, "no", None, None, None]
        return
    for row in sheet.rows:
        for column, entry in enumerate(row.entries, 1):
            confidence = None if entry.confidence is None else round(entry.confidence, 4)
            corrected, checked = entry.text != entry.read, entry.typed is not None
            yield [
                *(file, page, entry.text, entry.read, entry.verdict, confidence),
                *("yes" if corrected else "no", "", "yes" if checked else "no"),
                *((*row.place, column) if row.place else (None, None, None)),
            ]
