"""A scrolling grid of tiles. Only the visible ones are ever looked at."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, QStringListModel, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.tile import Tile, TilePainter
from digitpad_app.window.kit.widgets import Index, tooltip

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class _CellSize(QStyledItemDelegate):
    size = QSize()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size


class TileView(QListView):
    """Qt's own list holds the names, so that 100,000 tiles cost no call into Python."""

    def __init__(self, side: int = 64, footers: bool = True) -> None:
        super().__init__()
        self._names = QStringListModel(self)
        self._painter, self._cell = TilePainter(self.font(), footers), _CellSize(self)
        self._tile_at: Callable[[int], Tile] | None = None
        self._columns = 1
        self.placeholder = ""
        """What stands in place of the tiles while there are none."""
        self.setModel(self._names)
        self.setItemDelegate(self._cell)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would have every tile laid out and painted again.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setSingleStep(24)
        bar.setEnabled(False)
        bar.rangeChanged.connect(self._enable_bar)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self._side, self._footers = side, footers
        self._sides: tuple[int, ...] = ()
        theme.changed.connect(self._restyle)

    def _enable_bar(self, _: int, most: int) -> None:
        self.verticalScrollBar().setEnabled(most > 0)

    def allow_sides(self, *sides: int) -> None:
        """Use the first of these picture sizes at which all tiles are in view, or else the last."""
        self._sides = sides

    def _fit_cells(self) -> None:
        """The tiles widen to fill each row."""
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 2
        for side in self._sides or (theme.scaled(self._side),):
            cell = self._painter.cell_for(side)
            columns = max(width // cell.width(), 1)
            if columns * (self.height() // cell.height()) >= self.count():
                break
        cell.setWidth(max(width // columns, side))  # Qt skips a row before a cell that is too wide
        self._columns = columns
        if cell != self.gridSize():
            self._cell.size = cell
            self._painter.set_size(side, cell)
            self.setGridSize(cell)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_cells()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """All in one call: through a delegate, the calls would cost more than the painting."""
        width, height, columns = self.gridSize().width(), self.gridSize().height(), self._columns
        scrolled, area = self.verticalOffset(), event.rect()
        first = (area.top() + scrolled) // height * columns
        end = min(((area.bottom() + scrolled) // height + 1) * columns, self.count())
        selection = self.selectionModel()
        any_selected = selection.hasSelection()
        with QPainter(self.viewport()) as painter:
            if not self.count():
                painter.setPen(theme.colours().muted)
                room = self.viewport().rect().adjusted(theme.SPACING, 0, 0, -self.height() // 3)
                painter.drawText(room, _CENTRED, self.placeholder)
            self._painter.begin(painter)
            for row in range(first, end):
                x, y = row % columns * width, row // columns * height - scrolled
                selected = any_selected and selection.isRowSelected(row)
                self._painter.paint(painter, x, y, self.tile(row), selected)

    def show_tiles(self, names: list[str], tile_at: Callable[[int], Tile]) -> None:
        """`names` are what a screen reader says; `tile_at(row)` is called as tiles come in view."""
        self._tile_at, before = tile_at, self.count()
        self._names.setStringList(names)
        if len(names) != before:
            self._fit_cells()
        self.executeDelayedItemsLayout()  # or the tiles would follow the answer a frame late

    def count(self) -> int:
        return self._names.rowCount()

    def tile(self, row: int) -> Tile:
        assert self._tile_at
        return self._tile_at(row)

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
        self._painter = TilePainter(self.font(), self._footers)
        self.setGridSize(QSize())
        self._fit_cells()
        self.viewport().update()
