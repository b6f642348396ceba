"""What a reader finds in a set, and which part of the set each find belongs to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import PurePosixPath

from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.progress import Progress


class Unlabelled(InputError):
    """The images are fine, but nothing says what they show."""


class ChooseLabel(InputError):
    """The user must say which of `columns` holds the labels."""

    def __init__(self, cause: str, columns: Sequence[str]) -> None:
        shown = columns if len(columns) <= 12 else [*columns[:9], "...", *columns[-2:]]
        listed = " ".join(", ".join(name[:30] for name in shown).split())
        super().__init__(f"{cause}; choose the label's column (--label) from {listed}")
        self.columns = tuple(columns)


class Role(Enum):
    TRAIN = r"train|(?:tra|trn|data_batch)(?![a-z])"
    VALIDATION = r"valid|(?:val|cv|wdep|dev)(?![a-z])"
    TEST = r"test|(?:tes|tst|t10k|windep)(?![a-z])|(?<=\.)t(?:\.gz|\.bz2)?$"


@dataclass(frozen=True)
class Section:
    """Samples that belong to one part. They are read only if that part is wanted."""

    path: PurePosixPath
    load: Callable[[Progress], Dataset]
    files: int = 1


def role_of(path: PurePosixPath) -> Role | None:
    """The role that the innermost telling name gives, as in `trainingDigits` or `t10k-images`."""
    for name in reversed(path.parts):
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
        roles = [role for role in Role if re.search(rf"(?<![a-z])(?:{role.value})", words)]
        if len(roles) == 1:
            return roles[0]
    return None
