"""The results, laid out as they are exported: a row for each line of writing or row of a table."""

from collections.abc import Callable
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QWidget

from digitpad.bitmap import unpack
from digitpad.datasets import natural_order
from digitpad.sheets import Entry
from digitpad_app.window.answer.card import verdict_colour
from digitpad_app.window.folder.stack import Stack
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import pixmap
from digitpad_app.window.kit.widgets import Index, tooltip
from digitpad_app.wording import percent

FILE, VERDICT, FIRST_CELL = range(3)
THUMBNAIL = 24

_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class Spot(NamedTuple):
    """Where an entry is: its page's place in the stack, and its row and column on that page."""

    place: int
    row: int
    column: int = 0


def state_words(entry: Entry) -> str:
    if entry.doubtful and not entry.read:
        return "unsure: is there writing?"
    if entry.typed is None and entry.confidence is not None:
        return f"{entry.state}, {percent(entry.confidence)}"
    return f"{entry.state}; read as {entry.read}" if entry.text != entry.read != "" else entry.state


class ResultsModel(QAbstractTableModel):
    def __init__(self, view: QWidget, stack: Stack) -> None:
        super().__init__(view)
        self._view, self._stack = view, stack
        self.shown: list[Spot] = []
        self._rows: dict[Spot, int] = {}
        self._heights: list[int] = []
        self.lengths = [0]
        """Of the longest text in each column of cells."""
        self._only_doubtful = False
        self._order = (FILE, Qt.SortOrder.AscendingOrder)
        stack.cleared.connect(self.arrange)
        stack.added.connect(self._extend)
        stack.changed.connect(self._refresh)

    def entries(self, spot: Spot) -> tuple[Entry, ...]:
        """Those of its row. A view may ask about a row that has just gone."""
        items = self._stack.items
        rows = items[spot.place].sheet.rows if spot.place < len(items) else ()
        return rows[spot.row].entries if spot.row < len(rows) else ()

    def entry(self, spot: Spot) -> Entry | None:
        entries = self.entries(spot)
        return entries[spot.column] if spot.column < len(entries) else None

    def spot(self, index: Index) -> Spot:
        """The file and the verdict stand for their row's first entry."""
        return self.shown[index.row()]._replace(column=max(index.column() - FIRST_CELL, 0))

    def index_of(self, spot: Spot) -> QModelIndex:
        """Invalid if the filter hides its row."""
        return self.index(self._rows.get(spot._replace(column=0), -1), FIRST_CELL + spot.column)

    def next_doubtful(self, start: Index, step: int) -> Spot | None:
        """In the order shown, forwards or back, and round from the end to the start."""
        row, count = max(start.row(), 0), len(self.shown)
        for turn in range(count + 1 if count else 0):
            spot = self.shown[(row + step * turn) % count]
            if self._stack.items[spot.place].left:
                for column, entry in list(enumerate(self.entries(spot)))[::step]:
                    is_ahead = turn or step * (FIRST_CELL + column - start.column()) > 0
                    if entry.doubtful and is_ahead:
                        return spot._replace(column=column)
        return None

    def filter(self, only_doubtful: bool) -> None:
        self._only_doubtful = only_doubtful
        self.arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order)
        self.arrange()

    def arrange(self) -> None:
        (column, order), items = self._order, self._stack.items
        keys: dict[int, Callable[[Spot], Any]] = {
            FILE: lambda spot: natural_order(items[spot.place].page.name),
            VERDICT: lambda spot: (not self._is_doubtful(spot), self._confidence(spot) or 0.0),
        }
        key = keys.get(column, lambda spot: natural_order(self._text(spot, column)))
        wanted = chain.from_iterable(map(self._wanted, range(len(items))))
        self.beginResetModel()
        self.shown = sorted(wanted, key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        self._rows = {spot: row for row, spot in enumerate(self.shown)}
        self._heights = [len(item.sheet.rows) for item in items]
        self.lengths = self._measured(self.shown, [0])
        self.endResetModel()

    def _wanted(self, place: int) -> list[Spot]:
        spots = (Spot(place, row) for row in range(len(self._stack.items[place].sheet.rows)))
        return [spot for spot in spots if not self._only_doubtful or self._is_doubtful(spot)]

    def _is_doubtful(self, spot: Spot) -> bool:
        """A page that gave nothing counts too."""
        verdict = self._verdict(spot)
        is_alone = len(self._stack.items[spot.place].sheet.rows) == 1
        return verdict in ("unsure", "error") or (verdict == "blank" and is_alone)

    def _extend(self) -> None:
        """New rows go to the end, so nothing moves under the user; `arrange` sorts them in."""
        items, start = self._stack.items, len(self._heights)
        self._heights += [len(item.sheet.rows) for item in items[start:]]
        if new := [spot for place in range(start, len(items)) for spot in self._wanted(place)]:
            self._widen(new)
            self.beginInsertRows(_ROOT, len(self.shown), len(self.shown) + len(new) - 1)
            self._rows |= {spot: row for row, spot in enumerate(new, len(self.shown))}
            self.shown += new
            self.endInsertRows()

    def _measured(self, spots: list[Spot], lengths: list[int]) -> list[int]:
        """`lengths`, grown to hold these rows."""
        rows = ([len(entry.text) for entry in self.entries(spot)] for spot in spots)
        return [max(column) for column in zip_longest(lengths, *rows, fillvalue=0)]

    def _widen(self, spots: list[Spot]) -> None:
        lengths, before = self._measured(spots, self.lengths), self.columnCount()
        if is_wider := len(lengths) > len(self.lengths):
            self.beginInsertColumns(_ROOT, before, FIRST_CELL + len(lengths) - 1)
        self.lengths = lengths
        if is_wider:
            self.endInsertColumns()

    def _refresh(self, places: list[int]) -> None:
        """A row that has been checked stays in view, even under the filter."""
        wanted = [spot for place in places for spot in self._wanted(place)]
        same = all(len(self._stack.items[n].sheet.rows) == self._heights[n] for n in places)
        if not (same and all(spot in self._rows for spot in wanted)):
            self.arrange()
        elif self.shown:
            self._widen([Spot(n, row) for n in places for row in range(self._heights[n])])
            last = self.index(len(self.shown) - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else FIRST_CELL + len(self.lengths)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if orientation != Qt.Orientation.Horizontal or role != _Role.DisplayRole:
            return None
        return {FILE: "From", VERDICT: "Verdict"}.get(section, str(section - FIRST_CELL + 1))

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        spot, column = self.spot(index), index.column()
        if not (entry := self.entry(spot)):  # past its row's end
            return QColor(theme.colours().window) if role == _Role.BackgroundRole else None
        page = self._stack.items[spot.place].page
        if role == _Role.DisplayRole:
            return self._text(spot, column)
        if role == _Role.TextAlignmentRole and column != FILE:
            return Qt.AlignmentFlag.AlignCenter
        if column >= FIRST_CELL:
            return self._style(entry, role)
        if role == _Role.DecorationRole and column == FILE and page.packed:
            bitmap = unpack(np.frombuffer(page.packed, np.uint8))
            return pixmap(bitmap, THUMBNAIL, self._view.devicePixelRatioF())
        if role == _Role.ForegroundRole and column == VERDICT:
            return QColor(
                theme.colours().bad if page.error else verdict_colour(self._verdict(spot))
            )
        return tooltip(page.error or page.name) if role == _Role.ToolTipRole else None

    def _style(self, entry: Entry, role: int) -> Any:
        if role == _Role.ToolTipRole:
            return tooltip(f"{entry.text}\n{state_words(entry)}".strip())
        if role == _Role.AccessibleTextRole:
            return f"{entry.text}, {entry.state}"
        if role == _Role.BackgroundRole and (entry.doubtful or entry.typed is not None):
            tint = QColor("#ffb300" if entry.doubtful else theme.colours().accent)
            tint.setAlphaF(0.45 if entry.doubtful else 0.14)
            return tint
        if role == _Role.FontRole and entry.doubtful:
            font = QFont(self._view.font())
            font.setBold(True)
            return font
        return None

    def _text(self, spot: Spot, column: int) -> str:
        if column == FILE:
            return self._stack.items[spot.place].page.name
        if column == VERDICT:
            verdict, confidence = self._verdict(spot), self._confidence(spot)
            is_read = confidence is not None and verdict in ("sure", "unsure")
            return f"{verdict}, {percent(confidence or 0)}" if is_read else verdict
        entry = self.entry(spot._replace(column=column - FIRST_CELL))
        return entry.text if entry else ""

    def _verdict(self, spot: Spot) -> str:
        entries = self.entries(spot)
        if any(entry.doubtful for entry in entries):
            return "unsure"
        if any(entry.typed is not None for entry in entries):
            return "checked"
        if self._stack.items[spot.place].page.error:
            return "error"
        return "sure" if any(entry.text for entry in entries) else "blank"

    def _confidence(self, spot: Spot) -> float | None:
        """Of the row's weakest number that the user has not checked."""
        unchecked = (each.confidence for each in self.entries(spot) if each.typed is None)
        return min((each for each in unchecked if each is not None), default=None)
