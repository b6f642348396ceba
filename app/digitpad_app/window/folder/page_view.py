"""The original picture, with each number's reading laid over it."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.ink import Box
from digitpad.sheets import WHOLE_PAGE, Entry, Sheet, boxes, stands_for_page
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import draw_card, rect_of
from digitpad_app.window.kit.widgets import bind_keys, describe

# They lie on paper, so they are the same in either theme.
_SURE, _DOUBT, _CHECKED, _SELECTED = "#1a7345", "#c25e00", "#1f66c9", "#d6187a"
_MARGIN = 6
_MOST_ZOOM = 12.0
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_STEP = 0.02  # of the page


class PageView(QWidget):
    picked = Signal(int, int)
    """An entry's row and column on the page."""
    dragged = Signal(object)
    """A box in the page's pixels, from the mouse or from `frame`."""
    frame_dropped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.picture: QImage | None = None
        self.sheet = Sheet()
        self.selected: Entry | None = None
        self.notice = ""
        self._zoom, self._middle = 1.0, QPointF(0.5, 0.5)  # in fractions of the page
        self._shrunk = QImage()
        self._drag: tuple[QPointF, QPointF] | None = None
        self.setMinimumSize(200, 200)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._frame: QRectF | None = None  # in the page's pixels
        describe(self, "The page")
        for key, (across, down) in _ARROWS.items():
            bind_keys(self, partial(self._adjust_frame, across, down, across, down), key)
            bind_keys(self, partial(self._adjust_frame, 0, 0, across, down), f"Shift+{key}")
        bind_keys(self, self._accept_frame, "Return", "Enter")
        bind_keys(self, self.frame_dropped.emit, "Esc")

    def frame(self, box: Box | None) -> None:
        """Show a frame for the arrow keys to move and size, or take it away."""
        self._frame = rect_of(box).intersected(QRectF(0, 0, *self.sheet.size)) if box else None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if box else Qt.FocusPolicy.NoFocus)
        self.update()

    def _adjust_frame(self, left: int, top: int, right: int, bottom: int) -> None:
        if not self._frame:
            return
        width, height = self.sheet.size
        steps = boxes.scaled((left, top, right, bottom), _STEP * width, _STEP * height)
        moved = self._frame.adjusted(*steps)
        moved.moveTo(max(moved.left(), 0), max(moved.top(), 0))
        if moved.isValid() and (inside := moved.intersected(QRectF(0, 0, width, height))):
            self._frame = inside
        self.update()

    def _accept_frame(self) -> None:
        if self._frame:
            self.dragged.emit(self._frame.getCoords())

    def show_page(self, picture: QImage | None, sheet: Sheet, selected: Entry | None) -> None:
        if picture is not self.picture:
            self._shrunk = QImage()
        moved = selected and selected != self.selected
        self.picture, self.sheet, self.selected = picture, sheet, selected
        if moved and selected:
            place = self.from_page().mapRect(rect_of(selected.box))
            if not QRectF(self.rect()).contains(place):
                self._middle = self._fraction(QPointF(*boxes.centre(selected.box)))
        self.update()

    def _fraction(self, point: QPointF) -> QPointF:
        return QPointF(point.x() / self.sheet.size[0], point.y() / self.sheet.size[1])

    def from_page(self) -> QTransform:
        """The page fits the widget, times the zoom, and its edges come no further in than that."""
        (width, height), room = self.sheet.size, QSizeF(self.size()) - QSizeF(_MARGIN, _MARGIN) * 2
        scale = self._zoom * min(room.width() / width, room.height() / height)

        def offset(side: float, space: float, middle: float) -> float:
            spare = space - side * scale
            wanted = space / 2 - middle * side * scale
            return _MARGIN + (spare / 2 if spare >= 0 else min(max(wanted, spare), 0))

        x = offset(width, room.width(), self._middle.x())
        y = offset(height, room.height(), self._middle.y())
        return QTransform(scale, 0, 0, scale, x, y)

    def _on_page(self, point: QPointF) -> QPointF:
        found, (width, height) = self.from_page().inverted()[0].map(point), self.sheet.size
        return QPointF(min(max(found.x(), 0), width), min(max(found.y(), 0), height))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom about the pointer."""
        point, before = self._on_page(event.position()), self._zoom
        middle = self._on_page(QRectF(self.rect()).center())
        self._zoom = min(max(before * 1.002 ** event.angleDelta().y(), 1.0), _MOST_ZOOM)
        self._middle = self._fraction(point + (middle - point) * (before / self._zoom))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.picture:
            self._drag = (event.position(), event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = (self._drag[0], event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._drag:
            return
        start, end, self._drag = self._drag[0], event.position(), None
        self.update()
        box = QRectF(self._on_page(start), self._on_page(end)).normalized()
        if (end - start).manhattanLength() < QApplication.startDragDistance():
            self._pick(box.center())
        elif not box.isEmpty():
            self.dragged.emit(box.getCoords())

    def _pick(self, point: QPointF) -> None:
        slack = _MARGIN / self.from_page().m11()
        hits = [
            ((rect_of(entry.box).center() - point).manhattanLength(), r, c)
            for r, row in enumerate(self.sheet.rows)
            for c, entry in enumerate(row.entries)
            if rect_of(entry.cell_box or entry.box)
            .adjusted(-slack, -slack, slack, slack)
            .contains(point)
        ]
        if hits:
            self.picked.emit(*min(hits)[1:])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_card(painter, QRectF(self.rect()))
            if self.picture is None:
                painter.setPen(theme.colours().muted)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 16, -16, -16), flags, self.notice)
                return
            painter.setClipRect(self.rect().adjusted(2, 2, -2, -2))
            to_screen = self.from_page()
            self._paint_picture(painter, self.picture, to_screen)
            for entry in self.sheet.entries:
                if (entry.text or entry.doubtful) and not stands_for_page(entry):
                    self._paint_entry(painter, entry, to_screen)
            painter.setPen(QPen(QColor(_SELECTED), 2))
            if self.selected and not stands_for_page(self.selected):
                painter.drawRect(
                    to_screen.mapRect(rect_of(self.selected.box)).adjusted(-3, -3, 3, 3)
                )
            if self._drag:
                painter.drawRect(QRectF(*self._drag).normalized())
            elif self._frame:
                painter.drawRect(to_screen.mapRect(self._frame))

    def _paint_picture(self, painter: QPainter, picture: QImage, to_screen: QTransform) -> None:
        page = to_screen.mapRect(QRectF(0, 0, *self.sheet.size))
        width = round(page.width() * self.devicePixelRatioF())
        if 0 < width < picture.width():  # the painter's own bilinear filter would drop thin strokes
            if self._shrunk.width() != width:
                smooth = Qt.TransformationMode.SmoothTransformation
                self._shrunk = picture.scaledToWidth(width, smooth)
            picture = self._shrunk
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(page, picture)
        region = self._frame or rect_of(boxes.scaled(self.sheet.region, *self.sheet.size))
        if self._frame or self.sheet.region != WHOLE_PAGE:
            painter.fillRect(page, QColor(0, 0, 0, 70))
            painter.save()
            painter.setClipRect(to_screen.mapRect(region), Qt.ClipOperation.IntersectClip)
            painter.drawImage(page, picture)
            painter.restore()

    def _paint_entry(self, painter: QPainter, entry: Entry, to_screen: QTransform) -> None:
        """A doubtful number's box is dashed, as on the pad, so that colour is not the only sign."""
        colour = QColor(_DOUBT if entry.doubtful else _SURE if entry.typed is None else _CHECKED)
        box = to_screen.mapRect(rect_of(entry.box)).adjusted(-1, -1, 1, 1)
        dashes = Qt.PenStyle.DashLine if entry.doubtful else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour, 2 if entry.doubtful else 1, dashes))
        painter.drawRect(box)
        if not entry.text:
            return
        font = QFont(self.font())
        font.setPixelSize(round(min(max(0.55 * box.height(), theme.scaled(9)), theme.scaled(18))))
        painter.setFont(font)
        size = QSizeF(painter.fontMetrics().horizontalAdvance(entry.text) + 4, font.pixelSize() + 1)
        tag = QRectF(QPointF(box.left(), max(box.top() - size.height(), 2)), size)
        if entry.cell_box:  # above the number, it would hide the row before
            cell = to_screen.mapRect(rect_of(entry.cell_box))
            tag.moveTop(max(tag.top(), cell.top() - size.height() / 3))
            tag.moveRight(max(box.left(), cell.left() + size.width()))
        painter.fillRect(tag, colour)
        painter.setPen(QColor("white"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, entry.text)
