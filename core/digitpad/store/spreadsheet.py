"""CSV files and copied cells in which text stays text when a spreadsheet takes them."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from os import PathLike
from pathlib import Path
from typing import IO

from digitpad.store.saving import replacing
from digitpad.store.workbook import number_format

_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+][0-9]*[.,]?[0-9]+")
_HTML_TEXT_CELL = r""" style='mso-number-format:"\@"' sdnum="1033;0;@" """  # Excel, LibreOffice

type Rows = Iterable[Sequence[object]]


def write_csv(path: str | PathLike[str], rows: Rows, overwrite: bool = False) -> None:
    """Stream `rows`, header first, to a file that appears only once it is whole."""
    with replacing(Path(path), overwrite) as scratch:
        with scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            write_rows(file, rows)
        # Excel needs a byte-order mark to read UTF-8. Plain ASCII is spared it, for programs.
        if not (content := scratch.read_bytes()).isascii():
            scratch.write_bytes(codecs.BOM_UTF8 + content)


def write_rows(file: IO[str], rows: Rows) -> None:
    plain, quoted = csv.writer(file), csv.writer(file, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [_as_text(cell) for cell in row]
        # Where the list separator is a semicolon, an unquoted one would start a new cell.
        splits = any(isinstance(cell, str) and (";" in cell or "\t" in cell) for cell in cells)
        (quoted if splits else plain).writerow(cells)


def tab_separated(rows: Sequence[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def html_table(rows: Sequence[Sequence[str]]) -> str:
    """What a spreadsheet prefers to paste. Unlike plain text, it can say that 007 is a text."""

    def cell(text: str) -> str:
        kind = "" if not text or number_format(text) else _HTML_TEXT_CELL
        return f"<td{kind}>{escape(str(_as_text(text)))}</td>"

    return "<table>" + "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows) + "</table>"


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
