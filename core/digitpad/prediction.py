"""An answer with its reasons."""

from dataclasses import dataclass, field
from enum import StrEnum

from digitpad.arrays import Bitmap, Packed
from digitpad.bitmap.bits import unpack


class Verdict(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    NOT_A_DIGIT = "not a digit"
    BLANK = "blank"


@dataclass(frozen=True)
class Neighbour:
    id: str
    label: str
    distance: float
    source: str
    """`mnist`, `strokes`, `font`, `taught` or `set`."""
    packed: Packed = field(repr=False, compare=False)
    scale: float = 1.0
    """What the measured distance was multiplied by; below 1 for a taught sample."""

    @property
    def bitmap(self) -> Bitmap:
        return unpack(self.packed)


@dataclass(frozen=True)
class Prediction:
    digit: str | None
    """The vote's winner, whatever the verdict; None only without ink."""
    verdict: Verdict
    confidence: float
    """The estimated chance that the image shows `digit`."""
    bitmap: Bitmap = field(repr=False, compare=False)
    neighbours: tuple[Neighbour, ...] = ()
    """Nearest first."""
    votes: dict[str, float] = field(default_factory=dict)
    """Every label's share of the vote."""
    runner_up: str | None = None
    strangeness: float = 0.0
    """The estimated chance that the image is no digit at all."""
    tie_decided: bool = False
    """Whether a tied vote, or a tie at the k-th distance, could have changed the answer."""
    several: bool = False
    """The image seems to hold several marks side by side, which is a job for `read`."""
    runner_up_neighbour: Neighbour | None = None
    """The nearest exemplar of `runner_up`, which may lie beyond the k that vote."""
