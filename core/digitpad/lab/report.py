"""What an experiment found, in a form that the window, a terminal and a notebook can all show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import BUILTIN, TAUGHT
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.lab.options import FEATURES
from digitpad.lab.outcome import Outcome
from digitpad.plots import html
from digitpad.plots.figure import Figure, Gallery, Matrix, Record, Table
from digitpad.plots.plot import Plot
from digitpad.recognition.settings import Settings
from digitpad.store.exchange import write_bitmaps

if TYPE_CHECKING:
    from pandas import DataFrame

_PHRASES = {
    "features": "{} as features",
    "size": "{} pixels",
    "k": "k = {}",
    "ks": "k from {}",
    "metric": "the {} metric",
    "metrics": "the {} metrics",
    "p": "p = {}",
    "smoothing": "smoothing {:g}",
    "vote": "the {} vote",
    "standardise": "standardised features",
    "min_max": "features scaled from 0 to 1",
    "pca": "{} principal components",
    "validation": "validation on {}",
    "keep": "{:.0%} kept",
    "draws": "{} draws of each size",
    "epochs": "{} passes",
    "cells": "{} cells",
    "seed": "seed {}",
}
_SET_TITLES = {BUILTIN: "built-in exemplars", TAUGHT: "taught samples"}


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _counted(count: int, name: str) -> str:
    return f"{count:,} {_SET_TITLES.get(name, f'samples of {name}')}"


@dataclass(frozen=True, repr=False)
class Report:
    headline: str
    used: Record
    """Every setting behind the figures."""
    table: Table
    summary: Record | None = None
    """The one answer, where there is one. Otherwise the table's rows are the answers."""
    plots: Sequence[Plot] = ()
    gallery: Gallery | None = None
    notes: Sequence[str] = ()
    """What a reader must know to judge the figures."""
    outcome: Outcome | None = None
    """The answer for each test sample."""
    settings: Settings | None = None
    """A choice that the pad can take over."""
    exemplars: Dataset | None = None
    """A set that the pad can take over."""

    def figures(self) -> list[Figure]:
        """The plots, confusion matrix and gallery, each captioned with finding and settings."""
        figures: list[Figure] = [*self.plots]
        if self.outcome:
            matrix = Matrix("Confusion", self.outcome.scores.labels, self.outcome.scores.confusion)
            figures.insert(0 if self.summary else len(figures), matrix)  # the answer comes first
        figures += [self.gallery] if self.gallery else []
        return [self.captioned(figure) for figure in figures]

    def captioned(self, figure: Figure) -> Figure:
        return replace(figure, caption=f"{self.headline} {self.settings_line()}")

    def to_frame(self) -> "DataFrame":
        """The table as a pandas DataFrame."""
        return self.table.to_frame()

    def save_exemplars(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """As an .npz that the pad and `--train` read back bit for bit."""
        if self.exemplars is None:
            raise InputError(f"{path}: only a condensed set of images can be saved")
        write_bitmaps(path, self.exemplars.labels, self.exemplars.bitmaps(), overwrite)

    def settings_line(self) -> str:
        """`used`, as a figure's caption would put it."""
        used = self.used
        data = f"Trained on {_counted(used['train_samples'], used['train'])}"
        if count := used["test_samples"]:
            same = used["set"] == used["train"]
            data += (
                f" and tested on {f'{count:,} others' if same else _counted(count, used['set'])}"
            )
        said = used | {"seed": str(used["seed"])}
        features = [
            FEATURES[name].label for name in used["features"].split(",") if name in FEATURES
        ]
        said["features"] = features and _listed(features)
        metrics = (said.pop("metric", "") or said.pop("metrics")).split(",")
        said["metrics" if metrics[1:] else "metric"] = _listed([METRICS[m].label for m in metrics])
        phrases = [phrase.format(said[key]) for key, phrase in _PHRASES.items() if said.get(key)]
        return f"{data}, with {_listed(phrases)}."

    def records(self) -> list[Record]:
        """What `--json` prints, one object a line."""
        answers = [self.summary] if self.summary else self.table.records
        return [{**answer, "settings": self.used, "notes": list(self.notes)} for answer in answers]

    def __repr__(self) -> str:
        return f"<Report: {self.headline}>"

    def _repr_html_(self) -> str:
        figures = self.figures()
        notes = [*self.notes, self.settings_line()]
        if others := figures[1:]:
            notes.append(f"figures() also has: {', '.join(each.title for each in others)}.")
        return (
            html.paragraph(self.headline, bold=True)
            + "".join(html.image(replace(first, caption="")) for first in figures[:1])
            + html.table(self.table)
            + html.paragraph(" ".join(notes))
        )
