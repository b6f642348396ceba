"""Whatever is chosen, dropped or pasted goes to the part of the window that can show it."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu

from digitpad.ink import IMAGE_SUFFIXES, holds_rows
from digitpad_app.window.draw.documents import Documents, Origin
from digitpad_app.window.frame.pages import DRAW, EVALUATE, FOLDER, Pages
from digitpad_app.window.frame.preferences import Preferences
from digitpad_app.window.kit.data_sets import SET_SUFFIXES, offer_data_set
from digitpad_app.window.kit.dialogs import choose_file, choose_folder
from digitpad_app.window.model.session import Session


class Opener(QObject):
    started = Signal()
    recent_changed = Signal()

    def __init__(self, pages: Pages, session: Session, preferences: Preferences) -> None:
        super().__init__(pages)
        self._pages, self._session, self._preferences = pages, session, preferences
        self._documents: Documents = pages.page_widget(DRAW).documents
        self.recent = QMenu("Open &recent", pages)
        self.recent.setEnabled(bool(preferences.recent))
        self.recent.aboutToShow.connect(self._list_recent)
        self._documents.opened.connect(self._show_image)
        self._documents.sheets_found.connect(self._show_sheets)
        pages.built.connect(self._connect_page)

    def choose_image(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in sorted({*IMAGE_SUFFIXES, ".txt"}))
        choose_file(
            self._pages, "Open an image or a PDF", f"Images and PDFs ({patterns})", self._open_one
        )

    def choose_folder(self) -> None:
        choose_folder(self._pages, "Open a folder of images", self._open_one)

    def _open_one(self, path: Path) -> None:
        self.open([path])

    def open(self, paths: list[Path]) -> None:
        self.started.emit()
        paths = [path.absolute() for path in paths]
        if len(paths) > 1 or os.path.isdir(paths[0]):  # noqa: PTH112 (this one never raises)
            self._documents.loader.cancel()  # or an earlier picture would turn the tab back
            self._show_sheets(paths)
        elif paths[0].name.lower().endswith(SET_SUFFIXES):
            offer_data_set(self._pages, self._session, paths[0])
        else:
            self._documents.offer(paths[0])

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, data: QMimeData | None) -> None:
        """Files come before pixels: a file manager offers its icon as the image."""
        self.started.emit()
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()] if data else []
        if files:
            self.open([Path(file) for file in files])
        elif data and data.hasImage() and not (image := QImage(data.imageData())).isNull():
            self._documents.open_image(image)
        elif data and holds_rows(data.text()):
            self._documents.open_text(data.text())
        elif data and data.hasUrls():
            self._session.warned.emit("That is a link. Save or copy the picture itself.")
        else:
            self._session.warned.emit("That holds no image. Copy a picture or an image file first.")

    def _show_sheets(self, paths: list[Path], writing: object = None) -> None:
        self._pages.turn_to(FOLDER).open(paths, writing)
        if len(paths) == 1:
            self._remember(paths[0])

    def _show_image(self, origin: Origin) -> None:
        self._pages.turn_to(DRAW)
        if origin.path:
            self._remember(origin.path)

    def _remember(self, path: Path) -> None:
        self._preferences.remember(str(path))
        self.recent.setEnabled(True)
        self.recent_changed.emit()

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._preferences.recent:
            shown = self.recent.fontMetrics().elidedText(path, Qt.TextElideMode.ElideLeft, 520)
            self.recent.addAction(shown.replace("&", "&&"), partial(self._open_one, Path(path)))

    def _connect_page(self, page: object) -> None:
        if page is EVALUATE:
            self._pages.widgets[EVALUATE].sample_opened.connect(partial(self._pages.turn_to, DRAW))
        if page is FOLDER:
            self._pages.widgets[FOLDER].row_opened.connect(self._documents.open)
