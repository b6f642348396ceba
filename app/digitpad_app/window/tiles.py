"""A scrolling grid of small pictures. Only the visible ones are ever looked at."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRect,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from digitpad.arrays import Array
from digitpad_app.window import theme
from digitpad_app.window.pictures import bitmap_image, draw_badge, draw_card, pixmap
from digitpad_app.window.widgets import tooltip

_GAP = 6
_PADDING = 6
_FACES_KEPT = 100
_FADED = 0.3
_SMALLEST_TALL_SIDE = 48
_SELECTED = QStyle.StateFlag.State_Selected


@dataclass(frozen=True)
class Tile:
    pixels: Array
    """A bitmap, or grey or colour pixels."""
    label: str
    caption: str = ""
    """Beside the label: a distance, say."""
    footer: str = ""
    """Under both, where the view has room for footers."""
    tip: str = ""
    own: bool = False
    faded: bool = False


class _TilePainter(QStyledItemDelegate):
    def __init__(self, view: QListView, footers: bool) -> None:
        super().__init__(view)
        self.tile_at: Callable[[int], Tile] | None = None
        self._view = view
        self._font = QFont(view.font())
        self._font.setPointSizeF(self._font.pointSizeF() * 0.9)
        self._metrics = QFontMetrics(self._font)
        self._line = self._metrics.height() + 2
        self._footers = footers
        self._faces: dict[tuple[object, ...], QPixmap] = {}
        self.set_size(64, self.cell_for(64))

    def set_size(self, side: int, cell: QSize) -> None:
        self._side, self.cell = side, cell
        self._card = self.cell - QSize(_GAP, _GAP)
        inside = QRect(QPoint(), self._card).adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        below = inside.top() + side + 3
        if self._is_compact(side):
            self._picture = QRectF(_PADDING, _PADDING, side, side)
            beside = inside.adjusted(side + 2, 0, 0, 0)
            self._badge = QRect(beside.left(), _PADDING, beside.width(), self._line)
            self._caption = self._badge.translated(0, self._line + 1)
        else:
            self._picture = QRectF((self._card.width() - side) // 2, _PADDING, side, side)
            self._badge = self._caption = QRect(_PADDING, below, inside.width(), self._line)
        self._footer = QRect(_PADDING, inside.bottom() + 2 - self._line, inside.width(), self._line)
        self.forget_faces()

    def _is_compact(self, side: int) -> bool:
        """The label and the caption stand beside a small picture, not under it."""
        return self._footers and side < _SMALLEST_TALL_SIDE

    def cell_for(self, side: int) -> QSize:
        advance = self._metrics.horizontalAdvance
        width = max(side, advance("yours x0.00") * self._footers)
        height = side + 2 + self._line * (1 + self._footers)
        if self._is_compact(side):
            width = max(width, side + 4 + advance("0.000"))
            height = max(side, 2 * self._line) + self._line
        return QSize(width + 2 * _PADDING + _GAP, height + 2 * _PADDING + _GAP)

    def forget_faces(self) -> None:
        self._faces.clear()

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return self.cell

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        assert self.tile_at
        tile, box = self.tile_at(index.row()), option.rect
        selected = _SELECTED in option.state
        painter.drawPixmap(box.topLeft(), self._face(tile, selected))
        place = self._picture.translated(box.topLeft())
        painter.setOpacity(_FADED if tile.faded else 1)
        if tile.pixels.dtype == bool:
            painter.drawImage(place, bitmap_image(tile.pixels))
        else:
            picture = pixmap(tile.pixels, self._side, self._view.devicePixelRatioF())
            corner = place.center() - QRectF(QPointF(), picture.deviceIndependentSize()).center()
            painter.drawPixmap(corner, picture)
        painter.setOpacity(1)
        if tile.caption:
            painter.setFont(self._font)
            painter.setPen(theme.colours().ink)
            painter.drawText(self._caption.translated(box.topLeft()), _RIGHT, tile.caption)

    def _face(self, tile: Tile, selected: bool) -> QPixmap:
        """A tile without its picture and caption, which change with every move of the pen."""
        ratio = self._view.devicePixelRatioF()
        key = (tile.label, tile.footer, bool(tile.caption), tile.own, tile.faded, selected, ratio)
        if key not in self._faces:
            if len(self._faces) >= _FACES_KEPT:
                del self._faces[next(iter(self._faces))]
            self._faces[key] = self._paint_face(tile, selected, ratio)
        return self._faces[key]

    def _paint_face(self, tile: Tile, selected: bool, ratio: float) -> QPixmap:
        colours = theme.colours()
        face = QPixmap(self._card * ratio)
        face.setDevicePixelRatio(ratio)
        face.fill(Qt.GlobalColor.transparent)
        with QPainter(face) as painter:
            edge = colours.accent if selected else colours.good if tile.own else None
            card = QRectF(0, 0, self._card.width(), self._card.height())
            draw_card(painter, card, edge, 3 if selected else 2 if tile.own else 1)
            painter.setOpacity(_FADED if tile.faded else 1)
            painter.setFont(self._font)
            self._paint_badge(painter, tile)
            if self._footers:
                painter.setOpacity(1)
                painter.setPen(colours.good if tile.own else colours.muted)
                footer = self._elided(tile.footer, self._footer.width())
                painter.drawText(self._footer, _LEFT, footer)
        return face

    def _paint_badge(self, painter: QPainter, tile: Tile) -> None:
        badge, compact = QRect(self._badge), self._is_compact(self._side)
        shared = bool(tile.caption) and not compact
        room = badge.width() - shared * self._metrics.horizontalAdvance("0.000")
        text = tile.label if len(tile.label) < 2 else self._elided(tile.label, room - 6)
        badge.setWidth(max(self._line, self._metrics.horizontalAdvance(text) + 6))
        if compact:
            badge.moveRight(self._badge.right())
        draw_badge(painter, QRectF(badge), tile.label, text)

    def _elided(self, text: str, width: int) -> str:
        return self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)


_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TileView(QListView):
    """Qt's own list holds the names, so that 100,000 tiles cost no call into Python."""

    def __init__(self, side: int = 64, footers: bool = True) -> None:
        super().__init__()
        self._names = QStringListModel(self)
        self._painter = _TilePainter(self, footers)
        self.setModel(self._names)
        self.setItemDelegate(self._painter)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self._sides: tuple[int, ...] = (side,)
        theme.changed.connect(self._restyle)

    def allow_sides(self, *sides: int) -> None:
        """Use the first of these picture sizes at which all tiles are in view, or else the last."""
        self._sides = sides

    def _fit_cells(self) -> None:
        """The tiles widen to fill each row."""
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 2
        for side in self._sides:
            cell = self._painter.cell_for(side)
            columns = max(width // cell.width(), 1)
            if columns * (self.height() // cell.height()) >= self.count():
                break
        cell.setWidth(max(width // columns, cell.width()))
        if cell != self.gridSize():
            self._painter.set_size(side, cell)
            self.setGridSize(cell)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_cells()
        super().resizeEvent(event)

    def show_tiles(self, names: list[str], tile_at: Callable[[int], Tile]) -> None:
        """`names` are what a screen reader says; `tile_at(row)` is called as tiles come in view."""
        self._painter.tile_at = tile_at
        self._names.setStringList(names)
        self._fit_cells()

    def count(self) -> int:
        return self._names.rowCount()

    def tile(self, row: int) -> Tile:
        assert self._painter.tile_at
        return self._painter.tile_at(row)

    def select_row(self, row: int) -> None:
        self.setCurrentIndex(self._names.index(row))

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted(row for span in spans for row in range(span.top(), span.bottom() + 1))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            tile = self.tile(index.row())
            QToolTip.showText(event.globalPos(), tooltip(tile.tip or index.data()), self)
            return True
        return super().viewportEvent(event)

    def _restyle(self) -> None:
        self._painter.forget_faces()
        self.viewport().update()
