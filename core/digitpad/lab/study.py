"""The training and test samples of an experiment, with the options that suit them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from digitpad.arrays import SIDE, Array
from digitpad.bitmap.bits import digests
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import builtin
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS, PLAIN_METRICS
from digitpad.lab.images import Shape
from digitpad.lab.options import BITMAP, NUMERIC_METRICS, Options
from digitpad.lab.splits import draw, hold_out, known_writers
from digitpad.plots.figure import Record
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import Data
from digitpad.recognition.trial import Trial, open_trial

TEST_SHARE = 0.2
MOST_HELD_OUT = 2000
MAX_LABELS = 500
LARGEST_KEPT_SIDE = 64
_IMAGES_INSPECTED = 40
_HELD_OUT = "The set has no test part"
_RULING_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Study(Trial):
    options: Options
    """With the features and metrics settled."""
    shape: Shape
    """What images are brought to before features are taken from them."""

    def drawn(self, test: bool = True) -> "Study":
        """At most `options.samples` of each part, or of the training part alone."""
        limit, notes = self.options.samples, list(self.notes)
        parts = {"training": self.train, "test": self.test}
        for name, part in parts.items():
            if limit and len(part) > limit and (test or part is self.train):
                parts[name] = part.take(draw(part.labels, limit, self.options.seed))
                notes.append(f"{limit:,} of the {len(part):,} {name} samples were drawn at random.")
        return replace(self, train=parts["training"], test=parts["test"], notes=tuple(notes))

    def pooled(self) -> "Study":
        """Both parts as one training part, for an experiment that holds samples out in turn."""
        pool = self.train if self.trained_on else Dataset.join([self.train, self.test])
        notes = tuple(note for note in self.notes if not note.startswith(_HELD_OUT))
        name = self.trained_on or self.name
        return replace(self, train=replace(pool, name=name), test=pool.take(slice(0)), notes=notes)

    def check_k(self, samples: int | None = None) -> None:
        check_k(self.options.settings.k, len(self.train) if samples is None else samples)

    def used(self, *chosen_by_experiment: str) -> Record:
        """The settings that every report states, less those that its experiment varies."""
        options, settings = self.options, self.options.settings
        used = {
            "set": self.name,
            "train": self.trained_on or self.name,
            "train_samples": len(self.train),
            "test_samples": len(self.test),
            "features": "columns" if self.train.is_table else ",".join(options.features),
            "k": settings.k,
            "metric": settings.metric,
            "vote": settings.vote,
            "seed": options.seed,
        }
        names = options.metrics if "metric" in chosen_by_experiment else (settings.metric,)
        if "metric" in chosen_by_experiment:
            used["metrics"] = ",".join(names)
        if any(METRICS[name].uses_p for name in names):
            used["p"] = settings.p if np.isfinite(settings.p) else "inf"  # JSON has no infinity
        if options.on_bitmaps and any(METRICS[name].uses_smoothing for name in names):
            used["smoothing"] = settings.smoothing
        if not options.on_bitmaps:
            used |= {} if self.train.is_table else {"size": f"{self.shape[1]}x{self.shape[0]}"}
            used |= {"standardise": options.standardise, "min_max": options.min_max}
            used["pca"] = options.pca
        return {key: value for key, value in used.items() if key not in chosen_by_experiment}

    def leakage_warning(
        self, metrics: tuple[str, ...], scored: Dataset, what: str = "test"
    ) -> list[str]:
        """A warning, if the learned metric is scored on samples that its network was trained on."""
        if "learned" not in metrics:
            return []
        known = np.isin(digests(scored.packed), digests(builtin().packed))
        if known.mean() < 0.1:
            return []
        return [
            f"The learned metric's network was trained on the built-in exemplars, and "
            f"{known.mean():.0%} of these {what} samples are among them, which flatters it. "
            "Judge it on other handwriting."
        ]


def open_study(
    data: Data, options: Options, train: Data | None = None, progress: Progress = silent
) -> Study:
    """A set with two parts is used as it is, one with a single part is split.

    With `train`, that gives the training samples, and `data` only the test samples.
    """
    trial = open_trial(data, train, progress, partial(_hold_out, seed=options.seed), options.label)
    training, testing, notes, damaged = trial.train, trial.test, list(trial.notes), trial.damaged
    if damaged:
        notes.append(f"Left out as damaged: {len(damaged):,}, such as {damaged[0]}")
    known, trained_on = set(training.labels.tolist()), trial.trained_on or trial.name
    if len(known) < 2:
        raise InputError(f"{trained_on}: the training samples need two labels or more")
    if len(known) > MAX_LABELS:
        raise InputError(
            f"{trained_on}: has {len(known):,} labels; the lab's limit is {MAX_LABELS}"
        )
    if unknown := sorted(set(testing.labels.tolist()) - known):
        notes.append(f"No training sample has these test labels: {', '.join(unknown[:10])}.")
    if training.is_table:
        if options.features not in ((), ("pixels",)):
            raise InputError(f"{trained_on}: is a table, so only its own columns can be compared")
        if options.settings.metric not in (*NUMERIC_METRICS, *options.metrics):
            options = replace(options, settings=replace(options.settings, metric="euclidean"))
        options, shape = _settle(replace(options, features=("pixels",)), False, notes), (1, 1, 1)
        notes += _ruling_column(training)
    else:
        some = list(training.images[:: max(1, len(training) // _IMAGES_INSPECTED)])
        writing = all(label.isdecimal() for label in known) or _on_paper(some)
        options, shape = _settle(options, writing, notes), _shape(some)
    return Study(trial.name, trial.trained_on, training, testing, tuple(notes), options, shape)


def check_k(k: int, samples: int) -> None:
    if k > samples:
        raise InputError(f"k is {k}, but there are only {samples} training samples")


def _ruling_column(table: Dataset) -> list[str]:
    """A column's share of the total variance is its share of the mean squared distance."""
    variances = table.raw().var(axis=0, dtype=np.float64)
    largest = int(variances.argmax())
    if len(variances) < 2 or variances[largest] <= _RULING_SHARE * variances.sum():
        return []
    name, share = table.names[largest], variances[largest] / variances.sum()
    return [f"Unless the features are scaled, {name} makes up {share:.1%} of squared distances."]


