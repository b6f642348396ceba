"""Saving what a view shows: its picture as PNG, and its data as CSV."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from digitpad.store.spreadsheet import Rows, write_csv
from digitpad_app.window.kit.dialogs import choose_target
from digitpad_app.window.kit.pictures import png_of
from digitpad_app.window.kit.widgets import describe
from digitpad_app.window.model.session import Session


class ExportButton(QPushButton):
    """`view` gives the widget on show, with its data as rows under a header."""

    def __init__(
        self, session: Session, name: str, view: Callable[[], tuple[QWidget, Rows]]
    ) -> None:
        super().__init__("Export")
        self._session, self._view = session, view
        describe(self, f"Export the {name}", "Save the picture as PNG, or its data as CSV.")
        self.setMenu(QMenu(self))
        self._offer("Picture as PNG…", f"{name}.png", self.save_picture)
        self._offer("Data as CSV…", f"{name}.csv", self.save_data)

    def add_table(self, rows: Callable[[], Rows]) -> None:
        self._offer("Table as CSV…", "table.csv", lambda path: self._save_rows(path, rows()))

    def _offer(self, text: str, file_name: str, write: Callable[[Path], None]) -> None:
        self.menu().addAction(text, partial(choose_target, self, "Export", file_name, write))

    def save_picture(self, path: Path) -> None:
        self._session.save_bytes(path, png_of(self._view()[0].grab().toImage()))

    def save_data(self, path: Path) -> None:
        self._save_rows(path, self._view()[1])

    def _save_rows(self, path: Path, rows: Rows) -> None:
        self._session.save(path, partial(write_csv, path, rows, overwrite=True))
