"""Approximate search: how many of the true neighbours it finds, against how fast it is."""

import time

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.lab.encoding import train_and_test
from digitpad.lab.report import Report
from digitpad.lab.study import Study
from digitpad.plots.figure import RATE, Column, Record, Table
from digitpad.plots.plot import Line, Plot
from digitpad.progress import Progress, in_stages
from digitpad.recognition.feature_index import vectors_of
from digitpad.search.knn import KNN
from digitpad.search.neighbours import Neighbours

_REPEATS = 5
_COLUMNS = (
    Column("probes", "Cells read"),
    Column("recall", "True neighbours found", RATE),
    Column("queries_per_second", "Queries a second", "{:,.0f}"),
    Column("error_rate", "Error", RATE),
)


def run(study: Study, progress: Progress) -> Report:
    study = study.drawn()
    settings = study.options.settings
    metric = METRICS[settings.metric]
    on_bits = study.options.on_bitmaps and metric.on_bits(settings.smoothing)
    if metric.distance != "euclidean" or metric.rerank or on_bits:
        raise InputError(
            "approximate search needs straight-line distances between vectors: "
            "choose learned, hog, or euclidean with smoothing"
        )
    train, test, searching = train_and_test(study, progress)
    index, queries = train.knn.index, vectors_of(test, settings)
    index.prepare()
    budgets = [2**power for power in range(8) if 2**power < index.cell_count]

    records: list[Record] = []
    for probes, stage in in_stages([None, *budgets], searching):
        train.knn.probes = probes
        found, seconds = _timed(train.knn, queries, stage)
        if probes is None:
            farthest = found.distances[:, -1:]
        records.append(
            {
                "probes": probes or "exact",
                # By distance, so that another of several equally near exemplars counts as found.
                "recall": float(np.mean(found.distances <= farthest)),
                "queries_per_second": len(test) / seconds,
                "error_rate": found.error_rate(test.labels, settings.vote),
            }
        )

    exact, *approximate = records
    lines = [
        Line(name, [r["queries_per_second"] for r in some], [r["recall"] for r in some])
        for name, some in (("Approximate", approximate), ("Exact", [exact]))
        if some
    ]
    good = max((r for r in records if r["recall"] >= 0.95), key=lambda r: r["queries_per_second"])
    headline = (
        f"Reading {good['probes']} of {index.cell_count} cells finds {good['recall']:.1%} of the "
        f"neighbours, {good['queries_per_second'] / exact['queries_per_second']:.1f} times as fast "
        "as exact search."
    )
    return Report(
        "Here exact search is as fast as any that is 95% right." if good is exact else headline,
        study.used() | {"cells": index.cell_count},
        Table(_COLUMNS, [*approximate, exact]),
        plots=[Plot("Recall against speed", "queries a second", "recall", lines, log_x=True)],
        notes=[*study.notes, *study.leakage_warning((settings.metric,), study.test)],
    )


def _timed(knn: KNN, queries: Array, progress: Progress) -> tuple[Neighbours, float]:
    """The best time of a few, since the first may include compiling."""
    times = []
    for repeat in range(_REPEATS):
        progress(repeat, _REPEATS)
        started = time.perf_counter()
        found = knn.search(queries)
        times.append(time.perf_counter() - started)
    return found, min(times)
