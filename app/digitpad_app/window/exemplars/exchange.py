"""The user's samples as a whole: export, import, and forgetting them all."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

import digitpad.store
from digitpad import Dataset
from digitpad.progress import Progress
from digitpad.store import EXPORT_FORMATS, AlreadyExists
from digitpad_app.window.kit.data_sets import choose_set, findings
from digitpad_app.window.kit.dialogs import choose_target, confirm, confirm_replacing, show_dialog
from digitpad_app.window.kit.widgets import choice_box
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker
from digitpad_app.wording import plural


class Exchange(QObject):
    forgot_all = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.importer = Worker(self)
        self.importer.failed.connect(session.warned)

    def ask_to_export(self) -> None:
        formats = choice_box("Format", EXPORT_FORMATS)

        def choose() -> None:
            format = formats.currentData()
            export = partial(self.export, format)
            if format == "npz":  # the file dialog asks before it overwrites
                name = "my-digits.npz"
                choose_target(self._window, "Export", name, partial(export, overwrite=True))
            else:
                choose_target(self._window, "Export into a new folder", "my-digits", export)

        text = "Every format keeps each bitmap, its label and its writer's name."
        show_dialog(
            self._window, "Export this collection", text, formats, action="Export…", then=choose
        )

    def export(self, format: str, path: Path, overwrite: bool = False) -> None:
        def write() -> int | None:

            try:
                return digitpad.store.export_samples(self._session.store, path, format, overwrite)
            except AlreadyExists:
                return None

        def done(count: int | None) -> None:
            if count is None:
                again = partial(self.export, format, path, overwrite=True)
                confirm_replacing(self._window, path, again)
            else:
                self._session.told.emit(f"Exported {plural(count, 'sample')} to {path}")

        self._session.change_samples(write, done)

    def ask_to_import(self, folder: bool) -> None:
        choose_set(self._window, "Import samples", folder, self.offer_import)

    def offer_import(self, path: Path) -> None:
        def add(dataset: Dataset, progress: Progress) -> str:

            imported = digitpad.store.import_samples(self._session.store, dataset, progress)
            text = f"Imported {plural(imported.added, 'sample')}"
            text += f"; {imported.already_there:,} already there" if imported.already_there else ""
            return text + (f"; {len(imported.damaged):,} damaged." if imported.damaged else ".")

        def ask(dataset: Dataset) -> None:
            start = partial(self.importer.run, partial(add, dataset), self._imported)
            title = "Add to your samples?"
            show_dialog(self._window, title, *findings(dataset), action="Import", then=start)

        self.importer.run(lambda progress: digitpad.open_dataset(path, progress), ask)

    def _imported(self, message: str) -> None:
        self._session.told.emit(message)
        self._session.look_at_store()

    def ask_to_forget_all(self) -> None:
        confirm(
            self._window,
            "Forget all",
            "Delete every sample in every collection on this account, and show hidden exemplars "
            "again? This cannot be undone. Export the samples first if you may want them back.",
            self._forget_all,
        )

    def _forget_all(self) -> None:
        self.forgot_all.emit()
        session = self._session
        done = "All taught samples are forgotten."
        session.change_samples(session.store.forget_all, lambda _: session.told.emit(done))
