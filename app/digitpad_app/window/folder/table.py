"""The rows as a table that sorts, filters and takes corrections."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from digitpad.bitmap.bits import unpack
from digitpad.datasets.listing import natural_order
from digitpad.store.corrections import PageKey
from digitpad_app.window.answer.card import verdict_colour
from digitpad_app.window.folder.rows import Row
from digitpad_app.window.kit.pictures import pixmap
from digitpad_app.window.kit.widgets import Index, tooltip
from digitpad_app.window.model.history import History, Step
from digitpad_app.wording import percent

HEADERS = ("File", "Answer", "Verdict", "Confidence", "Correction")
FILE, ANSWER, VERDICT, CONFIDENCE, CORRECTION = range(len(HEADERS))
THUMBNAIL = 32

_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class FolderTable(QAbstractTableModel):
    corrected = Signal(object, str)
    """A `PageKey` and its new correction, also after undo."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.rows: list[Row] = []
        self.shown: list[Row] = []
        self._typed: dict[PageKey, str] = {}  # in this window, so newer than a row's own
        self.history = History(self)
        self._view = view
        self._only_doubtful = False
        self._order = (FILE, Qt.SortOrder.AscendingOrder)

    def clear(self) -> None:
        self.beginResetModel()
        self.rows, self.shown = [], []
        self.endResetModel()

    def extend(self, rows: list[Row]) -> None:
        """New rows go to the end, so nothing moves under the user; `arrange` sorts them in."""
        self.rows += rows
        if wanted := [row for row in rows if row.doubtful or not self._only_doubtful]:
            self.beginInsertRows(_ROOT, len(self.shown), len(self.shown) + len(wanted) - 1)
            self.shown += wanted
            self.endInsertRows()

    def filter(self, only_doubtful: bool) -> None:
        self._only_doubtful = only_doubtful
        self.arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order)
        self.arrange()

    def arrange(self) -> None:
        column, order = self._order
        keys: dict[int, Callable[[Row], Any]] = {
            FILE: lambda row: natural_order(row.name),
            CONFIDENCE: lambda row: row.confidence or 0.0,
        }
        key = keys.get(column, lambda row: natural_order(self._text(row, column)))
        wanted = (row for row in self.rows if row.doubtful or not self._only_doubtful)
        self.beginResetModel()
        self.shown = sorted(wanted, key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()

    def correct(self, place: int, text: str) -> None:
        """An empty text takes the correction away."""
        key, before = self.shown[place].key, self._correction(self.shown[place])
        if text != before:
            put = partial(self._put_correction, key)
            self.history.push(Step("Correct", partial(put, text), partial(put, before)))

    def _correction(self, row: Row) -> str:
        return self._typed.get(row.key, row.correction)

    def _put_correction(self, key: PageKey, text: str) -> None:
        self._typed[key] = text
        self.corrected.emit(key, text)
        if self.shown:
            last = self.index(len(self.shown) - 1, CORRECTION)
            self.dataChanged.emit(self.index(0, CORRECTION), last)

    def csv_rows(self) -> Iterator[tuple[object, ...]]:
        """Every row, whatever the filter. `text` is the correction where there is one."""
        yield "file", "page", "text", "answer", "verdict", "confidence", "corrected", "error"
        for row in self.rows:
            correction = self._correction(row)
            confidence = "" if row.confidence is None else round(row.confidence, 4)
            read = (row.answer, row.verdict, confidence, "yes" if correction else "no", row.error)
            yield row.file, row.page or "", correction or row.answer, *read

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        wanted = orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole
        return HEADERS[section] if wanted else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = Qt.ItemFlag.ItemIsEditable if index.column() == CORRECTION else Qt.ItemFlag(0)
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | editable

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.correct(index.row(), str(value).strip())
        return True

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column = self.shown[index.row()], index.column()
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._text(row, column)
        if role == _Role.DecorationRole and column == FILE:
            bitmap = unpack(np.frombuffer(row.packed or bytes(128), np.uint8))
            return pixmap(bitmap, THUMBNAIL, self._view.devicePixelRatioF())
        if role == _Role.ForegroundRole and column == VERDICT:
            return QColor(verdict_colour(row.verdict))
        if role == _Role.TextAlignmentRole and column != FILE:
            return Qt.AlignmentFlag.AlignCenter
        if role == _Role.ToolTipRole:
            return tooltip(row.error or f"{row.name}\n{row.answer}".strip())
        return None

    def _text(self, row: Row, column: int) -> str:
        confidence = "" if row.confidence is None else percent(row.confidence)
        answer = row.answer.replace("\n", " / ")
        return (row.name, answer, row.verdict, confidence, self._correction(row))[column]
