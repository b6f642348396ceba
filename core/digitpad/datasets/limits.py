"""How large a data set may be. EMNIST, the largest that people bring, is well inside."""

from collections.abc import Iterable

from digitpad.errors import InputError

MAX_SAMPLES = 2_000_000
MAX_ARCHIVE_BYTES = 4_000_000_000
"""A zip, unpacked. Its members are read one at a time."""
MAX_FILE_BYTES = 2_000_000_000
"""Whatever is held in memory whole: an IDX, CSV, .npz or tar file, unpacked."""
MAX_WORKBOOK_BYTES = 500_000_000
MAX_COLUMNS = 200_000
MAX_CELLS = 1_000_000_000
MAX_IMAGE_FILE_BYTES = 250_000_000
MAX_LINE_LENGTH = 2_000_000
MAX_NAME_LENGTH = 1_000
"""Of a path, a label or a writer: in an array of strings, each is as wide as the longest."""
SMALLEST_SIDE = 5
"""Rows with fewer values are features unless named as pixels: Iris is no picture of 2x2."""


def check_samples(count: int, name: str) -> None:
    if count > MAX_SAMPLES:
        raise InputError(f"{name}: holds more than the limit of {MAX_SAMPLES:,} samples")


def check_cells(rows: int, columns: int, name: str) -> None:
    check_samples(rows, name)
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{name}: has {rows:,} rows of {columns:,} columns; "
            f"the limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        )


def check_names(names: Iterable[str]) -> None:
    if len(longest := max(names, key=len, default="")) > MAX_NAME_LENGTH:
        raise InputError(
            f"the name {longest[:30]!r}... is past the limit of {MAX_NAME_LENGTH:,} characters"
        )


def check_bytes(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name}: unpacks to more than the limit of {limit // 10**6:,} MB")
