"""The logistic models that turn evidence into chances. The recipe fits their coefficients."""

import json
from functools import cache

import numpy as np

from digitpad.arrays import Array
from digitpad_assets import FOLDER


@cache
def coefficients() -> dict[str, dict[str, list[float]]]:
    """By what is judged, such as a metric's answers, and then by the question asked about it."""
    return dict(json.loads((FOLDER / "calibration.json").read_text(encoding="utf-8")))


def chance(columns: Array, subject: str, question: str) -> Array:
    """A chance for each row of evidence."""
    return sigmoid(columns @ coefficients()[subject][question])


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def log_odds(chances: Array, doubt: float = 0.002) -> Array:
    """`doubt` keeps a certainty's odds finite."""
    odds: Array = np.log((chances + doubt) / (1 - chances + doubt))
    return odds
