"""A study's samples made ready to search, by the bitmap or by features as its options say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.lab.feature_map import feature_vectors
from digitpad.lab.images import STACK, stacked
from digitpad.lab.study import Study
from digitpad.progress import Progress, in_stages, stages
from digitpad.recognition.feature_index import FeatureIndex, with_vectors


def prepared(study: Study, samples: Dataset, metrics: Sequence[str], progress: Progress) -> Dataset:
    """With all that depends on one sample alone worked out, so that every fold can share it."""
    if not study.options.on_bitmaps:
        return samples.with_derived(STACK, stacked(samples, study.shape, progress))
    normalising, describing = stages(progress, 1, len(metrics))
    samples = samples.normalised(normalising)
    for metric, stage in in_stages(metrics, describing):
        samples = with_vectors(samples, replace(study.options.settings, metric=metric), stage)
    return samples


def under_metrics(
    study: Study, train: Dataset, test: Dataset, metrics: Sequence[str], progress: Progress
) -> Iterator[tuple[FeatureIndex, Dataset, Progress]]:
    """For each metric: an index of `train`, `test` to match, and the progress left for searching.

    Whatever must be fitted is fitted on `train` alone.
    """
    first, second, searching = stages(progress, len(train), len(test), len(train) + len(test))
    train, test = prepared(study, train, metrics, first), prepared(study, test, metrics, second)
    if not study.options.on_bitmaps:
        describing, searching = stages(searching, 2, 3)
        vectors = feature_vectors(
            [train.derived[STACK], test.derived[STACK]], study.options, describing
        )
        train, test = replace(train, features=vectors[0]), replace(test, features=vectors[1])
    for metric, stage in in_stages(metrics, searching):
        if not (train.is_table or study.options.on_bitmaps):
            _check_bits(metric, vectors)
        yield FeatureIndex(train, replace(study.options.settings, metric=metric)), test, stage


def train_and_test(study: Study, progress: Progress) -> tuple[FeatureIndex, Dataset, Progress]:
    """The study's two parts under its own metric."""
    study.check_k()
    metrics = [study.options.settings.metric]
    return next(under_metrics(study, study.train, study.test, metrics, progress))


def _check_bits(metric: str, parts: list[Array]) -> None:
    if metric in ("hamming", "jaccard") and not all(((p == 0) | (p == 255)).all() for p in parts):
        raise InputError(
            f"{metric} compares bits, but these features have other values; "
            "use manhattan, euclidean or cosine"
        )
