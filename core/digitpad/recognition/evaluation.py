"""Test a setting on a labelled set."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.prediction import Verdict
from digitpad.progress import Progress, in_stages, silent, stages
from digitpad.recognition.answers import Answers
from digitpad.recognition.confidence import verdict
from digitpad.recognition.exemplars import Data
from digitpad.recognition.feature_index import FeatureIndex
from digitpad.recognition.personal_index import PersonalIndex
from digitpad.recognition.raw import as_raw
from digitpad.recognition.recognizer import Recognizer
from digitpad.recognition.scores import NO_ANSWER, Scores
from digitpad.recognition.settings import Settings
from digitpad.recognition.trial import Trial, open_trial
from digitpad.search.neighbours import Neighbours
from digitpad.store.samples import Store

_SAMPLES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Evaluation(Scores):
    """The answer for each test sample, and the scores that follow from them."""

    neighbours: Neighbours
    ties: int
    """How many answers a tied vote, or a tie at the k-th distance, decided."""
    verdicts: Array | None
    """Each answer's verdict. Features have none, since confidence is calibrated on bitmaps."""
    used: dict[str, Any] = field(default_factory=dict)
    """Every setting behind the figures."""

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


def evaluate(
    data: Data | Trial,
    settings: Settings,
    train: Data | None = None,
    raw: bool = False,
    progress: Progress = silent,
    store: Store | None = None,
) -> Evaluation:
    """Test on `data`, split as `open_trial` does it.

    With `raw`, and for a table, the samples' own values are compared. Otherwise the taught
    samples of `store` count if `settings.taught` is set.
    """
    trial = data if isinstance(data, Trial) else open_trial(data, train, progress)
    raw = raw or trial.train.is_table
    if raw:
        settings = replace(settings, smoothing=0.0, taught=False)
        exemplars, test = as_raw(trial.train, trial.test, settings.metric)
        index = PersonalIndex(FeatureIndex(exemplars, settings))
    else:
        training, testing, progress = stages(progress, 1, 1, 2)
        recognizer = Recognizer.of(settings, trial.train.normalised(training), store)
        index, test = recognizer.personal_index(), trial.test.normalised(testing)
        if recognizer.store_problem:
            raise InputError(recognizer.store_problem)
    return replace(classify(index, test, settings, progress), used=_used(settings, trial, raw))


def classify(
    index: PersonalIndex, test: Dataset, settings: Settings, progress: Progress = silent
) -> Evaluation:
    """Answer every test sample just as the pad would. `evaluate` and `confusion` both do this."""
    batches = [slice(at, at + _SAMPLES_AT_ONCE) for at in range(0, len(test), _SAMPLES_AT_ONCE)]
    on_bitmaps = test.features is None
    blank = ~test.packed.any(axis=1) if on_bitmaps else np.zeros(len(test), np.bool_)
    neighbours, labels, tied, verdicts = [], [], [], []
    for rows, stage in in_stages(batches, progress):
        answers = Answers(index, test.take(rows), settings, stage)
        neighbours.append(answers.neighbours)
        labels.append(answers.winners.labels)
        tied.append(answers.tied)
        if on_bitmaps:
            verdicts += [verdict(*judgement) for judgement in answers.judged()]
    return Evaluation(
        test.labels,
        np.where(blank, NO_ANSWER, np.concatenate(labels)),
        Neighbours.join(neighbours),
        ties=int(np.sum(np.concatenate(tied) & ~blank)),
        verdicts=np.where(blank, Verdict.BLANK, verdicts) if on_bitmaps else None,
    )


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
        "train": trial.trained_on or f"training part of {trial.name}",
        "exemplars": len(trial.train),
    }
