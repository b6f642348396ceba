"""Any `Plot`, drawn by pyqtgraph, which is quick enough to follow a slider."""

from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPalette
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from digitpad.arrays import Array
from digitpad.plots import Layer, Line, Names, Path, Plot, Raster, Scatter
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import column, describe

BLANK = Plot("", "", "")
_SYMBOLS = {"o": "o", "s": "s", "v": "t", "D": "d", "^": "t1", "*": "star"}
_SIGNS = {
    "o": "●",
    "s": "■",
    "v": "▼",
    "D": "◆",
    "^": "▲",
    "*": "★",
    "-": "──",
    "--": "-&nbsp;-&nbsp;-",
}


class Canvas(QWidget):
    """A themed plot with its legend under it, where that covers no data."""

    clicked = Signal(QPointF, Qt.MouseButton)

    def __init__(self, name: str, plot: Plot = BLANK, zooms: bool = False) -> None:
        super().__init__()
        self.widget = pg.PlotWidget(enableMenu=False)
        self.widget.setFrameShape(QFrame.Shape.NoFrame)
        self.widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.widget.setMouseEnabled(zooms, zooms)
        self.widget.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.widget.hideButtons()
        self.widget.scene().sigMouseClicked.connect(self._tell_of_click)
        frame, self.box = self.widget.getPlotItem(), self.widget.getViewBox()
        frame.setContentsMargins(4, 10, 20, 4)
        # It is made without a parent, so it would outlive the plot.
        frame.ctrlMenu.setParent(self.widget, frame.ctrlMenu.windowFlags())
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, margin=4)
        self.legend.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        layout = column(self.widget, self.legend)
        layout.setStretch(0, 1)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setMinimumSize(160, 140)
        for each in (self, self.widget):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        describe(self, name)

        self.plot = plot
        self._axes: object = None
        self._items: dict[object, Any] = {}
        self._drawn: dict[object, tuple[object, list[object]]] = {}
        """For each line and layer: what was last drawn, and the keys of its items."""
        self._restyle()
        self.show_all()
        theme.changed.connect(self._restyle)

    def show_plot(self, plot: Plot) -> None:
        """Items are used again, and one that shows the very same line or layer is left alone."""
        before, self.plot = self._drawn, plot
        self._drawn = {}
        parts: list[tuple[Line | Layer, tuple[str, ...]]]
        parts = [(line, (colour, marker)) for line, colour, marker in plot.styled_lines()]
        for height, (part, looks) in enumerate(
            [*parts, *((each, ()) for each in plot.all_layers())]
        ):
            if height in before and before[height][0] is part:
                self._drawn[height] = before[height]
                continue
            self._drawn[height] = part, []
            if isinstance(part, Line):
                self._draw_line(height, part, *looks)
            else:
                self._draw_layer(height, part)
        used = {key for _, keys in self._drawn.values() for key in keys}
        for key, item in self._items.items():
            item.setVisible(key in used)
        self._show_axes()
        if y_range := plot.y_range:
            self.box.setYRange(*y_range, padding=0)

    def show_all(self) -> None:
        """Undo any zoom."""
        if self.plot.limits:
            self.box.setRange(
                xRange=self.plot.limits[::2], yRange=self.plot.limits[1::2], padding=0
            )
        else:
            self.box.enableAutoRange(x=True, y=not self.plot.y_range)

    def row_at(self, place: QPointF, layer: Scatter) -> int | None:
        """The nearest of the layer's points, if `place` is on it."""
        gaps = np.hypot(*((layer.xy - (place.x(), place.y())) / self.box.viewPixelSize()).T)
        near = len(gaps) and gaps.min() <= theme.scaled(round(layer.size / 2) + 2)
        return int(gaps.argmin()) if near else None

    def _tell_of_click(self, event: Any) -> None:
        if self.box.sceneBoundingRect().contains(event.scenePos()):
            self.clicked.emit(self.box.mapSceneToView(event.scenePos()), event.button())

    def _restyle(self) -> None:
        self.widget.setBackground(theme.colours().paper)
        for side in ("left", "bottom"):
            axis = self.widget.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.colours().line)
            axis.setTextPen(theme.colours().muted)
            axis.setTickFont(QGuiApplication.font())
            axis.label.setFont(QGuiApplication.font())
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)
        self._axes, self._drawn = None, {}
        self.show_plot(self.plot)

    def _show_axes(self) -> None:
        plot = self.plot
        axes = plot.x_label, plot.y_title, plot.x_ticks(), plot.legend(), plot.equal
        if axes == self._axes:
            return
        self._axes = _, _, ticks, keys, _ = axes
        self.setAccessibleDescription(f"{plot.y_label} against {plot.x_label}")
        bottom, left = self.widget.getAxis("bottom"), self.widget.getAxis("left")
        for axis, text in ((bottom, plot.x_label), (left, plot.y_title)):
            axis.setLabel(escape(text), color=theme.colours().muted)
        bottom.setTicks([[(float(self._x(x)), text) for x, text in ticks]] if ticks else None)
        left.setGrid(60 if plot.lines else False)
        self.box.setAspectLocked(plot.equal)
        entries = (
            f'<span style="color:{_visible(key.colour).name()}">{_SIGNS[key.sign]}</span>&nbsp;'
            + escape(key.name).replace(" ", "&nbsp;")
            for key in keys
        )
        self.legend.setText("&nbsp;&nbsp;&nbsp; ".join(entries))
        self.legend.setVisible(bool(keys))

    def _item(self, height: int, make: Callable[[], Any], number: int = 0) -> Any:
        key = height, make, number
        if key not in self._items:
            item = self._items[key] = make()
            item.setZValue(height)
            self.box.addItem(item, ignoreBounds=make is pg.TextItem)
        self._drawn[height][1].append(key)
        return self._items[key]

    def _x(self, x: Any) -> Array:
        return np.asarray(np.log10(x) if self.plot.log_x else x, float)

    def _draw_line(self, height: int, line: Line, name: str, marker: str) -> None:
        x, y, colour = self._x(line.x), np.array(line.y) * self.plot.y_scale, _visible(name)
        if line.bars:
            self._item(height, _bars).setOpts(x=x, height=y, brush=colour)
            return
        if line.spread:
            spread = np.array(line.spread) * self.plot.y_scale
            outline = np.r_[x, x[::-1]], np.r_[(y - spread).clip(0), (y + spread)[::-1]]
            fill = {"fillLevel": "enclosed", "brush": see_through(colour, 0.16)}
            self._item(height, pg.PlotCurveItem, 1).setData(*outline, pen=None, **fill)
        pen = _pen(colour, 2, line.dashed)
        self._item(height, pg.PlotCurveItem).setData(x, y, pen=pen, antialias=True)
        if len(x) == 1 or (len(x) <= 25 and not line.dashed):
            looks = {"symbol": _SYMBOLS[marker], "size": theme.scaled(7), "brush": colour}
            self._item(height, pg.ScatterPlotItem).setData(x, y, pen=None, **looks)

    def _draw_layer(self, height: int, layer: Layer) -> None:
        ink, paper = theme.colours().ink, theme.colours().paper
        if isinstance(layer, Raster):
            rect = QRectF(QPointF(*layer.extent[:2]), QPointF(*layer.extent[2:]))
            pixels = layer.pixels
            if pixels.dtype == np.bool_:
                pixels = pixels[..., None] * np.array([*QColor(ink).toTuple()[:3], 110], np.uint8)  # type: ignore[index]
            self._item(height, _image).setImage(pixels, autoLevels=False, rect=rect)
            return
        x, y = self._x(layer.xy[:, 0]), layer.xy[:, 1]
        if isinstance(layer, Path):
            pen = _pen(see_through(layer.colour or ink, layer.opacity), layer.width)
            self._item(height, _path).setData(x, y, pen=pen, connect="finite", antialias=True)
        elif isinstance(layer, Names):
            for number, text in enumerate(layer.texts):
                item = self._item(height, pg.TextItem, number)
                item.fill = _brush(paper, 0.8)
                item.setFont(QGuiApplication.font())
                item.setText(text, layer.colour or ink)
                item.setAnchor(layer.anchor)
                item.setPos(x[number], y[number])
        else:
            brushes, codes = [_brush(paper, 0.3)], np.zeros(len(x), int)
            if layer.labels is not None and self.plot.colours:
                labels, codes = np.unique(layer.labels, return_inverse=True)
                brushes = [_brush(self.plot.colours[label], 1) for label in labels]
            looks = {"symbol": _SYMBOLS[layer.marker], "size": theme.scaled(round(layer.size))}
            self._item(height, _Markers).show_points(
                x, y, brushes, codes, pen=_rim(ink, layer.rim), **looks
            )


