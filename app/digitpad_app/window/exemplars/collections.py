"""Making, opening, switching, renaming and deleting collections."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

import digitpad.store
from digitpad.progress import Progress
from digitpad.store import MAX_TEXT_LENGTH, Store, checked_text
from digitpad_app.window.kit.data_sets import SET_FILES
from digitpad_app.window.kit.dialogs import choose_file, confirm, show_dialog
from digitpad_app.window.kit.widgets import choice_box, describe, form
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker
from digitpad_app.wording import plural

_STARTS = {"": "Nothing: only what I teach", "builtin": "The built-in digits, and what I teach"}
_BOX_HELP = "A collection keeps the samples that you teach. The Teach menu renames and exports it."


class Collections(QObject):
    def __init__(self, window: QWidget, session: Session, importer: Worker) -> None:
        super().__init__(window)
        self._window, self._session, self._importer = window, session, importer
        self.box: QComboBox = choice_box("Collection", {}, _BOX_HELP)
        self.box.activated.connect(self._choose)
        session.samples_changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        snapshot = self._session.snapshot
        self.box.clear()
        for each in snapshot.collections:
            self.box.addItem(f"{each.name} ({each.samples:,})" if each.samples else each.name)
        self.box.addItems(["New collection…", "Open from a file…"])
        names = [each.name for each in snapshot.collections]
        current = snapshot.collection.name
        self.box.setCurrentIndex(names.index(current) if current in names else 0)

    def _choose(self, place: int) -> None:
        session, known = self._session, self._session.snapshot.collections
        if place >= len(known):
            self._list()
            (self.ask_new, self.ask_to_open)[place - len(known)]()
        elif known[place].name != session.snapshot.collection.name:
            session.use_store(Store(session.store.path, known[place].name))

    def ask_new(self) -> None:
        name = QLineEdit(maxLength=MAX_TEXT_LENGTH)
        labels = QLineEdit(placeholderText="optional, with spaces between: A B star")
        start = choice_box("Start from", _STARTS)
        fields = form({"Name": name, "Labels": labels, "Start from": start})

        def create() -> None:
            self.create(name.text(), bool(start.currentData()), labels.text().split())

        text = "A collection is a classifier of your own, with its own samples."
        show_dialog(self._window, "New collection", text, fields, action="Create", then=create)
        name.setFocus()

    def create(self, name: str, builtin: bool, labels: list[str]) -> None:
        session = self._session

        def write() -> Store:
            for label in labels:
                checked_text(label, "label")
            store = Store(session.store.path, name)
            store.collection.create(builtin)
            return store

        def use(store: Store) -> None:
            session.use_store(store)
            session.labels.declare(labels)

        session.change_samples(write, use)

    def ask_to_open(self) -> None:
        choose_file(self._window, "Open as a new collection", SET_FILES, self.open)

    def open(self, path: Path) -> None:
        session = self._session

        def read(progress: Progress) -> tuple[Store, str]:

            store, done = digitpad.store.open_collection(session.store, path, progress=progress)
            text = f"Opened {store.collection.info().name}, with {plural(done.added, 'sample')}"
            return store, text + (f"; {len(done.damaged):,} damaged." if done.damaged else ".")

        def use(result: tuple[Store, str]) -> None:
            session.use_store(result[0])
            session.told.emit(result[1])

        self._importer.run(read, use)

    def ask_to_rename(self) -> None:
        session = self._session
        name = QLineEdit(session.snapshot.collection.name, maxLength=MAX_TEXT_LENGTH)
        describe(name, "New name")

        def rename() -> None:
            session.change_samples(partial(session.store.collection.rename, name.text()))

        show_dialog(self._window, "Rename the collection", name, action="Rename", then=rename)
        name.selectAll()
        name.setFocus()

    def ask_to_delete(self) -> None:
        session, info = self._session, self._session.snapshot.collection
        question = (
            f"Delete {info.name} and its {plural(info.samples, 'sample')}? This cannot be undone. "
            "Export the samples first if you may want them back."
        )

        def delete() -> None:
            store = session.store
            session.change_samples(store.collection.delete, partial(leave, store))

        def leave(store: Store, _: None) -> None:
            session.use_store(Store(store.path))
            session.told.emit(f"Deleted {info.name}.")

        confirm(self._window, "Delete", question, delete)
