"""The original optdigits: a header, then 32 lines of 32 bits and a label line for each sample."""

import re
from functools import partial

import numpy as np

from digitpad.arrays import SIDE
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.limits import check_samples
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.datasets.pictures import Bits
from digitpad.datasets.sections import Section
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.progress import Progress

_SIGNATURE = re.compile(
    rb"entwidth\s*=\s*32|[01]{32}\s*[\r\n][ \t]*[0-9][ \t]*[\r\n]\s*[01]{32}", re.IGNORECASE
)
_BITS = re.compile(rf"[01]{{{SIDE}}}")
_DECLARED = re.compile(r"ntot=([0-9]{1,9})", re.IGNORECASE)
_MOSTLY_BITS = re.compile(r"[01]{8}")


def find(listing: Listing) -> list[Section]:
    return [
        Section(member.inside, partial(_read, member))
        for member in listing.members
        if member.plain.suffix not in IMAGE_SUFFIXES
        and member.size > 2 * SIDE * SIDE * (member.inside.suffix.lower() == ".txt")
        and _SIGNATURE.search(member.head[:4096])
    ]


def _read(member: Member, progress: Progress) -> Dataset:
    names: list[str] = []
    labels: list[str] = []
    pictures: list[Bits] = []
    damaged: list[str] = []
    rows: list[str] = []
    declared = number = 0
    fault = ""
    for number, line in enumerate(member.lines(errors="replace"), 1):
        text = "".join(line.split())
        if _MOSTLY_BITS.search(text):
            if not fault and not _BITS.fullmatch(text):
                fault = f"line {number}: expected {SIDE} bits"
            if len(rows) <= SIDE:
                rows.append(text)
        elif text and rows:
            if not fault and len(rows) != SIDE:
                fault = f"line {number}: the bitmap above this label does not have {SIDE} lines"
            if fault:
                damaged.append(f"{member.name}, {fault}")
            else:
                bits = np.frombuffer("".join(rows).encode(), np.uint8) == ord("1")
                names.append(f"{member.inside}#{len(names) + len(damaged)}")
                labels.append(line.strip())
                pictures.append(Bits(bits.reshape(SIDE, SIDE)))
            check_samples(len(names) + len(damaged), member.name)
            rows, fault = [], ""
        elif match := _DECLARED.fullmatch(text):
            declared = int(match[1])
    if rows:
        damaged.append(f"{member.name}, line {number}: the last bitmap has no label")
    if (missing := declared - len(names) - len(damaged)) > 0:
        damaged.append(
            f"{member.name}: {missing:,} of the {declared:,} declared samples are missing"
        )
    return Dataset.of(names, labels, pictures, damaged=damaged)
