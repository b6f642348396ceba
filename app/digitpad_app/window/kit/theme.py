"""One visual language: the light and dark colours, and one colour per label."""

import re
from dataclasses import dataclass
from string import Template

from PySide6.QtCore import QDir, QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from digitpad.plots import LUMA
from digitpad.plots import label_colour as palette_colour
from digitpad_assets import FOLDER

SPACING = 12
CHOICES = ("system", "light", "dark")
ZOOMS = (80, 90, 100, 110, 125, 150, 175, 200, 250, 300)
"""In percent."""

_CONTROLS = FOLDER / "controls"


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


def label_colour(label: object) -> QColor:
    return QColor(palette_colour(label))


def text_colour_on(fill: QColor) -> QColor:
    luma = LUMA @ (fill.redF(), fill.greenF(), fill.blueF())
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
