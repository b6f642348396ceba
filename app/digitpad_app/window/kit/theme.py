"""One visual language: the light and dark colours, and one colour per label."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from string import Template
from typing import Any

import numpy as np
from PySide6.QtCore import QDir, QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from digitpad.arrays import Array
from digitpad_assets import FOLDER

SPACING = 12
CHOICES = ("system", "light", "dark")
ZOOMS = (80, 90, 100, 110, 125, 150, 175, 200, 250, 300)
"""In percent."""

_CONTROLS = FOLDER / "controls"

# Matthew Petroff's ten colours, chosen to stay apart under colour-vision deficiency.
_DIGIT_COLOURS = (
    "#94a4a2", "#ffa90e", "#bd1f01", "#92dadd", "#832db6",
    "#a96b59", "#e76300", "#3f90da", "#b9ac70", "#717581",
)  # fmt: skip
_PALETTE_SIZE = 256
_LUMA = np.array([0.299, 0.587, 0.114])

_places = {str(digit): digit for digit in range(10)}


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str
    ink: str
    muted: str
    faint: str
    line: str
    hover: str
    accent: str
    good: str
    doubt: str
    bad: str


_LIGHT = Colours(
    window="#f1f2f5", paper="#ffffff", ink="#1b1f27", muted="#5d6573", line="#d3d7de",
    hover="#e2e6ed", accent="#1f66c9", good="#1a7345", doubt="#975a00", bad="#b8291c",
    faint="#a2a8b3",
)  # fmt: skip
_DARK = Colours(
    window="#1c1f25", paper="#292d35", ink="#eceef2", muted="#a3abb9", line="#434955",
    hover="#373d48", accent="#6cabff", good="#62cf97", doubt="#f2b64f", bad="#ff8c80",
    faint="#6b7280",
)  # fmt: skip


class _Theme(QObject):
    changed = Signal()
    colours = _LIGHT
    zoom = 100
    points = 0.0
    """The size of the system's font."""


_THEME = _Theme()
changed = _THEME.changed
"""Emitted after a change of theme or zoom. Connect a QObject's method, not a lambda."""


def colours() -> Colours:
    return _THEME.colours


def scaled(pixels: int) -> int:
    """A length at the present zoom."""
    return round(pixels * _THEME.zoom / 100)


def _oklab(rgb: Array) -> Array:
    """Oklab, roughly: a colour space whose distances follow what the eye sees."""
    cones = [[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]]
    axes = [[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]]
    lab: Array = np.cbrt((rgb / 255) ** 2.2 @ np.transpose(cones)) @ np.transpose(axes)
    return lab


@cache
def _label_palette() -> list[QColor]:
    """Glasbey's method: each new colour is the one farthest from all those before it."""
    grid = np.array(list(product(range(40, 231, 19), repeat=3)))
    grid = grid[np.abs(grid @ _LUMA - 135) < 65]  # visible on light and on dark paper
    candidates, gaps = _oklab(grid), np.full(len(grid), np.inf)
    colours = [QColor(name) for name in _DIGIT_COLOURS]
    for place in range(_PALETTE_SIZE):
        if place == len(colours):
            colours.append(QColor(*grid[gaps.argmax()].tolist()))
        latest = _oklab(np.array(colours[place].getRgb())[:3])
        gaps = np.minimum(gaps, np.square(candidates - latest) @ (0.4, 1, 1))  # hue counts most
    return colours


def label_colour(label: object) -> QColor:
    """A digit's colour is fixed. Any other label takes the next free one when it is first seen."""
    place = _places.setdefault(str(label), len(_places))
    return QColor(_label_palette()[place % _PALETTE_SIZE])


def label_colours(labels: list[str]) -> list[QColor]:
    return [label_colour(label) for label in labels]


def text_colour_on(fill: QColor) -> QColor:
    luma = _LUMA @ (fill.redF(), fill.greenF(), fill.blueF())
    return QColor("black" if luma > 0.49 else "white")


def apply(choice: str, zoom: int = 100) -> None:
    """Set the application's palette, font and style sheet. `choice` is one of `CHOICES`."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = _DARK if choice == "dark" or (choice == "system" and system_is_dark) else _LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    font = application.font()
    if not _THEME.points:
        _THEME.points = font.pointSizeF()
        application.setStyle("Fusion")
        QDir.setSearchPaths("controls", [str(_CONTROLS)])
    elif (chosen, zoom) == (_THEME.colours, _THEME.zoom):
        return
    _THEME.colours, _THEME.zoom = chosen, zoom
    font.setPointSizeF(_THEME.points * zoom / 100)
    style = Template((_CONTROLS / "style.qss").read_text("utf-8")).substitute(vars(chosen))
    style = re.sub(r"(\d+)px", lambda size: f"{scaled(int(size[1]))}px", style)
    application.setPalette(_palette(chosen))
    application.setFont(font)
    # A style sheet stops a new application font from reaching the widgets that exist.
    application.setStyleSheet(f"QWidget {{ font-size: {font.pointSizeF():g}pt; }} {style}")
    changed.emit()


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.paper), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (chosen.ink, texts),
        (chosen.paper, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    return palette


class _PlotStyle(QObject):
    def __init__(self, plot: Any) -> None:
        super().__init__(plot)
        changed.connect(self.restyle)
        self.restyle()

    def restyle(self) -> None:
        plot: Any = self.parent()
        plot.setBackground(colours().paper)
        for side in ("left", "bottom", "right", "top"):
            plot.getAxis(side).setPen(colours().line)
            plot.getAxis(side).setTextPen(colours().muted)
        legend = plot.getPlotItem().legend
        if legend is not None:
            legend.setLabelTextColor(colours().ink)
            for _, label in legend.items:
                label.setText(label.text, color=colours().ink)


def style_plot(plot: Any) -> None:
    """Make a pyqtgraph `PlotWidget` follow the theme from now on. Add its legend first."""
    plot.setMenuEnabled(False)
    plot.hideButtons()
    menu = plot.getPlotItem().ctrlMenu  # made without a parent, so it would outlive the plot
    menu.setParent(plot, menu.windowFlags())
    _PlotStyle(plot)
