"""The learning curve: error against the number of training samples."""

from collections import defaultdict

import numpy as np

from digitpad.features.metrics import METRICS
from digitpad.lab.encoding import prepared, under_metrics
from digitpad.lab.report import Report
from digitpad.lab.splits import draw
from digitpad.lab.study import Study
from digitpad.plots.figure import RATE, Column, Table
from digitpad.plots.plot import Line, Plot
from digitpad.progress import Progress, in_stages, stages

SIZES = 7
DRAWS = 3

_COLUMNS = (
    Column("metric", "Metric"),
    Column("train_samples", "Training samples", "{:,}"),
    Column("error_rate", "Error", RATE),
    Column("spread", "Spread", RATE),
)


def run(study: Study, progress: Progress) -> Report:
    study = study.drawn()
    options, everything = study.options, len(study.train)
    study.check_k()
    fewest = min(max(2 * len(set(study.train.labels)), options.settings.k), everything)
    sizes = np.unique(np.geomspace(fewest, everything, SIZES).round().astype(int)).tolist()
    trials = [(size, n) for size in sizes for n in range(1 if size == everything else DRAWS)]
    errors = defaultdict(list)
    first, second, searching = stages(progress, 1, 1, 4)
    train = prepared(study, study.train, options.metrics, first)
    test = prepared(study, study.test, options.metrics, second)
    for (size, number), stage in in_stages(trials, searching):
        some = train.take(draw(train.labels, size, options.seed + number))
        for index, queries, rest in under_metrics(study, some, test, options.metrics, stage):
            errors[index.settings.metric, size].append(index.error_rate(queries, rest))

    records, lines = [], []
    for metric in options.metrics:
        means = [float(np.mean(errors[metric, size])) for size in sizes]
        spreads = [float(np.std(errors[metric, size])) for size in sizes]
        lines.append(Line(METRICS[metric].label, sizes, means, spreads))
        records += [
            {"metric": metric, "train_samples": size, "error_rate": mean, "spread": spread}
            for size, mean, spread in zip(sizes, means, spreads, strict=True)
        ]
    falls = "; ".join(f"{line.name} {line.y[0]:.1%} to {line.y[-1]:.1%}" for line in lines)
    notes = [*study.notes, *study.leakage_warning(options.metrics, study.test)]
    if "learned" in options.metrics:
        notes.append("The learned metric has a head start: its network has seen many more digits.")
    return Report(
        f"The error from {sizes[0]:,} to {sizes[-1]:,} training samples: {falls}.",
        study.used("metric") | {"draws": DRAWS},
        Table(_COLUMNS, records),
        plots=[Plot("Learning curve", "training samples", "test error", lines, log_x=True)],
        notes=notes,
    )
