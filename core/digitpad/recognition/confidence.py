"""How far to trust the vote, judged from how near the neighbours are and how well they agree.

The evidence is always the nearest 20, whatever k is: k changes the answer, not the facts about it.
"""

import math
from bisect import bisect

import numpy as np

from digitpad.arrays import Array
from digitpad.calibration import chance, coefficients, log_odds
from digitpad.features.metrics import METRICS
from digitpad.prediction import Verdict
from digitpad.recognition.settings import Settings
from digitpad.search.vote import weights

EVIDENCE = 20
SURE_FROM = 0.975
STRANGE_FROM = 0.075  # three times the chance that the calibration gives any image beforehand
CALIBRATED_SMOOTHINGS = (0.0, 1.0, 2.5)
FEW_SHOT = "few-shot"

_UNRELATED = 200.0  # the usual `learned` distance between two unlike symbols
_SMOOTHING_BORDERS = (0.4, 1.7)  # a blur below the first leaves the bits as they are
_STAND_IN = "hog"  # for a new metric, until the recipe has fitted its own
_FLOOR = 0.05  # keeps an exact match's logarithm finite


def evidence(distances: Array, agrees: Array) -> Array:
    """Shape (n, 4): a constant, the odds of the answer's support, remoteness and agreement.

    `distances`, shape (n, m), are in units of the exemplars' spacing. `agrees` says which of those
    neighbours have the answer's label.
    """
    distances, agrees = distances[:, :EVIDENCE] + _FLOOR, agrees[:, :EVIDENCE]
    weight = weights(distances, "distance")
    support = (weight * agrees).sum(axis=1) / weight.sum(axis=1)
    odds = log_odds(support)
    # Closer than the exemplars are to each other tells little more.
    remoteness = np.log(np.maximum(distances[:, 0], 0.5))
    return np.column_stack([np.ones(len(odds)), odds, remoteness, support])


def calibrated_as(settings: Settings) -> tuple[str, float]:
    """The nearest calibrated metric's key, and the power that takes distances to that metric's."""
    metric = settings.metric
    if not METRICS[metric].uses_smoothing:
        return metric, 1.0
    smoothing = CALIBRATED_SMOOTHINGS[bisect(_SMOOTHING_BORDERS, settings.smoothing)]
    if not METRICS[metric].uses_p:
        return f"{metric} {smoothing:g}", 1.0
    if smoothing == 0 and math.isfinite(settings.p):
        return "hamming", min(settings.p, 50.0)
    like = "manhattan" if settings.p < 1.5 else "euclidean" if settings.p < 10 else "chebyshev"
    return f"{like} {smoothing:g}", 1.0


def judge(distances: Array, agrees: Array, settings: Settings) -> tuple[Array, Array]:
    """Each answer's confidence and strangeness, from the arguments of `evidence`."""
    key, power = calibrated_as(settings)
    columns = evidence(np.minimum(distances, 100) ** power, agrees)
    return _chances(columns, key if key in coefficients() else _STAND_IN)


def few_shot_evidence(distances: Array, agrees: Array) -> Array:
    """Shape (n, 3): a constant, remoteness, and the margin to the nearest other label.

    A label of the user's own has a few samples, too few to agree or to have a spacing. So
    `distances` are the `learned` metric's own, in which one symbol's samples lie alike.
    """
    floor, far = _FLOOR * _UNRELATED, 1.2 * _UNRELATED
    nearest = np.where(agrees, distances, far).min(axis=1).clip(floor, far)
    rival = np.where(agrees, far, distances).min(axis=1).clip(floor, far)
    margin = np.log(rival / nearest).clip(-1, 1)
    return np.column_stack([np.ones(len(margin)), nearest / _UNRELATED, margin])


def judge_few_shot(distances: Array, agrees: Array) -> tuple[Array, Array]:
    """As `judge`, from the arguments of `few_shot_evidence`."""
    return _chances(few_shot_evidence(distances, agrees), FEW_SHOT)


def _chances(columns: Array, key: str) -> tuple[Array, Array]:
    strangeness = chance(columns, key, "strange")
    return (1 - strangeness) * chance(columns, key, "right"), strangeness


def verdict(confidence: float, strangeness: float) -> Verdict:
    if strangeness >= STRANGE_FROM:
        return Verdict.NOT_A_DIGIT
    return Verdict.SURE if confidence >= SURE_FROM else Verdict.UNSURE
