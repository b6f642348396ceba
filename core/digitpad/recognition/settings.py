"""The choices that shape an answer, and the two presets."""

from dataclasses import dataclass
from numbers import Integral, Real

from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.search.vote import check_vote

MAX_K = 50
"""The most neighbours that the window shows."""

MAX_SMOOTHING = 3.0

TAUGHT_SCALE = 0.6
"""Distances to taught samples are multiplied by this: the user's hand is the likeliest one."""

NEW_LABEL_SCALE = 0.75
"""The same for a label that only the user has, whose few samples compete with thousands."""

UNSUPPORTED_SCALE = 0.9
"""The same where no exemplar near the drawing has the taught label, so a slip reaches less far."""


@dataclass(frozen=True)
class Settings:
    k: int = 5
    metric: str = "learned"
    p: float = 3.0
    smoothing: float = 1.0
    """The blur's standard deviation in pixels; 0 gives the plain bits."""
    vote: str = "distance"
    taught: bool = True
    """Whether the user's own samples count, and the exemplars they hid do not."""

    def __post_init__(self) -> None:
        if isinstance(self.k, bool) or not isinstance(self.k, Integral) or self.k < 1:
            raise InputError(f"k must be a whole number of at least 1, not {self.k!r}")
        if self.metric not in tuple(METRICS):
            raise InputError(f"metric must be one of {', '.join(METRICS)}, not {self.metric!r}")
        if not _within(self.p, 1, float("inf")):
            raise InputError(f"p must be a number of at least 1, not {self.p!r}")
        if not _within(self.smoothing, 0, MAX_SMOOTHING):
            raise InputError(
                f"smoothing must be from 0 to {MAX_SMOOTHING:g} pixels, not {self.smoothing!r}"
            )
        check_vote(self.vote)

    @property
    def unit(self) -> str:
        return METRICS[self.metric].unit

    @property
    def vectors_key(self) -> str:
        """The name of this metric's vectors in `Dataset.derived`."""
        smoothed = METRICS[self.metric].uses_smoothing
        return f"smoothed {self.smoothing}" if smoothed else self.metric

    @property
    def geometry(self) -> "Settings":
        """Only what distances depend on; the rest is at its default."""
        metric = METRICS[self.metric]
        return Settings(
            metric=self.metric,
            p=self.p if metric.uses_p else Settings.p,
            smoothing=self.smoothing if metric.uses_smoothing else Settings.smoothing,
        )


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and low <= float(value) <= high


BEST_ACCURACY = Settings()
TEXTBOOK = Settings(k=3, metric="euclidean", smoothing=0.0, vote="majority", taught=False)
