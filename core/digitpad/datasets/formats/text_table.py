"""CSV and its kin: a label and features, or a square image's pixels, in each row."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import median_high
from typing import TYPE_CHECKING

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.formats import emnist, libsvm
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.sections import Section
from digitpad.errors import InputError
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.progress import Progress

if TYPE_CHECKING:
    from pandas import DataFrame

_SEPARATORS = "\t;|,"
_LONG_ROW = re.compile(rb"(?:[,;\t ] ?-?[0-9.]{1,12}){48}")
_SHORT_ROW = re.compile(rb"[0-9]\"?[,;|\t ]|[,;|\t ]\"?-?[0-9]")
_EDGE = 16
"""So many columns at each end may be labels, and are read as text so that 007 stays 007."""


def find(listing: Listing) -> list[Section]:
    """Tables of pixels. Sets come with small tables of other things, such as a submission."""
    tables = [member for member in listing.members if _is_wide(member)]
    emnist.check_one_split(tables, listing.name)
    return [Section(member.inside, partial(read, member, listing)) for member in tables]


def is_table(member: Member) -> bool:
    """Of any width."""
    if member.plain.suffix in {".csv", ".tsv"}:
        return bool(member.head)
    lines = [line for line in _head(member).splitlines() if line.strip()]
    rows = sum(bool(_SHORT_ROW.search(line)) for line in lines)
    is_text = not re.search(rb"[\0-\x08]|^\s*[<{\[]", _head(member)[:512])
    return is_text and member.plain.suffix != ".arff" and rows > max(1, len(lines) * 0.6)


def _is_wide(member: Member) -> bool:
    suffix = member.plain.suffix
    if suffix in {".csv", ".tsv"}:
        return any(
            len(re.findall(rb"[,;|\t]| [0-9]", row)) >= 15 for row in member.head.splitlines()
        )
    if suffix in {*IMAGE_SUFFIXES, ".arff"} or libsvm.is_libsvm(member):
        return False
    return bool(_LONG_ROW.search(_head(member)[:16384]))


def _head(member: Member) -> bytes:
    # Excel's "Unicode text" is a .txt in UTF-16, where a zero byte follows each digit.
    return member.head.replace(b"\0", b"") if member.plain.suffix == ".txt" else member.head


def read(member: Member, listing: Listing, progress: Progress) -> Dataset:
    import pandas as pd  # looking for other formats does not wait for it
    from pandas.errors import EmptyDataError, ParserError, ParserWarning

    from digitpad.datasets.cells import CELLS_AT_ONCE, FIRST_ROWS, Cells, find_header
    from digitpad.datasets.tabular import as_samples

    encoding = member.encoding()
    lines = partial(member.lines, encoding=encoding)
    first = list(islice(lines(), FIRST_ROWS))
    if (separator := _separator(first)) == " ":
        first = [line.expandtabs() for line in first]
    counts = [line.count(separator) if separator != " " else len(line.split()) for line in lines()]
    width = max(counts, default=0) + 1
    shape = len(counts), width

    def frames(start: int) -> Iterator["DataFrame"]:
        edges = {*range(width)[:_EDGE], *range(width)[-_EDGE:]}
        with member.open() as stream:
            text = io.TextIOWrapper(stream, encoding.replace("utf-8-variants", "utf-8"))
            chunks = pd.read_csv(
                _past(text, start),
                sep=r"\s+" if separator == " " else separator,
                names=range(width),
                index_col=False,
                dtype=dict.fromkeys(edges, object),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=max(CELLS_AT_ONCE // width, 1),
            )
            for frame in chunks:
                progress(int(frame.index[0]) if len(frame) else 0, len(counts))
                yield frame.set_axis(frame.index + start + 1)

    try:
        split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        header, start = find_header([next(split([line]), []) for line in first], member.name)
        # An open quote joins lines into a row that is too wide, which pandas would only cut short.
        with warnings.catch_warnings(action="error", category=ParserWarning):
            table = Cells.of_frames(
                member.name, header, frames(start), shape, "line", separator == ","
            )
    except (csv.Error, ParserError, ParserWarning, EmptyDataError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{member.name}: is not a sound table: {cause}") from error
    return as_samples(table, member, listing)


def _past(text: io.TextIOWrapper, lines: int) -> io.TextIOWrapper:
    """pandas' own `skiprows` would follow a stray quote in a title down into the table."""
    for _ in range(lines):
        text.readline()
    return text


def _separator(lines: list[str]) -> str:
    rows = [re.sub(r'"[^"]*"', "", line) for line in lines if re.search("[0-9]", line)] or [""]
    counts = {each: median_high(row.count(each) for row in rows) for each in _SEPARATORS}
    # Decimal commas can match the separators in number, but never reach twice as many.
    most = max(counts.values())
    # Tabs that only line the columns up are doubled here and there, with no value missing.
    is_full = len({len(row.split()) for row in rows}) == 1 and not any(" " in row for row in rows)
    if is_full and counts["\t"] == most and len({row.strip().count("\t") for row in rows}) > 1:
        return " "
    return next((each for each, count in counts.items() if count * 2 >= most > 0), " ")
