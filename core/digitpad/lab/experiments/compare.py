"""kNN beside linear models and networks, on one split."""

import time
from dataclasses import replace

import numpy as np

from digitpad.arrays import SIDE
from digitpad.datasets.dataset import Dataset
from digitpad.features.metrics import METRICS
from digitpad.lab.encoding import train_and_test
from digitpad.lab.images import stacked, unstacked
from digitpad.lab.models import EPOCHS, MODELS, Trained
from digitpad.lab.report import Report
from digitpad.lab.study import Study
from digitpad.plots.figure import RATE, Column, Gallery, Record, Table
from digitpad.plots.plot import Line, Plot
from digitpad.progress import Progress, in_stages, stages
from digitpad.recognition.feature_index import FeatureIndex

_WARM_UP = slice(0, 300)
_COLUMNS = (
    Column("name", "Model"),
    Column("error_rate", "Error", RATE),
    Column("train_seconds", "Training", "{:.2f} s"),
    Column("query_microseconds", "A query", "{:,.1f} µs"),
    Column("size_bytes", "Size", "{:,} bytes"),
)


def run(study: Study, progress: Progress) -> Report:
    study = study.drawn()
    options, metric = study.options, study.options.settings.metric
    encoding, searching, training, picturing = stages(progress, 3, 1, 8, 1)
    index, test, _ = train_and_test(study, encoding)
    records = [_knn("knn", f"kNN, {METRICS[metric].label}", index, test, searching)]
    train = index.dataset
    if options.on_bitmaps:
        plain = replace(options.settings, metric="euclidean")
        train, test = (replace(part, features=part.raw()) for part in (train, test))
        records.append(
            _knn("knn-pixels", "kNN, plain pixels", FeatureIndex(train, plain), test, searching)
        )

    models = {}
    for name, stage in in_stages(list(MODELS), training):
        models[name] = Trained(MODELS[name], train.raw(), train.labels, options.seed, stage)
        records.append(_trained(name, models[name], test))

    epochs = range(1, EPOCHS + 1)
    losses = [Line(MODELS[name].label, epochs, model.losses) for name, model in models.items()]
    best = min(records, key=lambda record: record["error_rate"])
    notes = [*study.notes, *study.leakage_warning((metric,), study.test)]
    if options.on_bitmaps:
        notes.append("All but the first model see the bitmap's 1,024 pixels.")
    return Report(
        f"The lowest error is {best['error_rate']:.2%}: {best['name']}.",
        study.used() | {"epochs": EPOCHS},
        Table(_COLUMNS, records, records.index(best)),
        plots=[Plot("Loss", "passes over the training samples", "loss", losses, percent=False)],
        gallery=None
        if study.train.is_table
        else _weights(study, train, models["softmax"], picturing),
        notes=[*notes, "Times and sizes leave out the making of features."],
    )


def _knn(key: str, name: str, train: FeatureIndex, test: Dataset, progress: Progress) -> Record:
    """Its training is to build the index, and its size that of the vectors it must keep."""
    train.take(_WARM_UP).error_rate(test.take(_WARM_UP))  # so compiling is not timed
    started = time.perf_counter()
    train.knn.index.prepare()
    ready = time.perf_counter()
    error_rate = train.error_rate(test, progress)
    each = (time.perf_counter() - ready) / len(test)
    return _record(key, name, error_rate, ready - started, each, train.vectors.nbytes)


def _trained(key: str, model: Trained, test: Dataset) -> Record:
    started = time.perf_counter()
    error_rate = float(np.mean(model.predict(test.raw()) != test.labels))
    each = (time.perf_counter() - started) / len(test)
    record = _record(key, MODELS[key].label, error_rate, model.seconds, each, model.size)
    return record | {"losses": model.losses}


def _record(key: str, name: str, error: float, training: float, query: float, size: int) -> Record:
    return {
        "model": key,
        "name": name,
        "error_rate": error,
        "train_seconds": training,
        "query_microseconds": query * 1e6,
        "size_bytes": size,
        "losses": [],
    }


def _weights(study: Study, train: Dataset, softmax: Trained, progress: Progress) -> Gallery:
    """Weights on other features are no picture, so those get a model on the pixels as well."""
    options, title = study.options, "Weights"
    shape = (SIDE, SIDE, 1) if options.on_bitmaps else study.shape
    if not options.on_bitmaps and (options.features != ("pixels",) or options.pca):
        pixels = stacked(train, shape).reshape(len(train), -1)
        softmax = Trained(MODELS["softmax"], pixels, train.labels, options.seed, progress)
        title = "Weights on pixels"
    weights = softmax.weights.reshape(-1, *shape)
    signed = np.clip(weights / (np.quantile(np.abs(weights), 0.995) or 1), -1, 1)
    if shape[2] == 3:
        pictures, legend = (signed + 1) / 2, "Each class's template, with grey for a weight of 0."
    else:
        pictures = 1 - np.where(signed > 0, signed * [0.9, 0.6, 0.2], -signed * [0.1, 0.6, 1])
        legend = "Blue pixels count for the class, and orange ones against it."
    images = [unstacked(picture) for picture in (pictures * 255).astype(np.uint8)]
    return Gallery(title, softmax.classes.tolist(), [""] * len(images), images, legend)
