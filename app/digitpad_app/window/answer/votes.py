"""The vote as a bar chart."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import describe

_MOST_BARS = 64
_STUB = 2  # pixels: a label without votes still shows its colour


class VotesChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares: dict[str, float] = {}
        describe(self, "Votes", "Each label's share of the neighbours' vote.")
        self.show_votes(dict.fromkeys("0123456789", 0.0))

    def show_votes(self, votes: dict[str, float]) -> None:
        """Every label has a bar; past `_MOST_BARS` labels, only those with votes."""
        votes = votes or dict.fromkeys(self.shares, 0.0)
        shares = {name: share for name, share in votes.items() if share or len(votes) <= _MOST_BARS}
        if shares != self.shares:
            self.shares = shares
            voted = [f"{name}: {share:.0%}" for name, share in shares.items() if share]
            self.setAccessibleDescription(", ".join(voted) or "None yet")
            self.update()

    def show_labels(self, labels: Iterable[str]) -> None:
        """Those to show while there is no vote."""
        if not any(self.shares.values()):
            self.shares = {}
            self.show_votes(dict.fromkeys(sorted(labels), 0.0))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        slot, floor = self.width() / max(len(self.shares), 1), self.height() - metrics.height()
        crowded = slot < metrics.horizontalAdvance("0")
        with QPainter(self) as painter:
            for place, (name, share) in enumerate(self.shares.items()):
                height = max(share * floor, _STUB)
                bar = QRectF((place + 0.14) * slot, floor - height, 0.72 * slot, height)
                painter.fillRect(bar, theme.label_colour(name))
                if share or not crowded:
                    text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(slot))
                    painter.setPen(theme.colours().ink if share else theme.colours().muted)
                    painter.drawText(
                        QRectF(place * slot, floor, slot, metrics.height()),
                        Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip,
                        text.strip("…") or name[0],
                    )
