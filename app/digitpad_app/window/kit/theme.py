"""One visual language: the light and dark colours, and one colour per digit."""

import zlib
from dataclasses import dataclass
from string import Template
from typing import Any

from PySide6.QtCore import QDir, QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from digitpad_assets import FOLDER

SPACING = 12
CHOICES = ("system", "light", "dark")

_CONTROLS = FOLDER / "controls"

# Matthew Petroff's ten colours, chosen to stay apart under colour-vision deficiency.
_DIGIT_COLOURS = (
    "#94a4a2", "#ffa90e", "#bd1f01", "#92dadd", "#832db6",
    "#a96b59", "#e76300", "#3f90da", "#b9ac70", "#717581",
)  # fmt: skip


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


_THEME = _Theme()
changed = _THEME.changed
"""Emitted after a switch between light and dark. Connect a QObject's method, not a lambda."""


def colours() -> Colours:
    return _THEME.colours


def label_colour(label: object) -> QColor:
    """A digit's own colour; any other label gets one of the ten, always the same."""
    text = str(label)
    number = int(text) if text.isdecimal() and len(text) < 9 else zlib.crc32(text.encode())
    return QColor(_DIGIT_COLOURS[number % len(_DIGIT_COLOURS)])


def label_colours(labels: list[str]) -> list[QColor]:
    """Colours for a whole set of labels: up to ten of them never share one."""
    if all(label.isdecimal() for label in labels):
        return [label_colour(label) for label in labels]
    return [label_colour(position) for position in range(len(labels))]


def text_colour_on(fill: QColor) -> QColor:
    luma = 0.299 * fill.redF() + 0.587 * fill.greenF() + 0.114 * fill.blueF()
    return QColor("black" if luma > 0.49 else "white")


def apply(choice: str) -> None:
    """Dress the application in one of `CHOICES`."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = _DARK if choice == "dark" or (choice == "system" and system_is_dark) else _LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    style = Template((_CONTROLS / "style.qss").read_text("utf-8")).substitute(vars(chosen))
    if style == application.styleSheet():
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
        QDir.setSearchPaths("controls", [str(_CONTROLS)])
    _THEME.colours = chosen
    application.setPalette(_palette(chosen))
    application.setStyleSheet(style)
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
