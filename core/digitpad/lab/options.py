"""What can be asked of an experiment. A light import: the command line's help rests on it."""

from collections.abc import Callable
from dataclasses import dataclass

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS, PLAIN_METRICS
from digitpad.lab import descriptors
from digitpad.recognition.settings import BEST_ACCURACY, Settings
from digitpad.search.vote import VOTES

BITMAP = "bitmap"
"""In place of features: the pad's own way, the normalised bitmap under a metric."""

NUMERIC_METRICS = tuple(name for name in PLAIN_METRICS if name not in ("hamming", "jaccard"))
"""Those that can compare any numbers, and not only bits."""

SPLITS = (0.7, 0.9)
MAX_FOLDS = 20
LARGEST_K = 500


@dataclass(frozen=True)
class Feature:
    label: str
    help: str
    fit: Callable[[Array, int], descriptors.Describe]
    """From training images and a seed to a function of images."""


FEATURES = {
    "pixels": Feature("Pixels", "The image's own values, grey or colour.", descriptors.pixels),
    "grey": Feature("Grey pixels", "The image without colour.", descriptors.grey),
    "hog": Feature("HOG", "Which way the edges run in each part.", descriptors.gradients),
    "histogram": Feature(
        "Colour histogram",
        "How much there is of each colour, wherever it lies.",
        descriptors.histogram,
    ),
    "words": Feature(
        "Visual words",
        "How often each small patch of a k-means code book occurs in each quarter.",
        descriptors.words,
    ),
}


@dataclass(frozen=True)
class Options:
    settings: Settings = BEST_ACCURACY
    features: tuple[str, ...] = ()
    """Names in `FEATURES`, or `BITMAP` alone. Empty: the bitmap for writing, pixels for photos."""
    standardise: bool = False
    pca: int = 0
    """How many principal components to keep; 0 keeps the features as they are."""
    seed: int = 0
    samples: int | None = None
    """The most samples to use from each part; 0 for all, None for the experiment's default."""
    metrics: tuple[str, ...] = ()
    """The metrics to set side by side. Empty: a few that suit the features."""
    ks: tuple[int, ...] = tuple(range(1, 21))
    votes: tuple[str, ...] = tuple(VOTES)
    folds: int = 5
    split: float | None = None
    """Validate on one split with this share for training, and not on folds."""
    keep: float = 0.1
    """The share of the exemplars that condensing keeps."""
    min_max: bool = False
    """Scale each feature to run from 0 to 1, the other way than `standardise`."""
    label: str | None = None
    """The column of a table's file that holds the labels, if it is not to be guessed."""

    def __post_init__(self) -> None:
        _check_names("features", self.features, (BITMAP, *FEATURES))
        _check_names("metrics", self.metrics, tuple(METRICS))
        _check_names("votes", self.votes, tuple(VOTES))
        rules = {
            f"{BITMAP} cannot be combined with other features": (
                BITMAP not in self.features or len(self.features) == 1
            ),
            "choose either standardising or min-max scaling": not (
                self.standardise and self.min_max
            ),
            "pca must be 0 or more": self.pca >= 0,
            f"seed must be from 0 to {2**31 - 1}": 0 <= self.seed < 2**31,
            "samples must be 0 (all) or more": (self.samples or 0) >= 0,
            f"k must be from 1 to {LARGEST_K}": (
                bool(self.ks) and min(self.ks) >= 1 and max(*self.ks, self.settings.k) <= LARGEST_K
            ),
            "there must be a vote to try": bool(self.votes),
            f"folds must be from 2 to {MAX_FOLDS}": 2 <= self.folds <= MAX_FOLDS,
            f"split must be from {SPLITS[0]} to {SPLITS[1]}": (
                self.split is None or SPLITS[0] <= self.split <= SPLITS[1]
            ),
            "keep must be above 0 and at most 1": 0 < self.keep <= 1,
        }
        for rule, holds in rules.items():
            if not holds:
                raise InputError(rule)

    @property
    def on_bitmaps(self) -> bool:
        return self.features == (BITMAP,)


def _check_names(what: str, names: tuple[str, ...], known: tuple[str, ...]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{what} are chosen from {', '.join(known)}, not {name!r}")
