"""A report's table, and its row of pictures."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from digitpad.plots import Gallery, Table
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.tile import Tile
from digitpad_app.window.kit.tiles import TileView
from digitpad_app.window.kit.widgets import column, describe, label
from digitpad_app.window.lab.canvas import see_through


class TableView(QTableWidget):
    def __init__(self, table: Table) -> None:
        super().__init__(len(table.records), len(table.columns))
        describe(self, "Results")
        self.setHorizontalHeaderLabels([each.heading for each in table.columns])
        for row, cells in enumerate(table.cells()):
            for place, text in enumerate(cells):
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if row == table.best:
                    item.setBackground(see_through(theme.colours().good, 0.2))
                self.setItem(row, place, item)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place, each in enumerate(table.columns):
            if place == 0 or len(each.heading) > 16:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.ResizeToContents)

    def fit_height(self) -> None:
        inside = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()
        self.setFixedHeight(inside + 2 * self.frameWidth())


class GalleryView(QWidget):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__()
        self._gallery = gallery
        self.tiles = TileView(footers=any(gallery.captions))
        self.tiles.allow_sides(128, 96, 64)
        describe(self.tiles, gallery.title, gallery.legend)
        names = [" ".join(pair) for pair in zip(gallery.labels, gallery.captions, strict=True)]
        self.tiles.show_tiles(names, self._tile)
        self.setLayout(column(self.tiles, label(gallery.legend, wrap=True, muted=True)))

    def _tile(self, row: int) -> Tile:
        gallery = self._gallery
        return Tile(gallery.pictures[row], gallery.labels[row], footer=gallery.captions[row])
