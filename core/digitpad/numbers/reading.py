"""What `read` returns. A box is left, top, right and bottom in the upright picture's pixels."""

from dataclasses import dataclass, field

from digitpad.arrays import Ink
from digitpad.ink.sources import Source
from digitpad.plots.plot import Plot
from digitpad.prediction import Prediction

Box = tuple[int, int, int, int]

UNKNOWN = "?"


@dataclass(frozen=True)
class Mark:
    """A digit, a sign or another symbol."""

    text: str
    """A label, one of `-.,/:`, or `?` for a mark that no exemplar is like."""
    box: Box
    line: int
    ink: Ink = field(repr=False, compare=False)
    """Its own ink, cropped and upright."""
    prediction: Prediction | None = field(repr=False)
    """The neighbours' answer; None for a sign."""
    unsure: bool
    confidence: float = 1.0
    """The chance that there is such a mark, by the vote and the finder together."""


@dataclass(frozen=True)
class Number:
    """Marks that stand close together on a line, or in one cell of a table."""

    text: str
    confidence: float
    """The chance that `text` is what was written: no mark wrong, none missed and none too many."""
    unsure: bool
    line: int
    """Its line in `Reading.text`, from 0."""
    box: Box
    marks: tuple[Mark, ...] = field(default=(), repr=False)
    cell: tuple[int, int, int] | None = None
    """Its table's place in `Reading.tables`, its row and its column, each from 0."""


@dataclass(frozen=True)
class Table:
    box: Box
    cells: list[list[str]]
    """Rows of texts, with "" for an empty cell."""
    unsure: list[list[bool]]
    """An empty cell is unsure if it may hold faint writing."""
    boxes: list[list[Box]] = field(repr=False)


@dataclass(frozen=True)
class Reading:
    text: str
    """A line of writing or a table's row a line, with a space between numbers."""
    marks: tuple[Mark, ...] = field(repr=False)
    numbers: tuple[Number, ...] = field(default=(), repr=False)
    """In reading order."""
    tables: tuple[Table, ...] = field(default=(), repr=False)
    """Largest first."""
    unsure: bool = False
    """Whether any number or cell is, or there may be writing that was not read."""
    turned: int = 0
    """Degrees by which the picture was turned clockwise to stand upright."""
    size: tuple[int, int] = (0, 0)
    """The upright picture's width and height."""
    source: Source | None = field(default=None, repr=False, compare=False)
    """What was read, kept as it was given so that `figure` can show it."""

    def figure(self) -> Plot:
        """The picture with a box round each number, as a notebook shows it."""
        from digitpad.numbers.figure import page_plot

        return page_plot(self)

    def _repr_html_(self) -> str:
        return self.figure()._repr_html_()
