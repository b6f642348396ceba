"""Fit each metric's confidence, on samples that the network was not trained on."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression

from digitpad import KNN
from digitpad.arrays import Array, Ink
from digitpad.datasets.dataset import Dataset
from digitpad.features.embedding import embed
from digitpad.features.metrics import METRICS
from digitpad.recognition.confidence import (
    CALIBRATED_SMOOTHINGS,
    EVIDENCE,
    calibrated_as,
    evidence,
    few_shot_evidence,
)
from digitpad.recognition.feature_index import FeatureIndex
from digitpad.recognition.settings import Settings
from recipe import samples, symbols
from recipe.corpus import Corpus
from recipe.hand import distort
from recipe.pen import ink_of
from recipe.samples import NOTHING, Samples

Models = dict[str, list[float]]
"""Coefficients, by the question that they answer."""

STRANGE_SHARE, UNTAUGHT_SHARE = 0.025, 0.05
"""How much of what people draw is taken to be no digit, and none of their own symbols."""

_FOR_SLOW_METRICS = 2500
_EPISODES = 180


def fit_metrics(exemplars: Dataset, unseen: Corpus, rng: Generator) -> dict[str, Models]:
    """None of `unseen` is among the exemplars. Warped digits stand in for other hands."""
    mix = (
        (samples.warped, 2500),
        (samples.strokes, 3500),
        (_common_symbol, 2000),
        (samples.nothing, 700),
    )
    drawn = [samples.draw(source, count, unseen, rng) for source, count in mix]
    queries = samples.join([Samples.of(unseen.images, unseen.digits), *drawn])
    queries = queries[rng.permutation(len(queries))]
    return {
        calibrated_as(settings)[0]: fit(
            FeatureIndex(exemplars, settings),
            queries if settings.metric == "learned" else queries[:_FOR_SLOW_METRICS],
        )
        for settings in _calibrated_settings()
    }


def _common_symbol(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
    """A Latin letter or a sign. Some glyphs of other scripts are the very image of a digit."""
    return samples.symbol(corpus, rng, symbols.some_symbol(corpus, rng, named=1))


def fit_few_shot(corpus: Corpus, rng: Generator) -> Models:
    """Episodes in which one writer teaches some symbols, and then draws those and others."""
    columns, right, strange = [], [], []
    for episode in range(_EPISODES):
        taught, shots = (3, 10, 10)[episode % 3], (1, 2, 3, 5)[episode % 4]
        chosen = dict.fromkeys(symbols.some_symbol(corpus, rng, 0.8) for _ in range(40))
        hands = [symbols.write_symbol(each, corpus, rng) for each in list(chosen)[: taught + 4]]
        width = rng.uniform(0.04, 0.1)

        def written(times: int, shapes: list[list[Array]], width: float = width) -> Array:
            again = (
                distort([np.add(p, (35, 50)) for p in each], rng, 1.2, 0.8)
                for each in shapes * times
            )
            inks = [ink_of(strokes, rng, width) for strokes in again]
            return embed(Samples.of(inks, [0] * len(inks)).packed)

        labels = np.tile(np.arange(taught), shots)
        knn = KNN(1, "euclidean").fit(written(shots, hands[:taught]), labels)
        distances, rows = knn.kneighbors(written(2, hands), len(labels))
        truth, chosen_labels = np.tile(np.arange(len(hands)), 2), labels[rows[:, 0]]
        columns.append(few_shot_evidence(distances, labels[rows] == chosen_labels[:, None]))
        right.append(chosen_labels == truth)
        strange.append(truth >= taught)
    return _models(
        np.vstack(columns), np.concatenate(right), np.concatenate(strange), UNTAUGHT_SHARE
    )


def _calibrated_settings() -> Iterator[Settings]:
    for name, metric in METRICS.items():
        if not metric.uses_smoothing:
            yield Settings(metric=name)
        elif not metric.uses_p:
            yield from (Settings(metric=name, smoothing=each) for each in CALIBRATED_SMOOTHINGS)


def fit(index: FeatureIndex, queries: Samples) -> Models:
    found = index.search(Dataset.of_bitmaps(queries.packed), EVIDENCE)
    distances, codes = found.distances, found.codes
    strange = queries.classes >= NOTHING
    columns, right = [], []
    # Answers from few neighbours and from many, since users choose k.
    for k, vote in ((Settings.k, "distance"), (1, "majority"), (EVIDENCE, "majority")):
        chosen = found.first(k).vote(vote).codes
        columns.append(evidence(distances / index.spacing, codes == chosen[:, np.newaxis]))
        right.append(chosen == queries.classes)
    return _models(np.vstack(columns), np.concatenate(right), np.tile(strange, len(columns)))


def _models(columns: Array, right: Array, strange: Array, share: float = STRANGE_SHARE) -> Models:
    weights = np.where(strange, share / strange.mean(), 1 / (1 - strange.mean()))
    return {
        "right": logistic(columns[~strange], right[~strange]),
        "strange": logistic(columns, strange, weights),
    }


def logistic(columns: Array, truth: Array, weights: Array | None = None) -> list[float]:
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    scaled = 30 * (np.ones(len(truth)) if weights is None else weights)  # so, little regularised
    return [round(float(c), 4) for c in model.fit(columns, truth, scaled).coef_[0]]
