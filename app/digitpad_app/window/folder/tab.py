"""A folder's answers beside the selected row's neighbours."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QModelIndex, QSize, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QHeaderView, QTableView, QWidget

from digitpad import InputError
from digitpad.progress import Progress
from digitpad.store.corrections import Corrections, PageKey
from digitpad.store.spreadsheet import write_csv
from digitpad_app.window.answer.prediction_view import PredictionView
from digitpad_app.window.folder.rows import TEXT, Row, read_page, read_rows
from digitpad_app.window.folder.table import CORRECTION, FILE, THUMBNAIL, FolderTable
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.dialogs import choose_target
from digitpad_app.window.kit.widgets import (
    ProgressRow,
    bind_keys,
    button,
    column,
    describe,
    flexible,
    label,
    row,
)
from digitpad_app.window.model.engine import Answer
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker
from digitpad_app.wording import plural

_HINT = "A digit key corrects the row. F2 types more, and Enter opens it on the pad."


class FolderTab(QWidget):
    row_opened = Signal(object, int)
    """A file and its page, to be shown on the pad."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._setup = session, session.setup
        self._paths: list[Path] = []
        self._arrived: list[Row] = []
        self._problems: set[str] = set()
        self._corrections = Corrections()
        self.unsaved: set[PageKey] = set()
        """Corrections that are neither on the disk nor exported, so closing would lose them."""
        self._finished = False
        self._current: Row | None = None
        self.reader, self._inspector, self.writer = Worker(self), Worker(self), Worker(self)
        self.table = QTableView()
        self.model = FolderTable(self.table)
        self.history = self.model.history
        self.summary = flexible(label())
        self.doubtful = QCheckBox("Only doubtful")
        describe(self.doubtful, "Only doubtful rows", "Hide the rows whose verdict is sure.")
        self.export = button("Export CSV…", self._choose_target, "Save all rows and corrections.")
        self.progress = ProgressRow(self.reader)
        self.view = PredictionView()
        self.view.setFixedWidth(400)
        self._set_up_table()
        self._lay_out()

        self.reader.progressed.connect(self._collect)
        self.reader.busy_changed.connect(self._collect)
        self._inspector.failed.connect(self.view.show_problem)
        for worker in (self.reader, self.writer):
            worker.failed.connect(session.warned)
        self.doubtful.toggled.connect(self.model.filter)
        self.model.corrected.connect(self._save_correction)
        self.model.modelReset.connect(self._select_again)
        session.settings_changed.connect(self._follow_settings)
        session.train_changed.connect(self._follow_settings)
        self.setFocusProxy(self.table)

    def _set_up_table(self) -> None:
        table = self.table
        table.setModel(self.model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        table.setTabKeyNavigation(False)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(THUMBNAIL + 6)
        table.horizontalHeader().setMinimumSectionSize(
            self.fontMetrics().horizontalAdvance("not a digit") + 12
        )
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("Confidence") + 24
        )
        table.horizontalHeader().setSectionResizeMode(FILE, QHeaderView.ResizeMode.Stretch)
        table.sortByColumn(FILE, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        describe(table, "Files and their answers")
        table.selectionModel().currentRowChanged.connect(self._inspect)
        table.doubleClicked.connect(self._open_unless_editing)
        bind_keys(table, self._open_row, "Return", "Enter")
        bind_keys(table, self._edit_row, "F2")
        bind_keys(table, partial(self._correct, ""), "Delete", "Backspace")

    def _lay_out(self) -> None:
        again = button("Read again", self._read, "Read the files anew, with what you have taught.")
        left = column(
            row(self.summary, self.doubtful),
            self.table,
            self.progress,
            row(flexible(label(_HINT, muted=True), lines=2), again, self.export),
        )
        layout = row(left, self.view)
        layout.setSpacing(theme.SPACING)
        layout.setContentsMargins(theme.SPACING, theme.SPACING, theme.SPACING, 0)
        self.setLayout(layout)

    def open(self, paths: list[Path]) -> None:
        self._paths = paths
        self._read()

    def _read(self) -> None:
        setup = self._setup = self._session.setup
        paths = self._paths
        arrived: list[Row] = []  # filled by the job, so a cancelled one leaves its rows

        problems = self._problems = set()

        def read(progress: Progress) -> None:
            for each in read_rows(setup, paths, progress, problems.add):
                arrived.append(each)

        self._arrived, self._finished = arrived, False
        self.model.clear()
        self.reader.run(read, self._finish)
        self._collect()

    def _collect(self) -> None:
        self.model.extend(self._arrived[len(self.model.rows) :])
        if self.model.shown and self._current is None:
            self.table.selectRow(0)
        self._show_summary()

    def _finish(self, _: None) -> None:
        self._finished = True
        for problem in self._problems:
            self._session.warned.emit(problem)
        self._collect()
        if self.table.state() != QAbstractItemView.State.EditingState:
            if self.table.currentIndex().row() == 0:  # the user has not gone anywhere yet
                self._current = None
            self.model.arrange()

    def _show_summary(self) -> None:
        rows = self.model.rows
        doubtful = sum(each.doubtful for each in rows)
        state = "" if self._finished else "Reading: " if self.reader.busy else "Stopped: "
        self.summary.setText(f"{state}{plural(len(rows), 'image')}, {doubtful:,} doubtful")
        self.export.setEnabled(bool(rows) and not self.reader.busy)

    def _follow_settings(self) -> None:
        if self.isVisible() and self._setup is not self._session.setup:
            self._read()

    def showEvent(self, event: QEvent) -> None:
        self._follow_settings()

    def _select_again(self) -> None:
        shown, current = self.model.shown, self._current
        if shown:
            self.table.selectRow(next((n for n, each in enumerate(shown) if each is current), 0))
            self.table.doItemsLayout()  # or it would scroll by the sizes of the old rows
            self.table.scrollTo(self.table.currentIndex())
        else:
            self._inspect(QModelIndex())

    def _inspect(self, index: QModelIndex) -> None:
        current = self._current = self.model.shown[index.row()] if index.isValid() else None
        self._inspector.cancel()
        self.view.show_prediction(None, self._setup.settings)
        if current and current.error:
            self.view.show_problem(current.error)
        elif current:
            read = partial(read_page, self._setup, current.file, current.page_index)
            self._inspector.run(lambda _: read(), self._show_answer)

    def _show_answer(self, answer: Answer) -> None:
        self.view.show_answer(answer, answer.first_choice, "no ink found")

    def press_digit(self, digit: str) -> None:
        self._correct(digit)
        self.table.selectRow(self.table.currentIndex().row() + 1)

    def _correct(self, text: str) -> None:
        if self._current:
            self.model.correct(self.table.currentIndex().row(), text)

    def _save_correction(self, key: PageKey, text: str) -> None:
        def save(_: Progress) -> str | None:
            try:
                self._corrections.update(key, {TEXT: text or None})
            except InputError as error:
                return str(error)
            return None

        def done(problem: str | None) -> None:
            if problem:
                self.unsaved.add(key)
                self._session.warned.emit(f"{problem}. Export the table to keep them.")
            else:
                self.unsaved.discard(key)

        self._session.store_writer.queue(save, done)  # the window waits for it before closing

    def _edit_row(self) -> None:
        if self._current:
            self.table.edit(self.table.currentIndex().siblingAtColumn(CORRECTION))

    def _open_unless_editing(self, index: QModelIndex) -> None:
        if index.column() != CORRECTION:
            self._open_row()

    def _open_row(self) -> None:
        if self._current:
            self.row_opened.emit(Path(self._current.file), self._current.page_index)

    def _choose_target(self) -> None:
        choose_target(self, "Export the table", "answers.csv", self.export_to)

    def export_to(self, path: Path) -> None:
        rows, covered = list(self.model.csv_rows()), {each.key for each in self.model.rows}

        def done(_: object) -> None:
            self.unsaved -= covered
            self._session.told.emit(f"Saved {plural(len(rows) - 1, 'row')} in {path}")

        self.writer.queue(lambda _: write_csv(path, rows, overwrite=True), done)
