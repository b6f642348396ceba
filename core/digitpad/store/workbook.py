"""XLSX files, written row by row. A cell is a number or a text, and never a formula."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import cache
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from digitpad.errors import InputError
from digitpad.store.saving import replacing

# A comma before exactly three digits may part thousands, so such a number stays text.
_PLAIN_NUMBER = re.compile(r"(?!-0$)-?(?:0|[1-9][0-9]*)(?:(?:\.|,(?![0-9]{3}$))([0-9]+))?")
_EXACT_DIGITS = 15  # what a spreadsheet keeps of a number
_TEXT_FORMAT = "@"


class Tint(StrEnum):
    DOUBT = "#FFD966"
    ERROR = "#F8B4B4"


class Cell(NamedTuple):
    text: str = ""
    tint: Tint | None = None
    is_text: bool = False
    """Even if it looks like a number."""


def number_format(text: str) -> str | None:
    """The format that shows `text` as written; None if a number would lose any of it, as 007."""
    match = _PLAIN_NUMBER.fullmatch(text)
    if not match or sum(map(str.isdigit, text)) > _EXACT_DIGITS:
        return None
    return "0." + "0" * len(match[1]) if match[1] else "0"


@contextmanager
def writing_workbook(
    path: str | PathLike[str], header: Sequence[str], overwrite: bool = False
) -> Iterator[Callable[[Sequence[Cell]], None]]:
    """Gives a function that appends a row. The file appears only once it is whole."""
    from xlsxwriter import Workbook  # type: ignore[import-untyped]
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    with replacing(Path(path), overwrite) as scratch, TemporaryDirectory() as spill:
        scratch.touch()  # a folder that cannot be written to is named before the work, not after
        try:
            with Workbook(scratch, {"constant_memory": True, "tmpdir": spill}) as book:
                yield _Worksheet(book, header).append
        except FileCreateError as error:
            raise error.args[0] from None


class _Worksheet:
    def __init__(self, book: Any, header: Sequence[str]) -> None:
        self._book, self._sheet, self._row = book, book.add_worksheet("numbers"), 1
        self._style = cache(self._new_style)
        self._sheet.set_column(0, 0, 28)
        self._sheet.set_column(1, len(header) - 2, 6)
        self._sheet.set_column(len(header) - 1, 63, 13)  # a narrow number would show as ####
        self._sheet.freeze_panes(1, 0)
        self._sheet.write_row(0, 0, header, book.add_format({"bold": True}))

    def append(self, cells: Sequence[Cell]) -> None:
        if self._row >= self._sheet.xls_rowmax:
            raise InputError(f"a workbook holds {self._row:,} rows; read fewer pages at once")
        for column, cell in enumerate(cells):
            self._write(column, cell)
        self._row += 1

    def _write(self, column: int, cell: Cell) -> None:
        sheet, place = self._sheet, (self._row, column)
        text = cell.text.encode(errors="backslashreplace").decode()
        form = None if cell.is_text else number_format(text)
        style = self._style(form or _TEXT_FORMAT, cell.tint, "left" if cell.is_text else "right")
        if not text:
            sheet.write_blank(
                *place, None, cell.tint and self._style("General", cell.tint, "right")
            )
        elif form:
            sheet.write_number(*place, float(text.replace(",", ".")), style)
        elif text.startswith("<r>"):  # XlsxWriter would take it for its own rich-text markup
            sheet.write_rich_string(*place, "<", "r", text[2:], style)
        else:
            sheet.write_string(*place, text, style)

    def _new_style(self, form: str, tint: Tint | None, align: str) -> Any:
        fill = {"bg_color": tint.value} if tint else {}
        return self._book.add_format({"num_format": form, "align": align} | fill)
