"""What an experiment found, in a form that the window and the command line can both show."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.lab.outcome import Outcome
from digitpad.recognition.settings import Settings
from digitpad.store.exchange import write_bitmaps

Record = dict[str, Any]
"""Plain values, ready for JSON. Rates are fractions."""

RATE = "{:.2%}"


@dataclass(frozen=True)
class Line:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    spread: Sequence[float] | None = None
    """The standard deviation of each y."""
    dashed: bool = False
    """Dashed lines share the colour of the solid line before them."""


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    percent: bool = True
    """Whether y is a fraction, to be shown as a percentage."""
    log_x: bool = False
    styles: tuple[str, str] | None = None
    """What solid and dashed lines stand for."""

    def rows(self) -> list[list[object]]:
        """The data under a header, a point a row."""
        unit = " (fraction)" if self.percent else ""
        rows: list[list[object]] = [["line", self.x_label, self.y_label + unit, "spread"]]
        for line in self.lines:
            spread: Sequence[object] = line.spread or [""] * len(line.x)
            rows += [[line.name, *point] for point in zip(line.x, line.y, spread, strict=True)]
        return rows


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    format: str = "{}"


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    records: Sequence[Record]

    def rows(self) -> list[list[object]]:
        """The values in full under a header, for a spreadsheet."""
        keys = [column.key for column in self.columns]
        return [[*keys], *([record[key] for key in keys] for record in self.records)]

    def cells(self) -> list[list[str]]:
        return [
            ["" if record[c.key] is None else c.format.format(record[c.key]) for c in self.columns]
            for record in self.records
        ]


@dataclass(frozen=True)
class Gallery:
    title: str
    labels: Sequence[str]
    captions: Sequence[str]
    pictures: Sequence[Array]
    """uint8 pixels, grey or colour."""
    legend: str

    def rows(self) -> list[list[object]]:
        """Under a header, a picture a row, with its pixel values in order."""
        pictures = zip(self.labels, self.captions, self.pictures, strict=True)
        header = ["label", "caption", *(f"pixel{n}" for n in range(self.pictures[0].size))]
        return [
            [*header],
            *([name, text, *image.ravel().tolist()] for name, text, image in pictures),
        ]


@dataclass(frozen=True)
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

    def save_exemplars(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """As an .npz that the pad and `--train` read back bit for bit."""
        if self.exemplars is None:
            raise InputError(f"{path}: only a condensed set of images can be saved")
        write_bitmaps(path, self.exemplars.labels, self.exemplars.bitmaps(), overwrite)

    def settings_line(self) -> str:
        words = {True: "yes", False: "no"}
        return "Settings: " + "; ".join(
            f"{key.replace('_', ' ')} {words[value] if isinstance(value, bool) else value}"
            for key, value in self.used.items()
        )

    def records(self) -> list[Record]:
        """What `--json` prints, one object a line."""
        answers = [self.summary] if self.summary else self.table.records
        return [{**answer, "settings": self.used, "notes": list(self.notes)} for answer in answers]