class _Markers(pg.ScatterPlotItem):  # type: ignore[misc]
    def show_points(
        self, x: Array, y: Array, brushes: list[Any], codes: Array, **looks: Any
    ) -> None:
        """pyqtgraph styles each point in Python, so it styles one for each brush, to be copied."""
        self.setData(*np.zeros((2, len(brushes))), brush=brushes, **looks)
        self.data: Array = self.data[codes]
        self.data["x"], self.data["y"] = x, y
        self.prepareGeometryChange()
        self.bounds = [None, None]
        self.informViewBoundsChanged()


def see_through(colour: QColor | str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def _visible(name: str | None) -> QColor:
    colour = QColor(name or theme.colours().ink)
    lost_on_dark = QColor(theme.colours().paper).lightnessF() < 0.5 and colour.lightnessF() < 0.5
    return colour.lighter(150) if lost_on_dark else colour


def _pen(colour: QColor, width: float, dashed: bool = False) -> Any:
    """pyqtgraph counts a pen's width in screen pixels, which is too thin on a scaled display."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    scale = QGuiApplication.primaryScreen().devicePixelRatio() * theme.scaled(100) / 100
    return pg.mkPen(colour, width=width * scale, style=style)


# pyqtgraph paints a marker afresh for each new brush or pen, and keeps every one.
@cache
def _brush(colour: str, opacity: float) -> Any:
    return pg.mkBrush(see_through(colour, opacity))


@cache
def _rim(colour: str, opacity: float) -> Any:
    return pg.mkPen(see_through(colour, opacity), width=1.8 if opacity == 1 else 1)


def _bars() -> Any:
    return pg.BarGraphItem(x=[0], height=[0], width=0.7, pen=None)


def _image() -> Any:
    return pg.ImageItem(axisOrder="row-major")


def _path() -> Any:
    curve = pg.PlotCurveItem()
    curve.setSegmentedLineMode("on")  # Qt is slow to outline a long, wide path in one piece
    return curve
