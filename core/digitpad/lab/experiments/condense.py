"""Shrink the training part, and plot what that costs beside keeping samples at random."""

from dataclasses import replace

import numpy as np

from digitpad.datasets.dataset import Dataset
from digitpad.lab.condensing import condense, edit
from digitpad.lab.encoding import train_and_test
from digitpad.lab.report import Report
from digitpad.lab.splits import draw
from digitpad.lab.study import Study
from digitpad.plots.figure import RATE, Column, Table
from digitpad.plots.plot import Line, Plot
from digitpad.progress import Progress, in_stages, stages

SIZES = 7
PLOTTED_AT_LEAST = 2000
"""A small set's curve goes on past the size that is kept."""

_LEARNED = (
    "The learned metric packs each digit so tightly that any few exemplars do; "
    "condensing shows its worth under a pixel metric."
)
_COLUMNS = (
    Column("exemplars", "Exemplars", "{:,}"),
    Column("share", "Share", "{:.1%}"),
    Column("error_rate", "Error", RATE),
    Column("random_error_rate", "Error of as many at random", RATE),
)


def run(study: Study, progress: Progress) -> Report:
    study = study.drawn()
    options = study.options
    encoding, editing, ordering, testing = stages(progress, 1, 4, 4, 2)
    train, test, _ = train_and_test(study, encoding)
    edited = edit(train, editing)
    fewest = min(max(len(set(study.train.labels)), options.settings.k), len(edited))
    count = min(max(int(options.keep * len(train)), fewest), len(edited))
    most = min(max(count, PLOTTED_AT_LEAST), len(edited))
    order = edited[condense(train.take(edited), most, options.seed, ordering)]

    steps = np.geomspace(max(fewest, min(count, most // 50)), most, SIZES).round().astype(int)
    sizes = sorted({*steps.tolist(), count, len(train)})
    records = []
    for size, stage in in_stages(sizes, testing):
        whole = size == len(train)
        error = (train if whole else train.take(order[:size])).error_rate(test, stage)
        at_random = train if whole else train.take(draw(study.train.labels, size, options.seed))
        records.append(
            {
                "exemplars": size,
                "share": size / len(train),
                "error_rate": error,
                "random_error_rate": error if whole else at_random.error_rate(test, stage),
            }
        )

    result, before = records[sizes.index(count)], records[-1]["error_rate"]
    lines = [
        Line("Condensed", sizes, [record["error_rate"] for record in records]),
        Line("At random", sizes, [record["random_error_rate"] for record in records]),
    ]
    mark = (count, result["error_rate"], "kept")
    kept = study.train.take(np.sort(order[:count]))
    return Report(
        f"{count:,} of {len(train):,} exemplars kept: {result['error_rate']:.2%} error, "
        f"against {result['random_error_rate']:.2%} with as many at random, "
        f"and {before:.2%} with all.",
        study.used() | {"keep": options.keep},
        Table(_COLUMNS, records),
        summary={
            **result,
            "full_exemplars": len(train),
            "full_error_rate": before,
            "edited_out": len(train) - len(edited),
            "sizes": records,
        },
        plots=[Plot("Error against size", "exemplars", "test error", lines, log_x=True, mark=mark)],
        notes=[
            *study.notes,
            *study.leakage_warning((options.settings.metric,), study.test),
            f"Editing dropped {len(train) - len(edited):,} that their neighbours outvote.",
            *([_LEARNED] if options.settings.metric == "learned" else []),
        ],
        exemplars=None
        if study.train.is_table
        else _for_the_pad(kept, study.trained_on or study.name),
    )


def _for_the_pad(kept: Dataset, name: str) -> Dataset:
    """Ready-made vectors stay, but k-means cells would be too thinly filled."""
    kept = kept.normalised()
    vectors = {key: values for key, values in kept.derived.items() if not key.endswith(" cells")}
    return replace(kept, name=f"{name}, condensed", derived=vectors)
