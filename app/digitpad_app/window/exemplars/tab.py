"""A grid of all exemplars, with filters, beside each label's portrait."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QWidget

from digitpad.arrays import Array
from digitpad.bitmap import unpack
from digitpad.datasets import BUILTIN, TAUGHT
from digitpad.recognition import Portrait, by_typicality
from digitpad_app.window.answer.neighbours import SOURCE_NAMES
from digitpad_app.window.exemplars.catalogue import HIDDEN, Catalogue
from digitpad_app.window.exemplars.edits import Edits
from digitpad_app.window.exemplars.portraits import PortraitsView
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.dialogs import ask_label
from digitpad_app.window.kit.tile import Tile
from digitpad_app.window.kit.tiles import TileView
from digitpad_app.window.kit.widgets import (
    bind_keys,
    button,
    choice_box,
    column,
    describe,
    flexible,
    label,
    row,
    tool_button,
)
from digitpad_app.window.model.history import History
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker
from digitpad_app.wording import plural

_ORDERS = {"": "As stored", "most": "Most typical first", "least": "Least typical first"}
_MOST_AT_ONCE = 200
_IF_NONE = {
    TAUGHT: "To teach a sample, draw it and press its label's key.",
    HIDDEN: "To stop an exemplar from voting, select it and press Hide.",
}


class ExemplarsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.history = History(self)
        self._edits = Edits(session, self.history)
        self._catalogue: Catalogue | None = None
        self._rows: Array = np.empty(0, np.int64)
        self._ranked: list[Portrait] = []
        self._stale = True
        self._loader, self._painter = Worker(self), Worker(self)
        self.label = choice_box("Label", {}, "Show the exemplars of one label.")
        self.source = choice_box("Source", {}, "Show the exemplars from one source.")
        self.order = choice_box("Order", _ORDERS, "Odd exemplars are the least typical ones.")
        self.order.setMinimumContentsLength(14)
        self.count = flexible(label(muted=True))
        self.portraits = PortraitsView()
        self.grid = TileView()
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.grid.placeholder = "Getting ready…"
        describe(self.grid, "Exemplars")
        self.relabel = button("Relabel…", self._ask_label, "Or press the right digit.")
        self.delete = button("Delete", self._delete, "Delete the selected samples of your own.")
        self.hide_button = button("Hide", self._toggle_hidden, "A hidden exemplar does not vote.")

        self.label.activated.connect(self._list)
        self.order.activated.connect(self._list)
        self.source.activated.connect(self._list_and_portray)
        self.portraits.clicked.connect(self._choose_portrait)
        self.portraits.activated.connect(self._choose_portrait)
        self.grid.selectionModel().selectionChanged.connect(self._enable_buttons)
        bind_keys(self.grid, self._delete, "Delete", "Backspace")
        self._loader.failed.connect(session.warned)
        session.samples_changed.connect(self._mark_stale)
        session.train_changed.connect(self._mark_stale)
        self.setFocusProxy(self.grid)
        self._enable_buttons()

    def lay_out(self, actions: dict[str, QAction]) -> None:
        whole = [tool_button(actions[name]) for name in ("export", "import_file", "forget_all")]
        own = row(self.relabel, self.delete, self.hide_button, tool_button(actions["undo"]))
        own.addStretch()
        own.addLayout(row(*whole))
        filters = row(self.label, self.source, self.order, self.count)
        layout = row(self.portraits, column(filters, self.grid, own))
        layout.setContentsMargins(theme.SPACING, theme.SPACING, theme.SPACING, 0)
        self.setLayout(layout)

    def _mark_stale(self) -> None:
        self._stale = True
        if self.isVisible():
            self._load()

    def showEvent(self, event: QEvent) -> None:
        if self._stale:
            self._load()

    def _load(self) -> None:
        self._stale = False
        self._loader.run(partial(Catalogue.load, self._session.setup), self._show_catalogue)

    def _show_catalogue(self, catalogue: Catalogue) -> None:
        selected, scrolled = set(self._selected()), self.grid.verticalScrollBar().value()
        self._catalogue = catalogue
        _refill(self.label, {"": "All labels"} | {each: each for each in catalogue.labels})
        sources = {each: SOURCE_NAMES[each] for each in (TAUGHT, *catalogue.sources)}
        _refill(self.source, {"": "All sources", **sources, HIDDEN: "hidden"})
        self._list_and_portray(then=partial(self._restore, selected, scrolled))

    def _list_and_portray(self, _: int = 0, then: Callable[[], None] = lambda: None) -> None:
        def show(portraits: list[Portrait]) -> None:
            self._ranked = portraits
            self.portraits.show_portraits(portraits)
            self.portraits.highlight(self.label.currentData())
            if self.order.currentData():
                self._list()
                then()

        if self._catalogue:
            self._ranked = []  # the portraits on screen count rows of an older list
            self._list()
            then()
            self._painter.run(partial(self._catalogue.portraits, self.source.currentData()), show)

    def _list(self) -> None:
        catalogue = self._catalogue
        wanted, order = self.label.currentData(), self.order.currentData()
        if catalogue is None:
            return
        if order and self._ranked:
            rows = by_typicality(self._ranked, wanted, most_first=order == "most")
        else:
            rows = catalogue.rows(wanted, self.source.currentData())
        self._rows = rows
        names = catalogue.exemplars.ids[rows].tolist()
        self.grid.show_tiles(names, lambda place: _tile(catalogue, rows[place]))
        self.portraits.highlight(wanted)
        self.count.setText(plural(len(rows), "exemplar"))
        self.grid.placeholder = _IF_NONE.get(self.source.currentData(), "None of these.")
        self._enable_buttons()

    def _restore(self, ids: set[str], scrolled: int) -> None:
        """The selection follows ids, wherever they are now."""
        assert self._catalogue
        if ids:
            selection, index = QItemSelection(), self.grid.model().index
            shown = self._catalogue.exemplars.ids[self._rows]
            for place in np.flatnonzero(np.isin(shown, list(ids)))[:_MOST_AT_ONCE].tolist():
                selection.select(index(place, 0), index(place, 0))
            flags = QItemSelectionModel.SelectionFlag
            self.grid.selectionModel().select(selection, flags.Select)
            if not selection.isEmpty():
                self.grid.selectionModel().setCurrentIndex(selection.indexes()[0], flags.NoUpdate)
        self.grid.doItemsLayout()
        self.grid.verticalScrollBar().setValue(scrolled)

    def _choose_portrait(self, index: QModelIndex) -> None:
        chosen = self.portraits.portraits[index.row()].label
        self.label.setCurrentIndex(max(self.label.findData(chosen), 0))
        self._list()

    def _selected(self, own: bool | None = None) -> dict[str, str]:
        """Labels by id: of the user's own samples, of the others, or of both."""
        if self._catalogue is None:
            return {}
        exemplars, rows = self._catalogue.exemplars, self._rows[self.grid.selected_rows()]
        if own is not None:
            rows = rows[(exemplars.sources[rows] == TAUGHT) == own]
        return dict(zip(exemplars.ids[rows].tolist(), exemplars.labels[rows].tolist(), strict=True))

    def _all_hidden(self, ids: list[str]) -> bool:
        return bool(ids and self._catalogue and self._catalogue.hidden.issuperset(ids))

    def _enable_buttons(self) -> None:
        others = list(self._selected(own=False))
        for each in (self.relabel, self.delete):
            each.setEnabled(bool(self._selected(own=True)))
        self.hide_button.setEnabled(bool(others) and self._session.setup.train == BUILTIN)
        self.hide_button.setText("Show" if self._all_hidden(others) else "Hide")

    def press_digit(self, digit: str) -> None:
        if own := self._selected(own=True):
            self._edits.relabel(own, digit)

    def _ask_label(self) -> None:
        relabel = partial(self._edits.relabel, self._selected(own=True))
        ask_label(self, "Relabel", "Relabel", relabel)

    def _delete(self) -> None:
        if own := self._selected(own=True):
            self._edits.delete(list(own))

    def _toggle_hidden(self) -> None:
        ids = list(self._selected(own=False))
        if len(ids) > _MOST_AT_ONCE:
            self._session.warned.emit(f"Select at most {_MOST_AT_ONCE} exemplars at a time.")
        elif self._all_hidden(ids):
            self._edits.set_hidden(ids, False)
        elif self._catalogue:
            self._edits.set_hidden([id for id in ids if id not in self._catalogue.hidden], True)


def _refill(box: QComboBox, choices: dict[str, str]) -> None:
    chosen = box.currentData()
    box.clear()
    for value, text in choices.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))


def _tile(catalogue: Catalogue, row: int) -> Tile:
    exemplars = catalogue.exemplars
    id, source = str(exemplars.ids[row]), str(exemplars.sources[row])
    hidden, writer = id in catalogue.hidden, catalogue.writers.get(id)
    return Tile(
        unpack(exemplars.packed[row]),
        str(exemplars.labels[row]),
        footer="hidden" if hidden else writer or SOURCE_NAMES[source],
        tip=f"{exemplars.labels[row]} ({writer or SOURCE_NAMES[source]})\n{id}",
        own=source == TAUGHT,
        faded=hidden,
    )
