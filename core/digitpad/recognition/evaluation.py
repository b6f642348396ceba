"""Test a setting on a labelled set."""

from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np

from digitpad.arrays import Array
from digitpad.bitmap.bits import unpack
from digitpad.datasets.open import open_dataset
from digitpad.datasets.part import DataSet, Part
from digitpad.datasets.sections import Role
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.prediction import Verdict
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import BUILTIN, Exemplars, Train, open_exemplars
from digitpad.recognition.raw import RAW_METRICS, classify_raw
from digitpad.recognition.recognizer import Recognizer
from digitpad.recognition.scores import NO_ANSWER, Scores
from digitpad.recognition.settings import Settings

_SAMPLES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Trial:
    """What is tested, and against what. It can be shown to the user before the long work."""

    test: Part
    train: Part | Exemplars
    train_name: str
    notes: tuple[str, ...] = ()

    @property
    def damaged(self) -> tuple[str, ...]:
        return (self.train.damaged if isinstance(self.train, Part) else ()) + self.test.damaged


@dataclass(frozen=True, eq=False)
class Evaluation(Scores):
    names: Array
    ties: int
    """How many answers a tied vote, or a tie at the k-th distance, decided."""
    verdicts: Array | None
    """Each answer's verdict. Raw pixels have none, since confidence is calibrated on bitmaps."""
    used: dict[str, Any]
    """Every setting behind the figures."""
    damaged: tuple[str, ...]

    @property
    def verdict_shares(self) -> dict[str, float] | None:
        if self.verdicts is None:
            return None
        return {verdict.value: float(np.mean(self.verdicts == verdict)) for verdict in Verdict}

    @property
    def sure_accuracy(self) -> float | None:
        """The share of the `sure` answers that is right."""
        if self.verdicts is None or not (sure := self.verdicts == Verdict.SURE).any():
            return None
        return float(np.mean(self.true[sure] == self.predicted[sure]))


def open_trial(
    source: str | PathLike[str] | DataSet, train: Train | None = None, progress: Progress = silent
) -> Trial:
    """A set's test part against `train`, else its training part, else the built-in exemplars."""
    only = None if train is None else Role.TEST
    dataset = source if isinstance(source, DataSet) else open_dataset(source, progress, only)
    test = dataset.whole if dataset.test is None else dataset.test
    if train is None and dataset.train is not None:
        return Trial(test, dataset.train, f"training part of {dataset.name}", dataset.notes)
    if train is None or isinstance(train, Exemplars) or train == BUILTIN:
        exemplars = open_exemplars(BUILTIN if train is None else train)
        return Trial(test, exemplars, exemplars.name, dataset.notes)
    other = open_dataset(train, progress, Role.TRAIN)
    return Trial(test, other.whole, str(train), dataset.notes + other.notes)


def evaluate(
    source: str | PathLike[str] | DataSet | Trial,
    settings: Settings,
    train: Train | None = None,
    raw: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Taught samples count only if `settings.taught` is set, and never with `raw`."""
    if raw and settings.metric not in RAW_METRICS:
        raise InputError(
            f"{settings.metric} needs bitmaps; on raw pixels use {', '.join(RAW_METRICS)}"
        )
    trial = source if isinstance(source, Trial) else open_trial(source, train, progress)
    verdicts = None
    if raw:
        settings = replace(settings, smoothing=0.0, taught=False)
        predicted, tied = classify_raw(
            _own_pixels(trial.train), trial.train.labels, trial.test.raw(), settings, progress
        )
    else:
        predicted, tied, verdicts = _classify(trial, settings, progress)
    return Evaluation(
        trial.test.labels,
        predicted,
        trial.test.names,
        int(tied.sum()),
        verdicts,
        _used(settings, trial, raw),
        trial.damaged,
    )


def _classify(trial: Trial, settings: Settings, progress: Progress) -> list[Array]:
    """Each sample's label, tie and verdict. The rest of its prediction is let go."""
    train, test = trial.train, trial.test
    exemplars = Exemplars.of_part(train, progress) if isinstance(train, Part) else train
    recognizer = Recognizer.of(settings, exemplars)
    rows: list[tuple[str, bool, str]] = []

    def advance(done: int, _: int) -> None:
        progress(len(rows) + done, len(test))

    for start in range(0, len(test), _SAMPLES_AT_ONCE):
        bitmaps = test.take(slice(start, start + _SAMPLES_AT_ONCE)).bitmaps(advance)
        rows += [
            (answer.digit or NO_ANSWER, answer.tie_decided, answer.verdict.value)
            for answer in recognizer.predict_bitmaps(bitmaps)
        ]
        if recognizer.store_problem:
            raise InputError(recognizer.store_problem)
    return [np.array(column) for column in zip(*rows, strict=True)]


def _own_pixels(train: Part | Exemplars) -> Array:
    if isinstance(train, Part):
        return train.raw()
    return unpack(train.packed).reshape(len(train), -1).view(np.uint8)


def _used(settings: Settings, trial: Trial, raw: bool) -> dict[str, Any]:
    metric = METRICS[settings.metric]
    return {
        "k": settings.k,
        "metric": settings.metric,
        "p": settings.p if metric.uses_p else None,
        "smoothing": settings.smoothing if metric.uses_smoothing else None,
        "vote": settings.vote,
        "raw": raw,
        "taught": settings.taught,
        "train": trial.train_name,
        "exemplars": len(trial.train),
    }
