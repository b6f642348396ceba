"""What the keys do to the selected number: accept, correct, add, remove and teach."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLineEdit

from digitpad.ink import Box
from digitpad.sheets import TURN, Entry, boxes, entry_for, stands_for_page
from digitpad_app.window.folder.stack import Stack
from digitpad_app.window.folder.table import Spot
from digitpad_app.window.folder.table_view import ResultsView
from digitpad_app.window.kit.widgets import bind_keys

_PAUSES = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)


class Target(NamedTuple):
    place: int
    entry: Entry
    name: str
    """Of its edit."""


class Checker(QObject):
    changed = Signal()
    """Typing has begun or ended."""
    told = Signal(str)

    def __init__(self, stack: Stack, table: ResultsView, field: QLineEdit) -> None:
        super().__init__(table)
        self._stack, self._table, self._field = stack, table, field
        self._typing: Target | None = None
        stack.edited.connect(self._show_edit)
        stack.cleared.connect(self._drop_typing)
        table.typed.connect(self.type)
        field.textEdited.connect(self._hold_target)
        field.returnPressed.connect(self.accept)
        field.installEventFilter(self)
        bind_keys(field, self._cancel, "Esc")
        bind_keys(table, self.accept, "Return", "Enter")
        bind_keys(table, partial(self.go_to_doubtful, 1), "Space")
        bind_keys(table, partial(self.go_to_doubtful, -1), "Shift+Space")
        bind_keys(table, partial(table.go_to_page, 1), "PgDown")
        bind_keys(table, partial(table.go_to_page, -1), "PgUp")
        bind_keys(table, self.type, "F2")
        bind_keys(table, self.remove, "Delete")
        bind_keys(table, self.revert, "Backspace")
        bind_keys(table, self.add_after, "Insert", "Ctrl+I")

    @property
    def is_typing(self) -> bool:
        return self._typing is not None

    @property
    def target(self) -> Target | None:
        """While the user types it stays the same, even if the page is read again meanwhile."""
        spot = self._table.spot
        if self._typing or not spot or not (entry := self._table.results.entry(spot)):
            return self._typing
        return Target(spot.place, entry, self._stack.name_of(spot.place, entry))

    def go_to_doubtful(self, step: int = 1) -> None:
        if spot := self._table.results.next_doubtful(self._table.currentIndex(), step):
            self._table.go_to(spot)
        else:
            more = " so far" if self._stack.busy else ". Ctrl+E saves a workbook"
            self.told.emit(f"Nothing is left to check{more}.")

    def type(self, first: str | None = None, target: Target | None = None) -> None:
        """Start with `first` in place of the text, or else with all of it selected."""
        if target := target or self.target:
            self._typing = target
            self._field.setEnabled(True)
            self._field.setText(target.entry.text if first is None else first)
            self._field.setFocus()
            self._field.selectAll() if first is None else self._field.deselect()
            self.changed.emit()

    def add(self, box: Box) -> None:
        """Ask what is written in a box that the user has drawn on the page in view."""
        self.finish_typing()
        if not (spot := self._table.spot):
            return
        sheet = self._stack.items[spot.place].sheet
        if boxes.contains(boxes.scaled(sheet.region, *sheet.size), boxes.centre(box)):
            entry = entry_for(sheet, box)
            self.type(None, Target(spot.place, entry, self._stack.name_of(spot.place, entry)))
        else:
            self.told.emit("That is outside the region. Press Region to read whole pages again.")

    def add_after(self) -> None:
        """Without a mouse: in a narrow box to the right of the selected number."""
        if target := self.target:
            _, top, right, bottom = target.entry.box
            if target.entry.cell_box or stands_for_page(target.entry):
                self.type()
            else:
                step, width = (bottom - top) / 8, self._stack.items[target.place].sheet.size[0]
                self.add(
                    (min(right + step, width - step), top, min(right + 3 * step, width), bottom)
                )

    def accept(self) -> None:
        """Keep what the field says, and go to the next doubt; from a sure number, go down."""
        if target := self.confirm():
            self.go_to_doubtful() if target.entry.doubtful else self._table.go_down()

    def confirm(self) -> Target | None:
        """Keep what the field says, changed or not. Returns the target as it was before."""
        target = self.target
        if target and not self.finish_typing() and (target.entry.text or target.entry.doubtful):
            self._stack.edit(target.place, target.name, target.entry.text, "Accept")
        self._table.setFocus()
        return target

    def finish_typing(self) -> bool:
        """Keep what has been typed, and say whether that was a change."""
        target, self._typing, text = self._typing, None, self._field.text().strip()
        if not target:
            return False
        if is_change := text != target.entry.text:
            self._stack.edit(target.place, target.name, text, "Correct")
        self.changed.emit()
        return is_change

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """`editingFinished` would miss a single key, which `type` sets and nobody edits."""
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in _PAUSES:
            self.finish_typing()
        return False

    def remove(self) -> None:
        if (target := self.target) and (target.entry.text or target.entry.doubtful):
            self._stack.edit(target.place, target.name, "", "Remove")
            successor = self.target  # the next number may have moved into its place
            if target.entry.doubtful and not (successor and successor.entry.doubtful):
                self.go_to_doubtful()

    def revert(self) -> None:
        if target := self.target:
            self._stack.edit(target.place, target.name, None, "Put back")

    def _hold_target(self) -> None:
        self._typing = self.target

    def _drop_typing(self) -> None:
        self._typing = None

    def _cancel(self) -> None:
        self._drop_typing()
        self._table.setFocus()
        self.changed.emit()

    def _show_edit(self, place: int, name: str) -> None:
        """So that an undo is seen."""
        rows, spot = self._stack.items[place].sheet.rows, self._table.spot
        for r, row in enumerate(rows if name != TURN else ()):
            for c, entry in enumerate(row.entries):
                if self._stack.name_of(place, entry) == name:
                    self._table.go_to(Spot(place, r, c))
                    return
        if not spot or spot.place != place:
            self._table.go_to(Spot(place, 0))
