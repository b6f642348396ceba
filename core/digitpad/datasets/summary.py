"""A data set as a notebook shows it."""

from typing import TYPE_CHECKING

import numpy as np

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.pictures import Bits
from digitpad.plots import html
from digitpad.plots.figure import Column, Gallery, Table

if TYPE_CHECKING:
    from pandas import DataFrame

_SAMPLES = 20
_ROWS = 6
_COLUMNS = 16


def as_frame(dataset: Dataset) -> "DataFrame":
    from pandas import DataFrame, Index

    frame = DataFrame(dataset.features, Index(dataset.ids, name="id"), dataset.names)
    extras = {dataset.label_name: dataset.labels, "writer": dataset.writers}
    if dataset.parts:
        extras["part"] = np.repeat(["train", "test"], list(map(len, dataset.parts)))
    for name, values in extras.items():
        if values is not None:
            frame.insert(frame.shape[1], name, values, allow_duplicates=True)
    return frame


def as_html(dataset: Dataset) -> str:
    counts = dataset.label_counts()
    labels = [f"{label[:20]} ({count:,})" for label, count in list(counts.items())[:_SAMPLES]]
    facts = [f"Labels: {', '.join(labels)}{' and more' if len(counts) > _SAMPLES else ''}."]
    if dataset.parts:
        facts.append(
            "{:,} are for training, and {:,} for testing.".format(*map(len, dataset.parts))
        )
    if dataset.writers is not None:
        facts.append(f"Writers: {len(set(dataset.writers.tolist()) - {''}):,}.")
    if dataset.damaged:
        facts.append(f"Left out as damaged: {len(dataset.damaged):,}, as in {dataset.damaged[0]}.")
    text = html.paragraph(repr(dataset)[1:-1], bold=True)
    text += html.paragraph(" ".join([*facts, *dataset.notes[:5]]))
    if not len(dataset):
        return text
    # Each label's first sample, then each one's second.
    rows = [np.flatnonzero(dataset.labels == label) for label in list(counts)[:_SAMPLES]]
    turns = [own[turn] for turn in range(_SAMPLES) for own in rows if turn < len(own)]
    if dataset.is_table:
        return text + html.table(_table(dataset.take(turns[:_ROWS])))
    some = dataset.take(turns[:_SAMPLES])
    pictures = [each.values if isinstance(each, Bits) else each.pixels() for each in some.pictures]
    return text + html.image(Gallery("", some.labels.tolist(), [""] * len(some), pictures))


def _table(some: Dataset) -> Table:
    names = some.names[:_COLUMNS]
    columns = [Column(str(at), name, "{:g}") for at, name in enumerate(names)]
    records = [
        {"label": label, **{str(at): value for at, value in enumerate(values[:_COLUMNS])}}
        for label, values in zip(some.labels.tolist(), some.raw().tolist(), strict=True)
    ]
    return Table([Column("label", some.label_name), *columns], records)
