"""Saving every page, whatever the filter, as a workbook or as a CSV table."""

from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from digitpad.progress import Progress
from digitpad.sheets import ENTRY_HEADER, GRID_HEADER, Sheet, entry_rows, grid_rows
from digitpad.store import write_csv, writing_workbook
from digitpad_app.window.folder.stack import Item, Stack
from digitpad_app.window.kit.dialogs import choose_target
from digitpad_app.window.model.session import Session
from digitpad_app.wording import plural


def _source(item: Item) -> tuple[str, int | None, Sheet | str]:
    """A page that could not be read gives its error, unless the user has typed what it holds."""
    failed = item.page.error and not any(entry.text for entry in item.sheet.entries)
    return item.page.file, item.page.number, item.page.error if failed else item.sheet


def _write(path: Path, as_workbook: bool, items: list[Item], _: Progress) -> None:
    sources = map(_source, items)
    if as_workbook:
        with writing_workbook(path, GRID_HEADER, overwrite=True) as append:
            for row in chain.from_iterable(grid_rows(*source) for source in sources):
                append(row)
    else:
        rows = chain.from_iterable(entry_rows(*source) for source in sources)
        write_csv(path, chain([ENTRY_HEADER], rows), overwrite=True)


class Exporter(QObject):
    def __init__(self, parent: QWidget, stack: Stack, session: Session) -> None:
        super().__init__(parent)
        self._parent, self._stack, self._session = parent, stack, session
        self._waiting: list[tuple[Path, str]] = []
        stack.state_changed.connect(self._save_if_read)
        stack.cleared.connect(self._give_up)

    def ask(self, suffix: str) -> None:
        paths = self._stack.paths
        name = f"{paths[0].stem if len(paths) == 1 else 'answers'}{suffix}"
        choose_target(self._parent, "Export the table", name, partial(self.save, suffix=suffix))

    def save(self, path: Path, suffix: str = ".csv") -> None:
        """The name's own suffix decides the format, if it is one of the two."""
        typed = path.suffix.lower()
        self._waiting.append((path, typed if typed in (".csv", ".xlsx") else suffix))
        if self._stack.busy:
            self._session.told.emit(f"{path} will be saved when every page has been read.")
        self._save_if_read()

    def _save_if_read(self) -> None:
        stack = self._stack
        while self._waiting and not stack.busy:
            path, suffix = self._waiting.pop(0)
            items = list(stack.items)
            write = partial(_write, path, suffix == ".xlsx", items)
            # The window waits for this worker before it closes.
            self._session.store_writer.queue(write, partial(self._note, path, items))

    def _note(self, path: Path, items: list[Item], _: None) -> None:
        self._stack.unsaved -= {item.page.key for item in items}
        text = f"Saved {plural(len(items), 'page')} in {path}"
        if left := sum(item.left for item in items):
            text += f", with {left:,} still to check"
        self._session.told.emit(text if self._stack.finished else f"{text}. Reading was stopped.")

    def _give_up(self) -> None:
        for path, _ in self._waiting:
            self._session.warned.emit(f"{path} was not saved: its pages had not all been read.")
        self._waiting.clear()
