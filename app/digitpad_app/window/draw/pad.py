"""The canvas. It paints ink at once and never waits for the engine."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QCursor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QTabletEvent,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.ink import PAD_SIZE, Drawing, Stroke, backdrop_box, bridge
from digitpad_app.window.draw.mark_boxes import MarkBox, mark_boxes
from digitpad_app.window.draw.pen import Pen
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import draw_card, ink_image, rect_of
from digitpad_app.window.kit.widgets import describe
from digitpad_app.window.model.session import Session

_INSIDE_THE_BAND = (0.3, 0.3, -0.3, -0.3)  # soft edges that are painted twice look like beads


def paint_stroke(painter: QPainter, stroke: Stroke, ink: QColor) -> QRectF:
    """Paint in pad units. Returns the area that it touched."""
    modes = QPainter.CompositionMode
    painter.setCompositionMode(
        modes.CompositionMode_DestinationOut if stroke.erases else modes.CompositionMode_SourceOver
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    discs, touched = stroke.discs(), QRectF()
    for x, y, radius in discs:
        tip = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
        painter.drawEllipse(tip.adjusted(*_INSIDE_THE_BAND))
        touched |= tip
    for one, other in pairwise(discs):
        painter.drawConvexPolygon([QPointF(x, y) for x, y in bridge(one, other)])
    return touched


def paint_drawing(painter: QPainter, drawing: Drawing, ink: QColor) -> None:
    """Paint in pad units on a transparent ground."""
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    if drawing.backdrop is not None:
        place = rect_of(backdrop_box(drawing.backdrop))
        size = painter.deviceTransform().mapRect(place).size().toSize().expandedTo(QSize(1, 1))
        smooth = Qt.TransformationMode.SmoothTransformation
        painter.drawImage(place, ink_image(drawing.backdrop, ink).scaled(size, mode=smooth))
    for stroke in drawing.strokes:
        paint_stroke(painter, stroke, ink)


class Pad(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.invitation = "Draw a digit here"
        self._session = session
        self._pen = Pen(session, self.to_pad, self._digit_at)
        self._layer = QImage()
        self._on_layer: Drawing | None = None
        self._marks: list[MarkBox] = []
        self._invites = session.is_blank
        describe(self, "Drawing pad")
        self.setAccessibleDescription("Draw with the pointer, or open or paste an image.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 150)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setSizePolicy(policy)
        session.drawing_changed.connect(self._follow_drawing)
        session.answer_changed.connect(self._follow_answer)
        session.pen_changed.connect(self._set_cursor)
        theme.changed.connect(self._invalidate)

    def sizeHint(self) -> QSize:
        return QSize(*PAD_SIZE)

    def paper(self) -> QRect:
        """The pad keeps its shape, so a drawing does too."""
        size = QSize(*PAD_SIZE).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        return QRect((self.width() - size.width()) // 2, 0, size.width(), size.height())

    def from_pad(self) -> QTransform:
        paper = self.paper()
        scale = paper.width() / PAD_SIZE[0]
        return QTransform(scale, 0, 0, scale, paper.x(), paper.y())

    def to_pad(self, position: QPointF) -> QPointF:
        return self.from_pad().inverted()[0].map(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pen.mouse(event)

    mouseMoveEvent = mouseReleaseEvent = mouseDoubleClickEvent = mousePressEvent

    def tabletEvent(self, event: QTabletEvent) -> None:
        event.accept()
        if event.type() == QEvent.Type.TabletPress:
            self.setFocus()
        self._pen.tablet(event)

    def resizeEvent(self, event: QEvent) -> None:
        self._invalidate()

    def _invalidate(self) -> None:
        self._on_layer = None
        self._set_cursor()
        self._follow_answer()
        self.update()

    def _set_cursor(self) -> None:
        """A ring as wide as the line that it would draw or erase."""
        ring = max(self._pen.width(self._session.erasing) * self.from_pad().m11(), 5)
        side, ratio = 2 * int(ring / 2) + 7, self.devicePixelRatioF()
        picture = QPixmap(QSize(side, side) * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in ((theme.colours().paper, 3), (theme.colours().ink, 1.2)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawEllipse(QPointF(side / 2, side / 2), ring / 2, ring / 2)
        self.setCursor(QCursor(picture))

    def _follow_drawing(self) -> None:
        """Paint only the new ink into a cached layer: repainting all of it costs 3 ms an event."""
        old, new = self._on_layer, self._session.drawing
        added = new.added_since(old) if old and self.isVisible() else None
        self._follow_invitation()
        if added is None:
            self._on_layer = None
            self.update()
            return
        self._on_layer = new
        with QPainter(self._layer) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.from_pad())
            for stroke in added:
                touched = paint_stroke(painter, stroke, QColor(theme.colours().ink))
                self.update(self.from_pad().mapRect(touched).toAlignedRect().adjusted(-1, -1, 1, 1))

    def _follow_invitation(self) -> None:
        if self._invites != self._session.is_blank:
            self._invites = self._session.is_blank
            self.update()

    def _follow_answer(self) -> None:
        self._follow_invitation()
        before, self._marks = self._marks, mark_boxes(self._session, self.from_pad(), self.paper())
        if self._marks != before:
            self.update()

    def _digit_at(self, place: QPointF) -> int | None:
        """A tap on a digit of a number selects it. Anywhere else it is a dot."""
        digits = self._session.answer.digits
        touched = (position for position in digits if self._marks[position].holds(place))
        return next(touched, None) if len(digits) > 1 else None

    def paintEvent(self, event: QPaintEvent) -> None:
        drawing, colours = self._session.drawing, theme.colours()
        if self._on_layer is None or self._layer.devicePixelRatio() != self.devicePixelRatioF():
            self._paint_layer(drawing)
        with QPainter(self) as painter:
            paper = self.paper()
            draw_card(painter, QRectF(paper), colours.accent if self.hasFocus() else None)
            painter.setClipRect(paper.adjusted(2, 2, -2, -2))
            painter.drawImage(0, 0, self._layer)
            for mark in self._marks:
                mark.paint(painter)
            if self._invites:
                font = painter.font()
                font.setPixelSize(max(paper.height() // 17, 13))
                painter.setFont(font)
                painter.setPen(colours.muted)
                painter.drawText(paper, Qt.AlignmentFlag.AlignCenter, self.invitation)

    def _paint_layer(self, drawing: Drawing) -> None:
        ratio = self.devicePixelRatioF()
        self._layer = QImage(self.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        self._layer.setDevicePixelRatio(ratio)
        self._layer.fill(Qt.GlobalColor.transparent)
        with QPainter(self._layer) as painter:
            painter.setTransform(self.from_pad())
            paint_drawing(painter, drawing, QColor(theme.colours().ink))
        self._on_layer = drawing
