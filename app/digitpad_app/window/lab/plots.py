"""The lab's pyqtgraph plots."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from digitpad.lab.report import Line, Plot
from digitpad.store.spreadsheet import Rows
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import column, describe

# The digits' colours, those that stand out on both light and dark paper first.
_LINE_COLOURS = (7, 1, 2, 4, 0, 6, 5, 8, 3, 9)
_MARKERS = (("o", "●"), ("s", "■"), ("t", "▼"), ("d", "◆"), ("t1", "▲"))


class Canvas(QWidget):
    """A themed plot with room for a legend under it, where it covers no data."""

    def __init__(self, name: str, help_text: str = "") -> None:
        super().__init__()
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setFrameShape(QFrame.Shape.NoFrame)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        item = self.plot.getPlotItem()
        item.setContentsMargins(4, 10, 20, 4)
        for side in ("left", "bottom"):
            item.getAxis(side).enableAutoSIPrefix(False)
        theme.style_plot(self.plot)
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, margin=4)
        self.legend.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.legend.hide()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        layout = column(self.plot, self.legend)
        layout.setStretch(0, 1)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setMinimumSize(160, 140)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        describe(self, name, help_text)

    def label_axes(self, x: str, y: str) -> None:
        for side, text in (("bottom", x), ("left", y)):
            self.plot.getAxis(side).setLabel(escape(text))
            self.plot.getAxis(side).setTextPen(theme.colours().muted)

    def show_legend(self, entries: Sequence[tuple[str, QColor, str]]) -> None:
        """Each entry is a sign, its colour, and the name of what it stands for."""
        keys = (
            f'<span style="color:{colour.name()}">{sign}</span>&nbsp;'
            + escape(name).replace(" ", "&nbsp;")
            for sign, colour, name in entries
        )
        self.legend.setText("&nbsp;&nbsp;&nbsp; ".join(keys))
        self.legend.setVisible(bool(entries))


class LinePlot(Canvas):
    def __init__(self, plot: Plot) -> None:
        super().__init__(plot.title)
        self.plot.showGrid(y=True, alpha=0.3)
        self.show_plot(plot)
        theme.changed.connect(self._redraw)

    def rows(self) -> Rows:
        return self._shown.rows()

    def show_plot(self, plot: Plot) -> None:
        self._shown = plot
        self._redraw()

    def _redraw(self) -> None:
        plot = self._shown
        self.plot.clear()
        self.plot.setLogMode(x=plot.log_x)
        self.label_axes(plot.x_label, plot.y_label + (", %" if plot.percent else ""))
        self.setAccessibleDescription(f"{plot.y_label} against {plot.x_label}")
        entries: list[tuple[str, QColor, str]] = []
        for line in plot.lines:
            number = len(entries) - line.dashed
            colour = _line_colour(number)
            marker, sign = _MARKERS[number % len(_MARKERS)]
            self._draw(line, colour, marker)
            if not line.dashed:
                entries.append((sign, colour, line.name))
        for sign, name in zip(("──", "-&nbsp;-&nbsp;-"), plot.styles or (), strict=False):
            entries.append((sign, QColor(theme.colours().ink), name))
        self.show_legend(entries)
        self.plot.getAxis("bottom").setTicks(_ticks(plot))

    def _draw(self, line: Line, colour: QColor, marker: str) -> None:
        x, y = np.array(line.x, float), np.array(line.y) * (100 if self._shown.percent else 1)
        if line.spread:
            spread = np.array(line.spread) * (100 if self._shown.percent else 1)
            along = np.log10(x) if self._shown.log_x else x
            edges = (pg.PlotCurveItem(along, edge) for edge in ((y - spread).clip(0), y + spread))
            self.plot.addItem(pg.FillBetweenItem(*edges, brush=see_through(colour, 0.16)))
        pen = line_pen(colour, 1.5 if line.dashed else 2, line.dashed)
        symbol = None if line.dashed and len(x) > 1 else marker
        looks = {"symbol": symbol, "symbolSize": 6, "symbolBrush": colour, "symbolPen": colour}
        self.plot.plot(x, y, pen=pen, antialias=True, **looks)


def line_pen(colour: QColor | str, width: float = 1, dashed: bool = False) -> Any:
    """pyqtgraph counts a pen's width in screen pixels, which is too thin on a scaled display."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    scale = QGuiApplication.primaryScreen().devicePixelRatio()
    return pg.mkPen(colour, width=width * scale, style=style)


def _line_colour(number: int) -> QColor:
    colour = theme.label_colour(_LINE_COLOURS[number % len(_LINE_COLOURS)])
    lost_on_dark = QColor(theme.colours().paper).lightnessF() < 0.5 and colour.lightnessF() < 0.5
    return colour.lighter(150) if lost_on_dark else colour


def see_through(colour: QColor | str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def _ticks(plot: Plot) -> list[list[tuple[float, str]]] | None:
    """Plain numbers on a logarithmic axis, where pyqtgraph would write powers of ten."""
    if not plot.log_x:
        return None
    xs = [x for line in plot.lines for x in line.x]
    steps = (1,) if max(xs) > 500 * min(xs) else (1, 2, 5)
    values = [step * 10**power for power in range(9) for step in steps]
    inside = [value for value in values if min(xs) <= value <= max(xs)]
    marked = inside if len(inside) > 1 else [min(xs), max(xs)]
    return [[(float(np.log10(value)), f"{value:,.0f}") for value in marked]]
