"""Mouse, touch and tablet events become strokes."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPointingDevice, QTabletEvent

from digitpad.ink import PAD_SIZE, Drawing, Point, Stroke
from digitpad_app.window.model.session import Session

_ERASER_WIDTHS = 2.5
_SHORTEST_STEP = 1.5  # pad units: closer samples add work and no shape
_TAP_REACH = 5.0
_ECHO_MS = 150
_ECHO_REACH = 4.0
_TIP = Qt.MouseButton.LeftButton


class Pen:
    """Follows one stroke at a time. Qt reports a finger as a mouse.

    Some drivers report a stylus twice, as a tablet and as a mouse, in either order. The tablet
    knows more, so it takes over a stroke that the mouse began, and the mouse's echo is dropped.
    """

    def __init__(
        self,
        session: Session,
        to_pad: Callable[[QPointF], QPointF],
        digit_at: Callable[[QPointF], int | None],
    ) -> None:
        self._session, self._to_pad, self._digit_at = session, to_pad, digit_at
        self._stroke: Stroke | None = None
        self._before = self._shown = Drawing()
        self._by_tablet = False
        self._tapped: int | None = None
        """The digit of a number that the pen has touched, until it moves and so draws."""
        self._last_stroke: Stroke | None = None
        self._last_by_tablet = False
        self._lifted_at = 0

    def width(self, erases: bool) -> float:
        return self._session.pen_width * (_ERASER_WIDTHS if erases else 1)

    def mouse(self, event: QMouseEvent) -> None:
        if self._stroke and self._by_tablet:
            return
        presses = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if event.type() in presses and event.button() == _TIP:
            self._lift(event)
            if not (self._last_by_tablet and self._repeats_last_stroke(event)):
                self._press(event, 1.0, self._session.erasing, by_tablet=False)
        elif event.type() == QEvent.Type.MouseButtonRelease and event.button() == _TIP:
            self._move(event, 1.0)
            self._lift(event)
        elif event.buttons() & _TIP:
            self._move(event, 1.0)
        else:
            self._lift(event)  # the release went elsewhere

    def tablet(self, event: QTabletEvent) -> None:
        barrel = bool(event.buttons() & ~_TIP)
        if event.type() == QEvent.Type.TabletPress and event.button() == _TIP and not barrel:
            if self._stroke and self._by_tablet:
                self._lift(event)
            elif self._stroke:
                self._drop()
            elif not self._last_by_tablet and self._repeats_last_stroke(event):
                self._session.history.undo()
            eraser_end = event.pointerType() == QPointingDevice.PointerType.Eraser
            erases = eraser_end or self._session.erasing
            self._press(event, event.pressure(), erases, by_tablet=True)
        elif self._stroke and self._by_tablet:
            lifts = event.type() == QEvent.Type.TabletRelease and event.button() == _TIP
            if lifts or event.buttons() & _TIP:
                self._move(event, event.pressure() or self._stroke.points[-1][2])
            if lifts or not event.buttons() & _TIP:
                self._lift(event)

    def _point(self, event: QMouseEvent | QTabletEvent, pressure: float) -> Point:
        place = self._to_pad(event.position())
        x = min(max(place.x(), -PAD_SIZE[0]), 2 * PAD_SIZE[0])
        y = min(max(place.y(), -PAD_SIZE[1]), 2 * PAD_SIZE[1])
        return round(x, 1), round(y, 1), round(min(max(pressure, 0), 1), 2)

    def _repeats_last_stroke(self, event: QMouseEvent | QTabletEvent) -> bool:
        strokes, last = self._session.drawing.strokes, self._last_stroke
        if last is None or not strokes or strokes[-1] is not last:
            return False
        near = math.dist(self._point(event, 0)[:2], last.points[0][:2]) < _ECHO_REACH
        return near and event.timestamp() - self._lifted_at < _ECHO_MS

    def _press(
        self, event: QMouseEvent | QTabletEvent, pressure: float, erases: bool, by_tablet: bool
    ) -> None:
        point = self._point(event, pressure)
        on_paper = 0 <= point[0] <= PAD_SIZE[0] and 0 <= point[1] <= PAD_SIZE[1]
        if on_paper and not (erases and self._session.drawing.is_empty):
            if self._session.finished is self._session.drawing and not erases:
                self._session.clear()
            self._before, self._by_tablet = self._session.drawing, by_tablet
            self._tapped = None if erases else self._digit_at(event.position())
            self._show(Stroke((point,), self.width(erases), erases))

    def _move(self, event: QMouseEvent | QTabletEvent, pressure: float) -> None:
        if self._is_drawing() and self._stroke:
            point, points = self._point(event, pressure), self._stroke.points
            if math.dist(point[:2], points[0][:2]) > _TAP_REACH:
                self._tapped = None
            if math.dist(point[:2], points[-1][:2]) >= _SHORTEST_STEP:
                self._show(replace(self._stroke, points=(*points, point)))

    def _lift(self, event: QMouseEvent | QTabletEvent) -> None:
        stroke = self._stroke
        if not (self._is_drawing() and stroke):
            return
        if self._tapped is not None:
            self._stroke = None
            self._session.select(self._tapped)
            return
        self._stroke, self._last_stroke, self._last_by_tablet = None, stroke, self._by_tablet
        self._lifted_at = event.timestamp()
        self._session.add_stroke(stroke, self._before)

    def _is_drawing(self) -> bool:
        """A stroke ends unfinished if Undo, Clear or an opened file changes the pad under it."""
        if self._session.drawing is not self._shown:
            self._stroke = None
        return self._stroke is not None

    def _show(self, stroke: Stroke) -> None:
        self._stroke, self._shown = stroke, self._before
        if self._tapped is None:
            self._shown = self._before.with_stroke(stroke)
            self._session.show_drawing(self._shown)

    def _drop(self) -> None:
        self._stroke = None
        self._session.put_drawing(self._before)
