"""Fit each metric's confidence, on samples that the network was not trained on."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
from sklearn.linear_model import LogisticRegression

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.features.metrics import METRICS
from digitpad.recognition.confidence import (
    CALIBRATED_SMOOTHINGS,
    EVIDENCE,
    Calibration,
    calibrated_as,
    evidence,
)
from digitpad.recognition.feature_index import FeatureIndex
from digitpad.recognition.settings import Settings
from recipe.samples import NO_DIGIT, Samples

STRANGE_SHARE = 0.05
"""How much of what people draw is taken to be no digit."""

_FOR_SLOW_METRICS = 2500


def calibrate(exemplars: Dataset, samples: Samples) -> dict[str, dict[str, list[float]]]:
    """`samples` are shuffled, and none of them is among the exemplars."""
    return {
        calibrated_as(settings)[0]: asdict(
            fit(
                FeatureIndex(exemplars, settings),
                samples if settings.metric == "learned" else samples[:_FOR_SLOW_METRICS],
            )
        )
        for settings in _calibrated_settings()
    }


def _calibrated_settings() -> Iterator[Settings]:
    for name, metric in METRICS.items():
        if not metric.uses_smoothing:
            yield Settings(metric=name)
        elif not metric.uses_p:
            yield from (Settings(metric=name, smoothing=each) for each in CALIBRATED_SMOOTHINGS)


def fit(index: FeatureIndex, samples: Samples) -> Calibration:
    found = index.search(Dataset.of_bitmaps(samples.packed), EVIDENCE)
    distances, codes = found.distances, found.codes
    strange = samples.digits == NO_DIGIT
    columns, right = [], []
    # Answers from few neighbours and from many, since users choose k.
    for k, vote in ((Settings.k, "distance"), (1, "majority"), (EVIDENCE, "majority")):
        chosen = found.first(k).vote(vote).codes
        columns.append(evidence(distances / index.spacing, codes == chosen[:, np.newaxis]))
        right.append(chosen == samples.digits)
    digits = np.tile(~strange, len(columns))
    weights = np.where(strange, STRANGE_SHARE / strange.mean(), 1 / (1 - strange.mean()))
    return Calibration(
        right=_logistic(np.vstack(columns)[digits], np.concatenate(right)[digits]),
        strange=_logistic(columns[0], strange, weights),
    )


def _logistic(columns: Array, truth: Array, weights: Array | None = None) -> tuple[float, ...]:
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1000)
    return tuple(round(float(c), 4) for c in model.fit(columns, truth, weights).coef_[0])
