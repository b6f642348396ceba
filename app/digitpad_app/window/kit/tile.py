"""One small picture on a card, with its label and caption."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPixmap

from digitpad.arrays import Array
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import bitmap_image, draw_badge, draw_card, pixmap

_GAP = 6
_PADDING = 6
_FACES_KEPT = 100
_FADED = 0.3
_SMALLEST_TALL_SIDE = 48
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Tile(NamedTuple):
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


class TilePainter:
    def __init__(self, font: QFont, footers: bool) -> None:
        self._font = QFont(font)
        self._font.setPointSizeF(self._font.pointSizeF() * 0.9)
        self._metrics = QFontMetrics(self._font)
        self._line = self._metrics.height() + 2
        self._footers = footers
        self._ratio = 1.0
        self._faces: dict[tuple[object, ...], QPixmap] = {}
        self.set_size(64, self.cell_for(64))

    def set_size(self, side: int, cell: QSize) -> None:
        self._side = side
        self._card = cell - QSize(_GAP, _GAP)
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
        self._faces.clear()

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

    def begin(self, painter: QPainter) -> None:
        self._ratio = painter.device().devicePixelRatioF()
        painter.setFont(self._font)
        painter.setPen(theme.colours().ink)

    def paint(self, painter: QPainter, x: int, y: int, tile: Tile, selected: bool) -> None:
        """Call `begin` first. Fifty tiles follow each move of the pen."""
        painter.drawPixmap(x, y, self._face(tile, selected))
        place = self._picture.translated(x, y)
        painter.setOpacity(_FADED if tile.faded else 1)
        if tile.pixels.dtype == bool:
            painter.drawImage(place, bitmap_image(tile.pixels))
        else:
            picture = pixmap(tile.pixels, self._side, self._ratio)
            corner = place.center() - QRectF(QPointF(), picture.deviceIndependentSize()).center()
            painter.drawPixmap(corner, picture)
        painter.setOpacity(1)
        if tile.caption:
            painter.drawText(self._caption.translated(x, y), _RIGHT, tile.caption)

    def _face(self, tile: Tile, selected: bool) -> QPixmap:
        """A tile without its picture and caption. Caching it halves the painting at k = 50."""
        ratio = self._ratio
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
