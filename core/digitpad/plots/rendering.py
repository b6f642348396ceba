"""Figures drawn by matplotlib, in type that can be read at the back of a hall.

It draws straight to bytes, so it needs no display and leaves a notebook's pyplot alone.
"""

import io
import math
import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure as Page
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from digitpad.plots.colours import label_colour
from digitpad.plots.figure import Figure, Gallery, Matrix, Table, shortened
from digitpad.plots.plot import Key, Layer, Names, Path, Plot, Scatter

SLIDE_DPI = 180
_WIDTH, _HEIGHT = 1920 / SLIDE_DPI, 1080 / SLIDE_DPI
_INK, _MUTED = "#1b1f27", "#4d5563"
_STYLE: Any = {
    "font.size": 15,
    "text.parse_math": False,  # a label with dollar signs stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "digitpad",  # the same figure gives the same file
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_TILES_IN_A_ROW = 11
_COUNTS_WRITTEN = 26
"""The most labels at which a matrix's cells have room for their numbers."""


def render(figure: Figure, format: str, dpi: int = SLIDE_DPI) -> bytes:
    # A glyph that the font lacks is only a warning, and SVG viewers find their own.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        page = Page((_WIDTH, _HEIGHT), layout=ConstrainedLayoutEngine(h_pad=0.12, w_pad=0.12))
        if figure.title:
            page.suptitle(_wrapped(figure.title, 70), weight="bold", size=18)
        axes, caption = page.add_subplot(), figure.caption
        match figure:
            case Plot():
                _plot(axes, figure)
            case Gallery():
                _gallery(page, axes, figure)
                caption = f"{figure.legend} {caption}".strip()
            case Matrix():
                _matrix(axes, figure)
            case Table():
                _table(page, axes, figure)
        if caption:
            page.supxlabel(_wrapped(caption, 118), size=11.5, color=_MUTED)
        file = io.BytesIO()
        page.savefig(file, format=format, dpi=dpi, facecolor="white", metadata={"Date": None})
    return file.getvalue()


def _plain(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(_plain(text), width, max_lines=5)


def _plot(axes: Axes, plot: Plot) -> None:
    axes.set(xlabel=_plain(plot.x_label), ylabel=_plain(plot.y_title))
    for line, colour, marker in plot.styled_lines():
        y = np.array(line.y) * plot.y_scale
        if line.bars:
            axes.bar(line.x, y, color=colour)
            continue
        if line.spread:
            spread = np.array(line.spread) * plot.y_scale
            axes.fill_between(line.x, (y - spread).clip(0), y + spread, fc=colour, alpha=0.16)
        style = "--" if line.dashed and len(y) > 1 else f"-{marker}"
        axes.plot(line.x, y, style, color=colour, linewidth=2.5, markersize=7, clip_on=False)
    for height, layer in enumerate(plot.all_layers(), 3):
        _layer(axes, layer, plot, height)
    if plot.lines:
        axes.grid(axis="y", alpha=0.3)
        axes.set_axisbelow(True)
    if not plot.x_label:
        axes.set_axis_off()
    if plot.log_x:
        axes.set_xscale("log")
        axes.minorticks_off()
    if ticks := plot.x_ticks():
        turned: Any = {"rotation": 45, "ha": "right"} if len(plot.x_names) > 5 else {}
        axes.set_xticks([x for x, _ in ticks], [_plain(name) for _, name in ticks], **turned)
    if plot.y_range:
        axes.set_ylim(plot.y_range)
    if plot.limits:
        axes.set(xlim=plot.limits[::2], ylim=plot.limits[1::2])
    axes.set_aspect("equal" if plot.equal else "auto")
    if keys := plot.legend():
        axes.legend(
            [_handle(key) for key in keys],
            [_plain(key.name) for key in keys],
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
            ncols=math.ceil(len(keys) / 13),
            fontsize=13,
        )


def _handle(key: Key) -> Line2D:
    looks: Any = {"ls": key.sign} if "-" in key.sign else {"ls": "", "marker": key.sign}
    colour = key.colour or _INK
    return Line2D([], [], color=colour, mfc=key.colour or "none", lw=2.5, ms=10, **looks)


def _layer(axes: Axes, layer: Layer, plot: Plot, height: int) -> None:
    if isinstance(layer, Scatter):
        colours = plot.colours or {}
        fills: Any = "none" if layer.labels is None else [colours[each] for each in layer.labels]
        looks: Any = {"facecolors": fills, "edgecolors": [to_rgba(_INK, layer.rim)]}
        looks |= {"linewidths": 1.8 if layer.rim == 1 else 0.7, "clip_on": not plot.lines}
        x, y = layer.xy.T
        axes.scatter(x, y, (0.85 * layer.size) ** 2, marker=layer.marker, zorder=height, **looks)
    elif isinstance(layer, Path):
        colour = layer.colour or _INK
        axes.plot(*layer.xy.T, color=colour, lw=layer.width, alpha=layer.opacity, zorder=height)
    elif isinstance(layer, Names):
        across, down = layer.anchor
        paper = {"facecolor": "white", "alpha": 0.8, "edgecolor": "none", "pad": 2}
        for place, text in zip(layer.xy.tolist(), layer.texts, strict=True):
            axes.annotate(
                _plain(text),
                place,
                (0, (down - 0.5) * 21 * layer.size),
                textcoords="offset points",
                ha=("left", "center", "right")[round(2 * across)],
                va="center",
                bbox=paper,
                color=layer.colour or _INK,
                size=15 * layer.size,
                zorder=height,
            )
    else:
        pixels, (left, bottom, right, top) = layer.pixels, layer.extent
        if pixels.dtype == np.bool_:
            pixels = pixels[..., None] * np.array([0, 0, 0, 110], np.uint8)
        axes.imshow(pixels, origin="lower", extent=(left, right, bottom, top), zorder=height)


def _gallery(page: Page, axes: Axes, gallery: Gallery) -> None:
    count = len(gallery.pictures)
    rows = math.ceil(count / _TILES_IN_A_ROW)
    columns = max(math.ceil(count / rows), 1)
    width, height = 1.15, 1.7 if any(gallery.captions) else 1.45
    margins = 0.3 + 0.5 * sum(map(bool, (gallery.title, gallery.legend, gallery.caption)))
    page.set_figheight(margins + rows * height * _WIDTH / (width * max(columns, 6)))
    size = 15 if columns < 9 else 12
    tiles = zip(gallery.pictures, gallery.labels, gallery.captions, strict=True)
    for place, (picture, label, caption) in enumerate(tiles):
        x, y = place % columns * width, -(place // columns) * height
        shades = ~picture * 255 if picture.dtype == np.bool_ else picture
        across, down = np.array(picture.shape[1::-1]) / max(picture.shape[:2]) / 2
        extent = (x + 0.5 - across, x + 0.5 + across, y - 0.5 - down, y - 0.5 + down)
        axes.imshow(shades, "gray", vmin=0, vmax=255, extent=extent, interpolation="nearest")
        frame = np.array([[0, 0], [1, 0], [1, -1], [0, -1], [0, 0]]) + np.array([x, y])
        axes.plot(*frame.T, color=label_colour(label) if label else _INK, linewidth=3)
        axes.text(
            x + 0.5, y - 1.17, _plain(shortened(label, 10)), ha="center", va="center", size=size + 1
        )
        looks: Any = {"ha": "center", "va": "center", "size": size - 2, "color": _MUTED}
        axes.text(x + 0.5, y - 1.42, _plain(caption), **looks)
    axes.set(xlim=(-0.05, columns * width - 0.1), ylim=(-rows * height + 0.1, 0.05))
    axes.set_axis_off()


def _matrix(axes: Axes, matrix: Matrix) -> None:
    labels = matrix.labels
    rows = (matrix.counts.get(true, {}) for true in labels)
    counts = np.array([[answers.get(read, 0) for read in labels] for answers in rows])
    right = np.eye(len(labels), dtype=bool)
    cells = np.where(right[..., None], to_rgba("#1a7345"), to_rgba("#d8291c"))
    wrong = 0.15 + 0.5 * counts / max(counts[~right].max(initial=0), 1)
    cells[..., 3] = np.where(right, 0.25, wrong) * (counts > 0)
    axes.imshow(cells, aspect="auto", interpolation="nearest")
    axes.set(xlabel="the answer", ylabel="the true label")
    if len(labels) <= _COUNTS_WRITTEN:
        names, size = [_plain(shortened(name, 15)) for name in labels], min(15, 200 / len(labels))
        slant = 45 if sum(map(len, names)) > 50 else 0
        axes.set_xticks(range(len(names)), names, size=size, rotation=slant)
        axes.set_yticks(range(len(names)), names, size=size)
        for true, read in np.argwhere(counts):
            axes.text(read, true, f"{counts[true, read]:,}", ha="center", va="center", size=size)


def _table(page: Page, axes: Axes, table: Table) -> None:
    cells = [[each.heading for each in table.columns], *table.cells()]
    page.set_figheight(1.6 + 0.4 * len(cells))
    axes.set_axis_off()
    texts = [[_plain(shortened(text, 40)) for text in row] for row in cells]
    whole: Any = (0, 0, 1, 1)
    drawn = axes.table(texts, cellLoc="center", bbox=whole, edges="horizontal")
    drawn.auto_set_font_size(False)
    drawn.set_fontsize(13)
    drawn.auto_set_column_width(list(range(len(table.columns))))
    for (row, _), cell in drawn.get_celld().items():
        cell.set_edgecolor("#d3d7de")
        if row == 0 or row - 1 == table.best:
            cell.get_text().set_fontweight("bold")
