"""The drawing's answer for every k under every metric. A click chooses that pair."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from digitpad import recognition
from digitpad.features import METRICS
from digitpad.recognition import MAX_K
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import describe
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

type Row = tuple[str, list[str]]

_HELP = "A row is a metric, and k grows to the right. Click a place to use its k and metric."
_TICKS = (1, 10, 20, 30, 40, 50)
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class SweepView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.rows: dict[str, list[str]] = {}
        """Each metric's answers for k = 1, 2, 3 and so on."""
        self._session, self._worker = session, Worker(self)
        self._sweep: recognition.Sweep | None = None
        self._question: object = None
        describe(self, "Answers for every k and metric", _HELP)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._worker.failed.connect(session.warned)
        session.answer_changed.connect(self._follow)

    def showEvent(self, event: QEvent) -> None:
        self._follow()

    def hideEvent(self, event: QEvent) -> None:
        """The indexes of all the metrics take 250 MB."""
        self._worker.cancel()
        self._sweep, self._question, self.rows = None, None, {}

    def _follow(self) -> None:
        """Nothing is worked out while this is hidden or the pen moves, and nothing old stays."""
        if not self.isVisible():
            return
        self.update()
        answer, prediction = self._session.answer, self._session.prediction
        setup, question = answer.setup, None
        if prediction and prediction.neighbours and not answer.provisional:
            rest = replace(setup.settings, k=1, metric="learned")
            exemplars = setup.train, setup.per_label, setup.store, self._session.snapshot.revision
            question = prediction.bitmap.tobytes(), rest, exemplars
        if question == self._question:
            return
        self._question, self.rows = question, {}
        self._worker.cancel()
        if prediction and question:

            def rows() -> Iterator[Row]:

                sweep = self._sweep = self._sweep or recognition.Sweep()
                yield from sweep.answers(setup.shared_recognizer(), prediction.bitmap)

            self._ask(rows())

    def _ask(self, rows: Iterator[Row]) -> None:
        """A job a row, so that each shows as soon as its metric's index is built."""
        self._worker.run(lambda _: next(rows, None), partial(self._add, rows))

    def _add(self, rows: Iterator[Row], row: Row | None) -> None:
        if row:
            self.rows[row[0]] = row[1]
            self._ask(rows)
        else:
            told = (f"{name}: {', '.join(dict.fromkeys(each))}" for name, each in self.rows.items())
            self.setAccessibleDescription("; ".join(told))
        self.update()

    def cell(self, row: int, k: int, width: int = 1) -> QRectF:
        """Where `width` values of k, from `k` on, are painted in a row."""
        metrics = self.fontMetrics()
        left = max(metrics.horizontalAdvance(each.label) for each in METRICS.values()) + 8
        across, down = (self.width() - left - 8) / MAX_K, self.height() / (len(METRICS) + 1)
        return QRectF(left + (k - 1) * across, (row + 1) * down, width * across, down - 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        first = self.cell(0, 1)
        row = int((event.position().y() - first.top()) // (first.height() + 2))
        k = min(int((event.position().x() - first.left()) // first.width()) + 1, MAX_K)
        if 0 <= row < len(METRICS):
            settings = self._session.settings
            self._session.set_settings(
                replace(settings, metric=list(METRICS)[row], k=k if k > 0 else settings.k)
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, settings = theme.colours(), self._session.settings
        with QPainter(self) as painter:
            painter.setPen(colours.muted)
            for k in _TICKS:
                painter.drawText(self.cell(-1, k), _CENTRE, "k = 1" if k == 1 else str(k))
            for row, (name, metric) in enumerate(METRICS.items()):
                band = self.cell(row, 1, MAX_K)
                painter.fillRect(band, QColor(colours.hover))
                painter.setPen(colours.ink if name == settings.metric else colours.muted)
                title = QRectF(0, band.top(), band.left(), band.height())
                painter.drawText(title, Qt.AlignmentFlag.AlignVCenter, metric.label)
                if name in self.rows:
                    self._paint_answers(painter, row, self.rows[name])
                elif self._worker.busy:
                    painter.drawText(band, _CENTRE, "…")
            painter.setPen(QPen(QColor(colours.ink), 2))
            painter.drawRect(self.cell(list(METRICS).index(settings.metric), settings.k))

    def _paint_answers(self, painter: QPainter, row: int, answers: list[str]) -> None:
        """A run of one answer is one band, named where the name fits."""
        k = 1
        for label, run in groupby(answers):
            length, fill = len(list(run)), theme.label_colour(label)
            band = self.cell(row, k, length)
            painter.fillRect(band, fill)
            if self.fontMetrics().horizontalAdvance(label) <= band.width() + 2:
                painter.setPen(theme.text_colour_on(fill))
                painter.drawText(band, _CENTRE, label)
            k += length
