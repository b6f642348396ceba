"""The confusion matrix: a cell lists its samples, and a sample opens with its neighbours."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from digitpad.lab import Outcome, Shown
from digitpad.recognition import Scores
from digitpad_app.window.answer.neighbours import distance_text
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.tile import Tile
from digitpad_app.window.kit.tiles import TileView
from digitpad_app.window.kit.widgets import (
    Index,
    button,
    column,
    describe,
    heading,
    label,
    row,
    tooltip,
)
from digitpad_app.window.lab.canvas import see_through
from digitpad_app.wording import plural

_ROLE = Qt.ItemDataRole
_NO_PARENT = QModelIndex()
_NARROWEST_MATRIX = 220


class _Counts(QAbstractTableModel):
    def __init__(self, scores: Scores, parent: QWidget) -> None:
        super().__init__(parent)
        self._scores = scores
        counts = scores.confusion.items()
        wrong = (n for true, answers in counts for read, n in answers.items() if read != true)
        self._worst = max(wrong, default=1)

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._scores.labels)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return self.rowCount(parent)

    def cell(self, index: Index) -> tuple[str, str]:
        return self._scores.labels[index.row()], self._scores.labels[index.column()]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        name = self._scores.labels[section]
        room = 10 if orientation == Qt.Orientation.Vertical or len(self._scores.labels) < 5 else 3
        answers: dict[int, str] = {_ROLE.DisplayRole: name[:room], _ROLE.ToolTipRole: tooltip(name)}
        return answers.get(role)

    def data(self, index: Index, role: int = 0) -> Any:
        true, read = self.cell(index)
        count = self._scores.confusion.get(true, {}).get(read, 0)
        if role == _ROLE.BackgroundRole and count:
            if true == read:
                return see_through(theme.colours().good, 0.25)
            return see_through(theme.colours().bad, 0.1 + 0.4 * count / self._worst)
        words = f"{plural(count, 'sample')} of {true} read as {read}"
        answers: dict[int, object] = {
            _ROLE.DisplayRole: str(count or ""),
            _ROLE.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter,
            _ROLE.ToolTipRole: tooltip(words),
            _ROLE.AccessibleTextRole: words,
        }
        return answers.get(role)


class ConfusionView(QWidget):
    wanted = Signal(int)
    """The test sample to open on the pad."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__()
        self._outcome = outcome
        self._listed: list[int] = []
        self._counts = _Counts(outcome.scores, self)
        self.matrix = self._make_matrix()
        self.samples, self.neighbours = TileView(32, footers=False), TileView(32)
        short = all(len(name) < 3 for name in outcome.scores.true.tolist())
        self.samples.allow_sides(96, 64, 32 if short else 64)
        self.neighbours.allow_sides(128, 96, 64, 32)
        describe(self.samples, "Samples", "Select one to see its nearest training samples.")
        self.samples.placeholder = "Click a cell with a number to see its samples."
        describe(self.neighbours, "The sample, then its neighbours")
        self.samples_title, self.sample_title = heading(""), label(wrap=True)
        self._all_wrong = button("All errors", self.matrix.clearSelection)
        self.to_pad = button("Open on the pad", self._want, "Or double-click the sample.")
        if outcome.test.is_table:
            self.to_pad.hide()
        self.samples.doubleClicked.connect(self.to_pad.click)
        self.matrix.selectionModel().selectionChanged.connect(self._list_samples)
        self.samples.selectionModel().selectionChanged.connect(self._open_sample)

        left = column(label("Rows: the true label. Columns: the answer.", muted=True), self.matrix)
        right = column(row(self.samples_title, None, self._all_wrong))
        right.addWidget(self.samples, 2)
        right.addWidget(self.sample_title)
        right.addWidget(self.neighbours, 3)
        right.addWidget(self.to_pad)
        layout = row()
        layout.addLayout(left, 3)
        layout.addLayout(right, 2)
        layout.setSpacing(theme.SPACING)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)
        self._list_samples()

    def _make_matrix(self) -> QTableView:
        matrix = QTableView()
        describe(matrix, "Confusion matrix")
        matrix.setModel(self._counts)
        matrix.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        matrix.setTabKeyNavigation(False)
        matrix.setTextElideMode(Qt.TextElideMode.ElideNone)
        counts = self._outcome.scores.confusion.values()
        digits = len(str(max(max(answers.values()) for answers in counts)))
        side = self.fontMetrics().horizontalAdvance("0" * max(digits, 3)) + 10
        for header in (matrix.horizontalHeader(), matrix.verticalHeader()):
            header.setMinimumSectionSize(self.fontMetrics().height() + 6)
            header.setSectionsClickable(False)
        matrix.horizontalHeader().setDefaultSectionSize(side)
        matrix.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        matrix.verticalHeader().setMaximumSectionSize(3 * side)
        needed = matrix.verticalHeader().sizeHint().width() + matrix.horizontalHeader().length()
        if needed < 2 * _NARROWEST_MATRIX * theme.scaled(100) / 100:  # else it scrolls
            matrix.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        matrix.setMinimumWidth(min(needed + 4, _NARROWEST_MATRIX))
        return matrix

    def _list_samples(self) -> None:
        selected = self.matrix.selectedIndexes()
        cell = self._counts.cell(selected[0]) if selected else None
        self._listed = self._outcome.rows(cell)
        self._all_wrong.setEnabled(cell is not None)
        count = len(self._listed)
        title = f"{count:,} of {cell[0][:12]} read as {cell[1][:12]}" if cell else None
        self.samples_title.setText(title or plural(count, "error"))
        names = self._outcome.test.ids[self._listed].tolist()
        self.samples.show_tiles(names, lambda at: _tile(self._outcome.sample(self._listed[at])))
        if self._listed:
            self.samples.select_row(0)
        self._open_sample()

    def _want(self) -> None:
        self.wanted.emit(self._listed[self.samples.selected_rows()[0]])

    def _open_sample(self) -> None:
        selected = self.samples.selected_rows()
        self.to_pad.setEnabled(bool(selected) and not self._outcome.test.is_table)
        tiles, title = [], ""
        if selected:
            at = self._listed[selected[0]]
            sample, read = self._outcome.sample(at), self._outcome.scores.predicted[at]
            title = (
                f"{sample.name[-40:]} is {sample.label}, and was read as {read}: {sample.values}"
            )
            tiles = [_tile(sample, "sample")]
            tiles += [_tile(n, distance_text(n.distance)) for n in self._outcome.neighbours(at)]
        self.sample_title.setText(title)
        self.neighbours.show_tiles([tile.tip for tile in tiles], tiles.__getitem__)


def _tile(shown: Shown, footer: str = "") -> Tile:
    tip = f"{shown.label}: {shown.name}\n{shown.values}".strip()
    return Tile(shown.picture, shown.label, footer=footer, tip=tip)
