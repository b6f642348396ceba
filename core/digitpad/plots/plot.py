"""A plot on two axes: lines, bars, and layers of points, paths, pixels and names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from digitpad.arrays import Array
from digitpad.plots.colours import series_colour
from digitpad.plots.figure import Figure, shortened

type Limits = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_MARKERS = "osvD^"  # as matplotlib names them
_LEGEND_KEYS = 30
_KEY_LENGTH = 32


@dataclass(frozen=True)
class Line:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    spread: Sequence[float] | None = None
    """The standard deviation of each y."""
    dashed: bool = False
    """Dashed lines share the colour of the solid line before them."""
    bars: bool = False


@dataclass(frozen=True, eq=False)
class Scatter:
    xy: Array
    labels: Array | None = None
    """Keys of `Plot.colours`. Points without them are hollow."""
    size: float = 7
    marker: str = "o"
    rim: float = 0.6
    """The opacity of the outline."""
    name: str = ""
    """What the legend calls this marker."""
    ids: Array | None = None


@dataclass(frozen=True, eq=False)
class Path:
    xy: Array
    """A row of NaN lifts the pen."""
    width: float = 1
    opacity: float = 1
    colour: str | None = None
    """None for ink."""

    @classmethod
    def of(cls, pieces: Array, **looks: Any) -> "Path":
        """From separate pieces, shape (n_pieces, n_points, 2)."""
        cut = np.pad(pieces.astype(float), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        return cls(cut.reshape(-1, 2), **looks)

    @classmethod
    def spokes(cls, centre: Array | Sequence[float], ends: Array) -> "Path":
        return cls.of(np.stack([np.broadcast_to(centre, ends.shape), ends], axis=1), opacity=0.7)


@dataclass(frozen=True, eq=False)
class Raster:
    pixels: Array
    """Row by row from the bottom: uint8 RGBA, or bool for faint ink."""
    extent: Limits


@dataclass(frozen=True, eq=False)
class Names:
    xy: Array
    texts: Sequence[str]
    anchor: tuple[float, float] = (0.5, 0.5)
    """Where on a text its place lies, from (0, 0) at its top left to (1, 1)."""
    colour: str | None = None
    size: float = 1
    """Beside the usual text's."""


type Layer = Scatter | Path | Raster | Names


class Key(NamedTuple):
    """One entry of a legend."""

    name: str
    sign: str
    """A marker, or `-` or `--` for a style of line."""
    colour: str | None
    """None for ink."""


@dataclass(frozen=True, eq=False, repr=False)
class Plot(Figure):
    x_label: str
    y_label: str
    lines: Sequence[Line] = ()
    percent: bool = True
    """Whether the lines' y is a fraction, to be shown as a percentage."""
    log_x: bool = False
    styles: tuple[str, str] | None = None
    """What solid and dashed lines stand for."""
    mark: tuple[float, float, str] | None = None
    """A point of a line to ring, and what to write beside it."""
    x_names: Sequence[str] = ()
    """Written at x = 0, 1, 2... in place of numbers."""
    layers: Sequence[Layer] = ()
    """From the bottom up."""
    colours: Mapping[str, str] | None = None
    """Of each label among the points."""
    limits: Limits | None = None
    equal: bool = False
    """Whether a unit is as long on both axes."""

    @property
    def y_scale(self) -> int:
        return 100 if self.percent and self.lines else 1

    @property
    def y_title(self) -> str:
        return self.y_label + (", %" if self.y_scale == 100 else "")

    @property
    def y_range(self) -> tuple[float, float] | None:
        """A rate's axis starts at 0, so that a small gap does not pass for a large one."""
        if self.y_scale == 1 or any(line.bars for line in self.lines):
            return None
        top = max(1, *(100 * np.add(line.y, line.spread or 0).max() for line in self.lines))
        step = 10 ** np.floor(np.log10(top))  # in steps, so that it seldom moves under a slider
        top = float(np.ceil(top / step) * step)
        return -0.03 * top, 1.04 * top

    def styled_lines(self) -> Iterator[tuple[Line, str, str]]:
        """Each line with its colour and its marker."""
        number = -1
        for line in self.lines:
            number += not line.dashed
            yield line, series_colour(number), _MARKERS[number % len(_MARKERS)]

    def all_layers(self) -> list[Layer]:
        """`layers`, and those that draw `mark`. Its text turns towards the plot's middle."""
        if self.mark is None:
            return list(self.layers)
        x, y, text = self.mark
        xs = [each for line in self.lines for each in line.x]
        middle = np.sqrt(min(xs) * max(xs)) if self.log_x else (min(xs) + max(xs)) / 2
        xy = np.array([[x, y * self.y_scale]])
        is_high = 2 * y > max(each for line in self.lines for each in line.y)
        anchor = (1.0 if x > middle else 0.0, -0.7 if is_high else 1.7)
        return [*self.layers, Scatter(xy, size=20, rim=1), Names(xy, [text], anchor)]

    def legend(self) -> list[Key]:
        keys = [
            Key(line.name, "s" if line.bars else marker, colour)
            for line, colour, marker in self.styled_lines()
            if not line.dashed
        ]
        keys += [Key(name, "o", colour) for name, colour in (self.colours or {}).items()]
        keys = keys[:_LEGEND_KEYS]
        keys += [Key(*pair, None) for pair in zip(self.styles or (), ("-", "--"), strict=False)]
        named = (each for each in self.layers if isinstance(each, Scatter) and len(each.xy))
        keys += [Key(each.name, each.marker, None) for each in named if each.name]
        return [key._replace(name=shortened(key.name, _KEY_LENGTH)) for key in keys]

    def x_ticks(self) -> list[tuple[float, str]] | None:
        """None where the usual ticks will do."""
        xs = [x for line in self.lines for x in line.x]
        if self.x_names:
            return [(place, shortened(name, 14)) for place, name in enumerate(self.x_names)]
        if not xs:
            return None
        low, high = min(xs), max(xs)
        if self.log_x:  # plain numbers, and not powers of ten
            steps = (1,) if high > 500 * low else (1, 2, 5)
            values: list[float] = [step * 10**power for power in range(9) for step in steps]
        elif all(float(x).is_integer() for x in xs):  # there is no k of 2.5
            step = next(s * 10**p for p in range(9) for s in (1, 2, 5) if s * 10**p > high / 8)
            values = sorted({*range(0, int(high) + 1, step), low})
        else:
            return None
        inside = [value for value in values if low <= value <= high]
        return [(value, f"{value:,.0f}") for value in (inside if inside[1:] else (low, high))]

    def rows(self) -> list[list[object]]:
        """A point a row: of the lines or, without any, of the labelled layers."""
        if not self.lines:
            rows: list[list[object]] = [["id", "label", self.x_label, self.y_label]]
            for each in self.layers:
                if isinstance(each, Scatter) and each.labels is not None and each.ids is not None:
                    columns = (each.ids.tolist(), each.labels.tolist(), *each.xy.T.tolist())
                    rows += map(list, zip(*columns, strict=True))
            return rows
        unit = " (fraction)" if self.percent else ""
        rows = [["line", self.x_label, self.y_label + unit, "spread"]]
        for line in self.lines:
            spread: Sequence[object] = line.spread or [None] * len(line.x)
            points = zip(self.x_names or line.x, line.y, spread, strict=True)
            rows += [[line.name, *point] for point in points]
        return rows
