"""What every figure can do: show in a notebook, be saved for a slide, and give its data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from digitpad.arrays import Array
from digitpad.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

FORMATS = ("svg", "png")
RATE = "{:.2%}"

type Record = dict[str, Any]
"""Plain values, ready for JSON. Rates are fractions."""


def format_of(path: str | PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(f"{path}: a figure is saved as .svg or .png")
    return suffix


def shortened(name: str, length: int) -> str:
    """Cut in the middle, since names that start alike often differ at the end."""
    return name if len(name) <= length else f"{name[: (length - 1) // 2]}…{name[-(length // 2) :]}"


@dataclass(frozen=True, eq=False, repr=False)
class Figure(ABC):
    title: str
    caption: str = field(default="", kw_only=True)
    """Printed under it in a file: the finding, and the settings behind it."""

    @abstractmethod
    def rows(self) -> list[list[object]]:
        """The data under a header, for a spreadsheet."""

    def to_frame(self) -> "DataFrame":
        """`rows()` as a pandas DataFrame."""
        from pandas import DataFrame

        header, *rows = self.rows()
        return DataFrame(rows, columns=header)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """As SVG, or as a PNG 1,920 pixels wide, by the name's suffix."""
        from digitpad.plots.rendering import render
        from digitpad.store.saving import replacing

        content = render(self, format_of(path))
        with replacing(Path(path), overwrite) as scratch:
            scratch.write_bytes(content)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.title!r}>"

    def _repr_html_(self) -> str:
        from digitpad.plots.html import image

        return image(self)


@dataclass(frozen=True, eq=False, repr=False)
class Gallery(Figure):
    """Small pictures in rows, each with a label and a caption."""

    labels: Sequence[str]
    captions: Sequence[str]
    pictures: Sequence[Array]
    """uint8 pixels, grey or colour, or bool bitmaps."""
    legend: str = ""

    def rows(self) -> list[list[object]]:
        pictures = zip(self.labels, self.captions, self.pictures, strict=True)
        header = ["label", "caption", *(f"pixel{n}" for n in range(self.pictures[0].size))]
        return [
            [*header],
            *([name, text, *(image.ravel() * 1).tolist()] for name, text, image in pictures),
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Matrix(Figure):
    """A confusion matrix."""

    labels: Sequence[str]
    counts: dict[str, dict[str, int]]
    """`{true: {predicted: count}}`, without the zeros."""

    def rows(self) -> list[list[object]]:
        counts = self.counts.items()
        body = ([true, *(answers.get(read, 0) for read in self.labels)] for true, answers in counts)
        return [["true", *self.labels], *map(list, body)]


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    format: str = "{}"


@dataclass(frozen=True, eq=False, repr=False)
class Table(Figure):
    title: str = field(default="Table", kw_only=True)
    columns: Sequence[Column]
    records: Sequence[Record]
    best: int | None = None
    """The row to stress."""

    def rows(self) -> list[list[object]]:
        keys = [column.key for column in self.columns]
        return [[*keys], *([record[key] for key in keys] for record in self.records)]

    def cells(self) -> list[list[str]]:
        return [
            ["" if record[c.key] is None else c.format.format(record[c.key]) for c in self.columns]
            for record in self.records
        ]

    def _repr_html_(self) -> str:
        from digitpad.plots.html import table

        return table(self)
