"""An answer with its reasons."""

from dataclasses import dataclass, field
from enum import StrEnum

from digitpad.arrays import Bitmap, Packed
from digitpad.bitmap.bits import unpack
from digitpad.plots.figure import Gallery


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
    neighbours: tuple[Neighbour, ...] = field(default=(), repr=False)
    """Nearest first."""
    votes: dict[str, float] = field(default_factory=dict, repr=False)
    """Every label's share of the vote."""
    runner_up: str | None = None
    strangeness: float = 0.0
    """The estimated chance that the image is no digit at all."""
    tie_decided: bool = False
    """Whether a tied vote, or a tie at the k-th distance, could have changed the answer."""
    several: bool = False
    """The image seems to hold several marks side by side, which is a job for `read`."""
    runner_up_neighbour: Neighbour | None = field(default=None, repr=False)
    """The nearest exemplar of `runner_up`, which may lie beyond the k that vote."""

    @property
    def text(self) -> str:
        """What to show: `digit`, `?` for no digit, and nothing for a blank."""
        return "?" if self.verdict is Verdict.NOT_A_DIGIT else self.digit or ""

    def figure(self) -> Gallery:
        """The bitmap and its neighbours, as a notebook shows them. It has `save` for a slide."""
        shares = sorted(self.votes.items(), key=lambda vote: -vote[1])
        votes = ", ".join(f"{share:.0%} for {label}" for label, share in shares if share)
        answer = f"Read as {self.digit} ({self.verdict}), with {self.confidence:.0%} confidence"
        if self.verdict is Verdict.NOT_A_DIGIT:
            answer = f"Unlike its neighbours, whose vote is for {self.digit}"
        return Gallery(
            "There is no ink" if self.digit is None else answer,
            ["", *(each.label for each in self.neighbours)],
            ["the image", *(f"{each.distance:.4g}" for each in self.neighbours)],
            [self.bitmap, *(each.bitmap for each in self.neighbours)],
            f"Its nearest exemplars, with their distances. The vote: {votes}." if votes else "",
        )

    def _repr_html_(self) -> str:
        return self.figure()._repr_html_()
