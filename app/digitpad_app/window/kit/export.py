"""Saving a figure for a slide, and its data for a spreadsheet."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from digitpad.plots import FORMATS, Figure
from digitpad.store import write_csv
from digitpad_app.window.kit.dialogs import choose_target
from digitpad_app.window.kit.widgets import describe
from digitpad_app.window.model.session import Session


def save_figure(session: Session, figure: Figure, path: Path) -> None:
    """By the name's suffix. The one writing thread does it, since matplotlib's style is global."""

    def write(_: object) -> None:
        if path.suffix.lower() == ".csv":
            write_csv(path, figure.rows(), overwrite=True)
        else:
            figure.save(path, overwrite=True)

    session.store_writer.queue(write, lambda _: session.told.emit(f"Saved {path}"))


def ask_save_figure(parent: QWidget, session: Session, figure: Figure, name: str) -> None:
    choose_target(parent, "Export", name, partial(save_figure, session, figure))


class ExportButton(QPushButton):
    """`figure` gives what is on show, with its caption, or None while there is nothing."""

    def __init__(self, session: Session, name: str, figure: Callable[[], Figure | None]) -> None:
        super().__init__("Export")
        self._session, self.figure = session, figure
        describe(self, f"Export the {name}", "Save it as SVG or PNG, or its data as CSV.")
        self.setMenu(QMenu(self))
        for format in FORMATS:
            self.offer(f"Figure as {format.upper()}…", f"{name}.{format}", figure)
        self.offer("Data as CSV…", f"{name}.csv", figure)

    def offer(self, text: str, file_name: str, figure: Callable[[], Figure | None]) -> None:
        def ask() -> None:
            if shown := figure():
                ask_save_figure(self, self._session, shown, file_name)
            else:
                self._session.told.emit("There is nothing to export yet.")

        self.menu().addAction(text, ask)
