"""The user's samples as a whole: export, import, and forgetting them all."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from digitpad.progress import Progress
from digitpad.store import EXPORT_FORMATS, AlreadyExists
from digitpad_app.window.kit.data_sets import SET_FILES, Findings
from digitpad_app.window.kit.dialogs import choose_file, choose_folder, choose_target, show_dialog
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
            from digitpad.store import export_samples

            try:
                return export_samples(self._session.store, path, format, overwrite)
            except AlreadyExists:
                return None

        def done(count: int | None) -> None:
            if count is None:
                again = partial(self.export, format, path, overwrite=True)
                self._confirm("Replace", f"{path} already exists. Replace it?", again)
            else:
                self._session.told.emit(f"Exported {plural(count, 'sample')} to {path}")

        self._session.change_samples(write, done)

    def ask_to_import(self, folder: bool) -> None:
        if folder:
            choose_folder(self._window, "Import samples", self.offer_import)
        else:
            choose_file(self._window, "Import samples", SET_FILES, self.offer_import)

    def offer_import(self, path: Path) -> None:
        def add(progress: Progress) -> str:
            from digitpad.store import import_samples

            imported = import_samples(self._session.store, path, progress)
            text = f"Imported {plural(imported.added, 'sample')}"
            text += f"; {imported.already_there:,} already there" if imported.already_there else ""
            return text + (f"; {len(imported.damaged):,} damaged." if imported.damaged else ".")

        def ask(found: Findings) -> None:
            start = partial(self.importer.run, add, self._imported)
            title = "Add to your samples?"
            show_dialog(self._window, title, *found.views(), action="Import", then=start)

        self.importer.run(partial(Findings.of, path, True), ask)

    def _imported(self, message: str) -> None:
        self._session.told.emit(message)
        self._session.look_at_store()

    def ask_to_forget_all(self) -> None:
        self._confirm(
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

    def _confirm(self, action: str, question: str, then: Callable[[], None]) -> None:
        show_dialog(self._window, f"{action}?", question, action=action, then=then, dangerous=True)
