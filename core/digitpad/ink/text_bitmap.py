"""The 32x32 text format: 32 lines of 32 characters, `1` for ink and `0` for paper."""

import re

import numpy as np

from digitpad.arrays import SIDE, Bitmap
from digitpad.errors import InputError

# Separators, quotes, and the fraction of a bit that was saved as a float.
_FILLER = re.compile(r"""(?<=[01])(?:\.0*)?[eE]\+?0+|(?<=[01])\.0+|[\s,;|"'\[\]\ufeff\x00\x1a]""")
_BITS = re.compile("[01]+")


def parse_bitmap(text: str, name: str) -> Bitmap:
    """Separators, empty lines, and a title above or a label below the rows are passed over."""
    lines = _filled_lines(text)
    rows = [index for index, (_, line) in enumerate(lines) if _is_row(line)]
    if not rows:
        raise InputError(f"{name}: no line holds a row of {SIDE} characters 0 or 1")
    lines = lines[rows[0] : rows[-1] + 1]
    for number, line in lines:
        if not _BITS.fullmatch(line):
            raise InputError(f"{name}: line {number} holds {line.strip('01')[0]!r}, not 0 or 1")
        if len(line) != SIDE:
            raise InputError(f"{name}: line {number} has {len(line)} bits, not {SIDE}")
    if len(lines) != SIDE:
        raise InputError(f"{name}: the bitmap has {len(lines)} rows, not {SIDE}")
    characters = np.frombuffer("".join(line for _, line in lines).encode(), np.uint8)
    bitmap: Bitmap = characters.reshape(SIDE, SIDE) == ord("1")
    return bitmap


def format_bitmap(bitmap: Bitmap) -> str:
    return "".join("".join(row) + "\n" for row in np.where(bitmap, "1", "0"))


def holds_rows(text: str) -> bool:
    """Whether the text is meant as a bitmap, even a damaged one."""
    return any(_is_row(line) for _, line in _filled_lines(text))


def _filled_lines(text: str) -> list[tuple[int, str]]:
    bare = (line if line.isalnum() else _FILLER.sub("", line) for line in text.splitlines())
    return [(number, line) for number, line in enumerate(bare, 1) if line]


def _is_row(line: str) -> bool:
    """True of a damaged row too, so that it is reported rather than taken for a title."""
    return line.count("0") + line.count("1") > max(SIDE, len(line)) // 2
