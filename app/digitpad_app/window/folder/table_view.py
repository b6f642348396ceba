"""The table of results on screen. It keeps its place when the rows are arranged anew."""

from PySide6.QtCore import QMimeData, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from digitpad.sheets import Entry
from digitpad.store import html_table, tab_separated
from digitpad_app.window.folder.stack import Stack
from digitpad_app.window.folder.table import (
    FILE,
    FIRST_CELL,
    THUMBNAIL,
    VERDICT,
    ResultsModel,
    Spot,
)
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import Index, describe

_LONGEST_SHOWN = 24
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


class ResultsView(QTableView):
    moved = Signal()
    """`spot` has changed."""
    typed = Signal(str)

    def __init__(self, stack: Stack) -> None:
        super().__init__()
        self._stack = stack
        self.spot: Spot | None = None
        self.results = ResultsModel(self, stack)
        self.setModel(self.results)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.sortByColumn(FILE, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        describe(self, "Results")
        self._fit_sections()
        stack.cleared.connect(self._forget)
        theme.changed.connect(self._fit_sections)
        for signal in (
            self.results.modelReset,
            self.results.rowsInserted,
            self.results.dataChanged,
        ):
            signal.connect(self._fit_cells)
        self.results.modelReset.connect(self._select_again)
        self.results.rowsInserted.connect(self._select_first)

    def _fit_sections(self) -> None:
        advance = self.fontMetrics().horizontalAdvance
        self.verticalHeader().setDefaultSectionSize(theme.scaled(THUMBNAIL + 3))
        self.setColumnWidth(FILE, advance("a long name.png") + THUMBNAIL)
        self.setColumnWidth(VERDICT, advance("unsure, 00%") + 14)
        self._fit_cells()

    def _fit_cells(self) -> None:
        for column, length in enumerate(self.results.lengths, FIRST_CELL):
            digits = "0" * min(max(length, 3), _LONGEST_SHOWN)
            self.setColumnWidth(
                column, round(1.1 * self.fontMetrics().horizontalAdvance(digits)) + 16
            )

    def go_to(self, spot: Spot) -> bool:
        """False if the filter hides it."""
        if (index := self.results.index_of(spot)).isValid():
            if not self.viewport().rect().contains(self.visualRect(index)):
                self.scrollTo(index, self.ScrollHint.PositionAtCenter)  # with the rows round it
            flags = self.selectionModel().SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(index, flags)  # whichever keys are held
        return index.isValid()

    def go_down(self) -> None:
        if (row := self.currentIndex().row() + 1) < len(self.results.shown) and self.spot:
            below = self.results.shown[row]
            last = len(self.results.entries(below)) - 1
            self.go_to(below._replace(column=min(self.spot.column, last)))

    def go_to_page(self, step: int) -> None:
        """To the first row shown of the next or the previous page."""
        shown, row = self.results.shown, self.currentIndex().row()
        ahead = shown[row::step] if self.spot else []
        other = next((spot for spot in ahead if spot.place != shown[row].place), None)
        if other:
            self.go_to(next(spot for spot in shown if spot.place == other.place))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.spot = self.results.spot(current)
            self.moved.emit()

    def _forget(self) -> None:
        self.spot = None
        self.moved.emit()

    def _select_first(self) -> None:
        if self.spot is None:
            self.go_to(self.results.shown[0])

    def _select_again(self) -> None:
        """On the same entry, or else on the nearest row that is left."""
        shown, was = self.results.shown, self.spot
        self.doItemsLayout()  # or it would scroll by the sizes of the old rows
        if not shown:
            self.setCurrentIndex(QModelIndex())
            self._forget()
        elif was is None:
            self.go_to(shown[0])
        elif not (self.results.entry(was) and self.go_to(was)):
            self.go_to(min(shown, key=lambda s: (abs(s.place - was.place), abs(s.row - was.row))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text = event.text()
        if text.strip() and text.isprintable() and not event.modifiers() & _COMMAND_KEYS:
            self.typed.emit(text)
        else:
            super().keyPressEvent(event)

    def selected_entries(self, place: int) -> list[Entry]:
        """Those on one page."""
        spots = (self.results.spot(index) for index in self.selectedIndexes())
        return [
            each for spot in spots if spot.place == place and (each := self.results.entry(spot))
        ]

    def copy(self) -> int:
        """Put the selected cells on the clipboard, and say how many they are."""
        selected = self.selectedIndexes()
        rows, columns = sorted({i.row() for i in selected}), sorted({i.column() for i in selected})
        cells = [[self.results.index(r, c).data() or "" for c in columns] for r in rows]
        if cells:
            data = QMimeData()
            data.setText(tab_separated(cells))
            data.setHtml(html_table(cells))
            QGuiApplication.clipboard().setMimeData(data)
        return len(rows) * len(columns)
