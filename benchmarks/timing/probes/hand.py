"""A hand that moves the mouse over the pad at a steady rate, and notes how long it waits."""

import time
from itertools import chain, cycle, takewhile

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from digitpad_app.window.draw.pad import Pad

_SECONDS_BETWEEN_EVENTS = 0.008
_SEVEN = [(240 + 4 * x, 120) for x in range(40)] + [(400 - 2 * y, 120 + 5 * y) for y in range(50)]


class Hand:
    """Waits are counted from when an event was due, so a blocked window cannot hide."""

    def __init__(self, window):
        self.session, self._pad = window.session, window.draw.findChild(Pad)
        self.ink_waits, self.answer_waits = [], []
        self._unpainted, self._unanswered = [], []
        self._alarm = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._painted = self._due = time.perf_counter()

    def draw(self, path):
        """One stroke. Its first ink is painted before the second point is taken from `path`."""
        for place, point in enumerate(path):
            self._wait_until(self._due)
            self._send(QEvent.Type.MouseMove if place else QEvent.Type.MouseButtonPress, point)
            self._unanswered.append((self.session.drawing, self._due))
            self._unpainted.append(self._due)
            self._due += _SECONDS_BETWEEN_EVENTS
            if self._due > self._painted:  # Qt too delivers all waiting events before it paints
                self._paint()
        self._send(QEvent.Type.MouseButtonRelease, point)
        self._unanswered.append((self.session.drawing, time.perf_counter()))
        self._paint()

    def scribble_until(self, done):
        """Draw without lifting the pen. Returns the longest wait for ink."""
        first = len(self.ink_waits)
        self.draw(chain(_SEVEN[:1], takewhile(lambda _: not done(), cycle(_SEVEN + _SEVEN[::-1]))))
        return max(self.ink_waits[first:])

    def finish(self):
        """Wait for the answer to all that has been drawn, then clear the pad."""
        while self._unanswered:
            self._wait_until(time.perf_counter() + _SECONDS_BETWEEN_EVENTS)
        self.session.clear()
        self._paint()
        self._due = time.perf_counter()

    def _wait_until(self, moment):
        while (left := moment - time.perf_counter()) > 0:
            self._alarm.start(round(1000 * left))
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            self._paint()

    def _paint(self):
        answered = self.session.answer.drawing if self.session.answer.symbols else None
        for _ in range(2):  # a plot asks for its repaint only in the first round
            QApplication.processEvents()
        now = self._painted = time.perf_counter()
        self.ink_waits += [now - due for due in self._unpainted]
        self._unpainted.clear()
        covered = [n for n, (drawing, _) in enumerate(self._unanswered, 1) if drawing is answered]
        if covered:
            self.answer_waits += [now - due for _, due in self._unanswered[: covered[-1]]]
            del self._unanswered[: covered[-1]]

    def _send(self, kind, point):
        left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
        button = none if kind == QEvent.Type.MouseMove else left
        held = none if kind == QEvent.Type.MouseButtonRelease else left
        place = self._pad.from_pad().map(QPointF(*point))
        keys = Qt.KeyboardModifier.NoModifier
        event = QMouseEvent(kind, place, self._pad.mapToGlobal(place), button, held, keys)
        QApplication.sendEvent(self._pad, event)
