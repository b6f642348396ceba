"""Each writer's share of an experiment's errors."""

import numpy as np

from digitpad.arrays import Array
from digitpad.plots.figure import RATE, Column, Record, Table
from digitpad.plots.plot import Line, Path, Plot
from digitpad.recognition.scores import Scores

UNNAMED = "(no name)"
_MOST_BARS = 30
_COLUMNS = (
    Column("writer", "Writer"),
    Column("samples", "Samples", "{:,}"),
    Column("errors", "Wrong", "{:,}"),
    Column("error_rate", "Error", RATE),
    Column("low", "95% from", RATE),
    Column("high", "to", RATE),
)


def by_writer(scores: Scores, writers: Array | None) -> list[Record]:
    """The hardest to read comes first."""
    if writers is None:
        return []
    order = np.argsort(writers, kind="stable")
    names, starts = np.unique(writers[order], return_index=True)
    records = []
    for name, rows in zip(names.tolist(), np.split(order, starts[1:]), strict=True):
        own = Scores(scores.true[rows], scores.predicted[rows])
        values = (name or UNNAMED, own.samples, own.errors, own.error_rate, *own.interval)
        records.append({each.key: value for each, value in zip(_COLUMNS, values, strict=True)})
    return sorted(records, key=lambda record: -record["error_rate"])


def writers_table(records: list[Record]) -> Table:
    return Table(_COLUMNS, records)


def writers_plot(records: list[Record]) -> Plot:
    shown = records[:_MOST_BARS]
    bars = Line("error", range(len(shown)), [each["error_rate"] for each in shown], bars=True)
    ends = [[(x, 100 * each["low"]), (x, 100 * each["high"])] for x, each in enumerate(shown)]
    who = "writer" if len(shown) == len(records) else f"the {len(shown)} hardest writers"
    return Plot(
        "Writers",
        f"{who}, with the 95% interval",
        "error",
        [bars],
        x_names=[each["writer"] for each in shown],
        layers=[Path.of(np.array(ends), width=2)],
    )
