"""What an experiment found, in a form that the window, a terminal and a notebook can all show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING

from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.lab.outcome import Outcome
from digitpad.plots import html
from digitpad.plots.figure import Figure, Gallery, Matrix, Record, Table
from digitpad.plots.plot import Plot
from digitpad.recognition.settings import Settings
from digitpad.store.exchange import write_bitmaps

if TYPE_CHECKING:
    from pandas import DataFrame

_PHRASES = {
    "features": "features {}",
    "size": "{} pixels",
    "k": "k = {}",
    "ks": "k from {}",
    "metric": "{} metric",
    "metrics": "metrics {}",
    "p": "p = {}",
    "smoothing": "smoothing {:g}",
    "vote": "{} vote",
    "standardise": "standardised",
    "min_max": "scaled from 0 to 1",
    "pca": "{} principal components",
    "validation": "validated on {}",
    "keep": "{:.0%} kept",
    "draws": "{} draws of each size",
    "epochs": "{} passes",
    "cells": "{} cells",
}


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
        other = "others" if used["set"] == used["train"] else f"of {used['set']}"
        data = f"Trained on {used['train_samples']:,} samples of {used['train']}"
        if used["test_samples"]:
            data += f", and tested on {used['test_samples']:,} {other}"
        said = {key: value for key, value in used.items() if value not in ("bitmap", "columns")}
        phrases = [phrase.format(said[key]) for key, phrase in _PHRASES.items() if said.get(key)]
        return f"{data}, with {', '.join([*phrases, 'seed'])} {used['seed']}."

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
