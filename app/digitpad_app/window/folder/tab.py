"""Each page's picture beside the table of results, and the selected number under that."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QProgressBar, QPushButton, QSplitter, QWidget

from digitpad import InputError
from digitpad.ink import Box, union
from digitpad.sheets import Sheet, boxes, marks_of
from digitpad.store import PageKey
from digitpad_app.window.folder.checker import Checker
from digitpad_app.window.folder.detail import Detail
from digitpad_app.window.folder.export import Exporter
from digitpad_app.window.folder.inspector import Inspector
from digitpad_app.window.folder.page_view import PageView
from digitpad_app.window.folder.stack import Stack
from digitpad_app.window.folder.table import FIRST_CELL, Spot, state_words
from digitpad_app.window.folder.table_view import ResultsView
from digitpad_app.window.folder.teaching import Teacher
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import (
    ProgressRow,
    bind_keys,
    button,
    column,
    describe,
    flexible,
    label,
    panel,
    row,
)
from digitpad_app.window.model.libraries import import_engine
from digitpad_app.window.model.session import Session
from digitpad_app.wording import plural

if TYPE_CHECKING:
    from digitpad.finder import Writing

_HINT = (
    "Space goes to the next doubtful number. Enter accepts it, typing corrects it and Delete "
    "removes it. Drag round a missed number to add it."
)
_REGION_HINT = (
    "Drag round the part to read on every page. Or move the frame with the arrow keys, size it "
    "with Shift, and press Enter."
)


class FolderTab(QWidget):
    row_opened = Signal(object, int)
    """A file and its page, to be shown on the pad."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.stack = stack = Stack(self, session)
        self.history = stack.history
        self.table, self.page, self.detail = ResultsView(stack), PageView(), Detail()
        self.checker = Checker(stack, self.table, self.detail.field)
        self.exporter = Exporter(self, stack, session)
        self._inspector, self._teacher = Inspector(stack), Teacher(stack, session)
        self._is_sorted = False
        self.summary, self.source = flexible(label()), flexible(label(muted=True))
        self.checked = QProgressBar(textVisible=False)
        describe(self.checked, "Doubtful numbers checked")
        self.doubtful = QCheckBox("Only doubtful")
        describe(self.doubtful, "Only doubtful rows", "Hide the rows that need no check.")
        self.region = self._button(
            "Region", self._switch_region, "Ctrl+L", "Read the same part of every page."
        )
        self.region.setCheckable(True)
        self.expect = QLineEdit(placeholderText="Expect: [0-9]{8}")
        describe(self.expect, "Expect", "A regular expression. Numbers that differ are flagged.")
        self.progress = ProgressRow(stack.reader)
        self._lay_out()
        self._connect()
        self.setFocusProxy(self.table)

    def _button(self, text: str, action: Callable[[], object], keys: str, tip: str) -> QPushButton:
        sequence = QKeySequence(keys)
        shown = sequence.toString(QKeySequence.SequenceFormat.NativeText)
        made = button(text, action, f"{tip} ({shown})")
        QShortcut(sequence, self).activated.connect(made.click)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the next key is for the table again
        return made

    def _lay_out(self) -> None:
        turn = self._button("Turn", self.turn, "Ctrl+R", "Turn this page clockwise.")
        teach = self._button("Teach", self.teach, "Ctrl+T", "Learn this number's corrected digits.")
        again = self._button("Read again", self._open_again, "F5", "Open the files anew.")
        self.export_workbook, self.export_table = (
            self._button(text, partial(self._export, suffix), keys, tip)
            for text, suffix, keys, tip in (
                ("Export XLSX…", ".xlsx", "Ctrl+E", "Save a workbook, with tables as grids."),
                ("Export CSV…", ".csv", "Ctrl+Shift+E", "Save a row for each number and cell."),
            )
        )
        self.checked.setFixedWidth(80)
        self.expect.setMaximumWidth(170)
        left = column(row(self.source, turn, self.region, self.expect))
        left.addWidget(self.page, 1)
        right = column(row(self.summary, self.checked, self.doubtful), self.table, self.detail)
        halves = QSplitter(childrenCollapsible=False, handleWidth=theme.SPACING)
        for half in (left, right):
            halves.addWidget(panel(half))
        halves.setSizes([4300, 5700])
        hint = flexible(label(_HINT, muted=True), lines=2)
        layout = column(
            self.progress, row(hint, teach, again, self.export_table, self.export_workbook)
        )
        layout.insertWidget(0, halves, 1)
        layout.setContentsMargins(theme.SPACING, theme.SPACING, theme.SPACING, 0)
        self.setLayout(layout)

    def _connect(self) -> None:
        session, stack, table = self._session, self.stack, self.table
        for signal in (table.moved, stack.changed, self.checker.changed, self._inspector.loaded):
            signal.connect(self._show_selection)
        for signal in (session.settings_changed, session.train_changed, session.samples_changed):
            signal.connect(self._follow_session)
        stack.state_changed.connect(self._show_state)
        self.checker.told.connect(session.told)
        self.doubtful.toggled.connect(table.results.filter)
        self.expect.editingFinished.connect(self._use_expectation)
        self.expect.returnPressed.connect(table.setFocus)
        self.page.picked.connect(self._pick)
        self.page.dragged.connect(self._use_box)
        self.page.frame_dropped.connect(self._use_region)
        self.progress.cancel_button.clicked.connect(table.setFocus)
        table.doubleClicked.connect(self._open_or_type)
        bind_keys(table, self._open_on_pad, "Ctrl+Return", "Ctrl+Enter")
        bind_keys(table, self._copy, "Ctrl+C")

    @property
    def unsaved(self) -> set[PageKey]:
        return self.stack.unsaved

    @property
    def _place(self) -> int:
        return self.table.spot.place if self.table.spot else 0

    def open(self, paths: list[Path], known: "Writing | None" = None) -> None:
        """`known` is the writing of a lone picture, if that has been found already."""
        self.checker.finish_typing()
        self._is_sorted = False
        self.stack.open(paths, known)
        self._use_region(self.stack.options.region)
        self.expect.setText(self.stack.options.expect or "")

    def _open_again(self) -> None:
        if self.stack.paths:
            self.open(self.stack.paths)

    def _follow_session(self) -> None:
        if self.isVisible():
            self.stack.follow_session(self._place)

    def showEvent(self, event: QEvent) -> None:
        self._follow_session()

    def _show_state(self) -> None:
        stack = self.stack
        if stack.finished and not self._is_sorted:
            self._is_sorted = True
            if self.table.spot == Spot(0, 0) and not self.checker.is_typing:
                self.table.spot = None  # the user has not gone anywhere yet
            self.table.results.arrange()
        left, checked = sum(i.left for i in stack.items), sum(i.checked for i in stack.items)
        failed = sum(bool(item.page.error) for item in stack.items)
        state = "Reading: " if stack.busy else "" if stack.finished else "Stopped: "
        text = f"{state}{plural(len(stack.items), 'page')}, {left:,} left to check"
        self.summary.setText(f"{text}, {failed:,} unreadable" if failed else text)
        self.checked.setRange(0, left + checked or 1)
        self.checked.setValue(checked if left else self.checked.maximum() * bool(stack.items))
        for export in (self.export_table, self.export_workbook):
            export.setEnabled(bool(stack.items))

    def _show_selection(self) -> None:
        target, spot, inspector = self.checker.target, self.table.spot, self._inspector
        place = target.place if target else spot.place if spot else len(self.stack.items)
        item = self.stack.items[place] if place < len(self.stack.items) else None
        inspector.look_at(item)
        sheet, entry = item.sheet if item else Sheet(), target.entry if target else None
        turned = f", turned {sheet.turned}°" if sheet.turned else ""
        self.source.setText(f"{item.page.name}{turned}" if item else "")
        self.page.notice = inspector.problem
        self.page.show_page(inspector.picture, sheet, entry)
        detail, reading = self.detail, inspector.reading
        detail.show_picture(inspector.picture, sheet, entry)
        marks = marks_of(entry, reading) if entry and reading else []
        detail.show_marks(marks, item.options.setup.settings.unit if item else "")
        detail.state.setText(state_words(entry) if entry and not inspector.problem else "")
        if not self.checker.is_typing:
            detail.field.setText(entry.text if entry else "")
            detail.field.setEnabled(entry is not None)

    def _pick(self, row: int, column: int) -> None:
        spot = Spot(self._place, row, column)
        self.table.setFocus()
        if not self.table.go_to(spot):
            self.doubtful.setChecked(False)
            self.table.go_to(spot)

    def _use_box(self, box: Box) -> None:
        if self.region.isChecked() and self.stack.options.region is None:
            width, height = self.page.sheet.size
            left, top, right, bottom = (min(n, 1) for n in boxes.scaled(box, 1 / width, 1 / height))
            self._use_region((left, top, right, bottom))
            self._session.told.emit("This part of every page is read. Region again ends that.")
        else:
            self.checker.add(box)

    def _switch_region(self) -> None:
        """The region starts as a frame round the selected cells."""
        chosen = self.table.selected_entries(self._place)
        if not (self.region.isChecked() and chosen):
            self._use_region(None)
            return
        left, top, right, bottom = union(each.cell_box or each.box for each in chosen)
        margin = (chosen[0].box[3] - chosen[0].box[1]) / 2
        self.page.frame((left - margin, top - margin, right + margin, bottom + margin))
        self.page.setFocus()
        self._session.told.emit(_REGION_HINT)

    def _use_region(self, region: Box | None = None) -> None:
        self.table.setFocus()
        self.page.frame(None)
        self.region.setChecked(region is not None)
        self.stack.use(replace(self.stack.options, region=region), self._place)

    def _use_expectation(self) -> None:
        import_engine()
        from digitpad.numbers import expected

        pattern = self.expect.text().strip() or None
        try:
            expected(pattern)
        except InputError as error:
            self._session.warned.emit(str(error))
        else:
            self.stack.use(replace(self.stack.options, expect=pattern), self._place)

    def press_digit(self, digit: str) -> None:
        self.checker.type(digit)

    def turn(self) -> None:
        self.table.setFocus()
        if self.table.spot:
            self.stack.turn(self._place, 90)

    def teach(self) -> None:
        self.checker.confirm()
        if target := self.checker.target:
            self._teacher.teach(target.place, target.entry)

    def _export(self, suffix: str) -> None:
        self.checker.finish_typing()
        self.table.setFocus()
        if self.stack.items:
            self.exporter.ask(suffix)

    def _copy(self) -> None:
        self._session.told.emit(f"Copied {plural(self.table.copy(), 'cell')}.")

    def _open_or_type(self, index: QModelIndex) -> None:
        self._open_on_pad() if index.column() < FIRST_CELL else self.checker.type()

    def _open_on_pad(self) -> None:
        if self.table.spot:
            page = self.stack.items[self._place].page
            self.row_opened.emit(Path(page.file), page.key.page)