def suits_builtin(dataset: Dataset) -> bool:
    """Whether a set is one part of digits, which `evaluate` tests against the pad's exemplars."""
    digits = set(dataset.labels.tolist()) <= set("0123456789")
    return digits and dataset.train is None and not dataset.is_table


def _hold_out(dataset: Dataset, seed: int) -> Trial:
    train, test = hold_out(dataset, min(TEST_SHARE, MOST_HELD_OUT / len(dataset)), seed)
    how = "at random" if known_writers(dataset) is None else "by writer"
    note = f"{_HELD_OUT}, so {len(test):,} samples were held out {how}."
    return Trial(
        dataset.name, None, dataset.take(train), dataset.take(test), (*dataset.notes, note)
    )


def _settle(options: Options, writing: bool, notes: list[str]) -> Options:
    reshaped = options.standardise or options.min_max or options.pca > 0
    if not (options.features or writing):
        notes.append("These images do not look like writing, so their own pixels are compared.")
    features = options.features or ((BITMAP,) if writing and not reshaped else ("pixels",))
    options = replace(options, features=tuple(dict.fromkeys(features)))
    if options.on_bitmaps:
        if reshaped:
            raise InputError("scaling and PCA apply to features, not to the bitmap")
        return replace(
            options, metrics=options.metrics or ("learned", "hog", "euclidean", "hamming")
        )
    for metric in options.metrics:
        if metric not in PLAIN_METRICS:
            raise InputError(
                f"the {metric} metric reads the bitmap; "
                f"features are compared by {', '.join(PLAIN_METRICS)}"
            )
    if options.settings.metric not in PLAIN_METRICS:
        options = replace(options, settings=replace(options.settings, metric="euclidean"))
    return replace(options, metrics=options.metrics or ("manhattan", "euclidean", "cosine"))


def _on_paper(images: list[Array]) -> bool:
    """Writing lies on a ground of one colour, which a photograph of a thing does not."""
    thinned = [image[:: len(image) // 100 + 1, :: len(image) // 100 + 1] for image in images]
    gaps = [np.abs(np.atleast_3d(image) - np.median(image, axis=(0, 1))) for image in thinned]
    return bool(np.mean([(gap.max(axis=2) < 24).mean() for gap in gaps]) > 0.55)


def _shape(images: list[Array]) -> Shape:
    """Small images of one size keep it, so that their pixels are the ones in the file."""
    (height, width), *others = {image.shape[:2] for image in images}
    if others or max(height, width) > LARGEST_KEPT_SIDE:
        height = width = SIDE
    return height, width, 3 if any(image.ndim == 3 for image in images) else 1
