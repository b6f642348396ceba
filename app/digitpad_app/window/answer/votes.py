"""The vote as a bar chart. Importing this loads pyqtgraph."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import column, describe

_DIGITS = list("0123456789")
_LEAST_HEIGHT = 0.03  # a label without votes still shows its colour


class VotesChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.labels: list[str] = []
        self.shares: list[float] = []
        self._plot = pg.PlotWidget(enableMenu=False)
        self._plot.setFrameShape(QFrame.Shape.NoFrame)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideAxis("left")
        self._plot.setYRange(0, 1, padding=0)
        self._plot.getPlotItem().setContentsMargins(4, 4, 4, 0)
        self._plot.getAxis("bottom").setStyle(tickLength=0, hideOverlappingLabels=False)
        self._bars = pg.BarGraphItem(x=[0], height=[0], width=0.72, pen=pg.mkPen(None))
        self._plot.addItem(self._bars)
        theme.style_plot(self._plot)
        self.setLayout(column(self._plot))
        describe(self, "Votes", "Each label's share of the neighbours' vote.")
        self.show_votes({})

    def show_votes(self, votes: dict[str, float]) -> None:
        """Of many labels, the ten with the most votes are shown."""
        labels = _DIGITS
        if not votes.keys() <= set(_DIGITS):
            voted = sorted(votes, key=lambda label: -votes[label])[:10]
            labels = sorted(voted)
        shares = [round(votes.get(label, 0.0), 2) for label in labels]
        if labels != self.labels:
            short = max(20 // len(labels), 1)
            ticks = [(place, label[:short]) for place, label in enumerate(labels)]
            self._plot.getAxis("bottom").setTicks([ticks])
            self._plot.setXRange(-0.5, len(labels) - 0.5, padding=0)
            brushes = [pg.mkBrush(theme.label_colour(label)) for label in labels]
            self._bars.setOpts(x=np.arange(len(labels)), height=shares, brushes=brushes)
        if (labels, shares) != (self.labels, self.shares):
            self.labels, self.shares = labels, shares
            self._bars.setOpts(height=np.maximum(shares, _LEAST_HEIGHT))
            voted = [f"{label}: {votes[label]:.0%}" for label in labels if votes.get(label)]
            self.setAccessibleDescription(", ".join(voted) or "None yet")
