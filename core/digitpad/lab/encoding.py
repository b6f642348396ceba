"""Samples to clouds, by the bitmap or by features, as the study's options say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.lab.cloud import Cloud
from digitpad.lab.feature_map import feature_vectors
from digitpad.lab.samples import Samples
from digitpad.lab.stages import in_stages, stages
from digitpad.lab.study import Study
from digitpad.progress import Progress


def under_metrics(
    study: Study, parts: Sequence[Samples], metrics: Sequence[str], progress: Progress
) -> Iterator[tuple[str, list[Cloud], Progress]]:
    """For each metric: a cloud for each part, and the progress left for searching them.

    Whatever must be fitted is fitted on the first part alone.
    """
    options, sizes = study.options, [len(part) for part in parts]
    if not options.on_bitmaps:
        reading, describing, progress = stages(progress, 1, 2, 3)
        shares = zip(parts, stages(reading, *sizes), strict=True)
        images = [part.images(study.shape, share) for part, share in shares]
        vectors = feature_vectors(images, options, describing)
    for metric, stage in in_stages(metrics, progress):
        settings = replace(options.settings, metric=metric)
        if options.on_bitmaps:
            *describing_each, stage = stages(stage, *sizes, sum(sizes))
            clouds = [
                Cloud.of_bitmaps(part.described(settings, share), settings)
                for part, share in zip(parts, describing_each, strict=True)
            ]
        else:
            _check_bits(metric, vectors)
            clouds = [Cloud(v, p.labels, settings) for v, p in zip(vectors, parts, strict=True)]
        yield metric, clouds, stage


def train_and_test(study: Study, progress: Progress) -> tuple[Cloud, Cloud, Progress]:
    """The study's two parts under its own metric."""
    check_k(study.options.settings.k, len(study.train))
    metrics = [study.options.settings.metric]
    _, (train, test), rest = next(
        under_metrics(study, [study.train, study.test], metrics, progress)
    )
    return train, test, rest


def check_k(k: int, samples: int) -> None:
    if k > samples:
        raise InputError(f"k is {k}, but there are only {samples} training samples")


def _check_bits(metric: str, parts: list[Array]) -> None:
    if metric in ("hamming", "jaccard") and not all(((p == 0) | (p == 255)).all() for p in parts):
        raise InputError(
            f"{metric} compares bits, but these features have other values; "
            "use manhattan, euclidean or cosine"
        )
