"""What sets EMNIST's IDX and CSV files apart from MNIST's (Cohen and others, 2017).

Its six splits overlap, its images are stored column by column, and its labels are class numbers.
"""

import re
from collections.abc import Iterable
from string import ascii_lowercase, ascii_uppercase, digits

from digitpad.arrays import Array
from digitpad.datasets.listing import Listing
from digitpad.datasets.members import Member
from digitpad.errors import InputError

# The other lower-case letters look like their capitals, and are merged with them.
_MERGED = dict(enumerate(digits + ascii_uppercase + "abdefghnqrt"))
_CLASSES = {
    "balanced": _MERGED,
    "byclass": dict(enumerate(digits + ascii_uppercase + ascii_lowercase)),
    "bymerge": _MERGED,
    "digits": {},
    "letters": dict(enumerate(ascii_uppercase, 1)),
    "mnist": {},
}
_NAME = re.compile(rf"emnist(?:[-_ ]({'|'.join(_CLASSES)}))?")
_MAPPING_LINE = re.compile(r"([0-9]{1,3})\s+([0-9]{2,4})(?:\s+[0-9]+)*")


def check_one_split(members: Iterable[Member], name: str) -> None:
    """Merged, the splits would repeat samples and give one number several meanings."""
    splits = {split: member for member in members if (split := _split(member))}
    if len(splits) > 1:
        raise InputError(
            f"{name}: holds several of EMNIST's splits ({', '.join(sorted(splits))}); "
            f"put one in a folder of its own, or name one file, such as {splits[min(splits)].name}"
        )


def restore(
    member: Member, listing: Listing, images: Array, labels: list[str]
) -> tuple[Array, list[str]]:
    """Upright images and characters for labels, if the file is EMNIST's; else both unchanged."""
    split = _split(member)
    if split is None:
        return images, labels
    classes = {str(code): label for code, label in _CLASSES.get(split, {}).items()}
    for other in listing.companions:
        if "mapping" in other.plain.name and _split(other) == split:
            classes = _read_mapping(other)
    return images.swapaxes(1, 2), [classes.get(label, label) for label in labels]


def _split(member: Member) -> str | None:
    """None for a file that is not EMNIST's, and "" if its name does not say which split."""
    match = _NAME.match(member.plain.name)
    return (match[1] or "") if match else None


def _read_mapping(member: Member) -> dict[str, str]:
    """Each line has a class number and its character's code; `letters` adds the lower case."""
    classes = {}
    for number, line in enumerate(member.lines(), 1):
        if match := _MAPPING_LINE.fullmatch(line.strip()):
            classes[str(int(match[1]))] = chr(int(match[2]))
        elif line.strip():
            raise InputError(f"{member.name}, line {number}: expected a class and a character code")
    return classes
