"""Images that come onto the pad, and pictures that leave it."""

from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QBuffer, QObject, Qt, Signal
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QWidget

from digitpad.errors import InputError
from digitpad.ink.strokes import PAD_SIZE, Drawing, drawing_of
from digitpad.ink.text_bitmap import format_bitmap, parse_bitmap
from digitpad.progress import Progress
from digitpad.store.saving import replacing
from digitpad_app.window.dialogs import choose_target
from digitpad_app.window.draw.pad import paint_drawing
from digitpad_app.window.state import Session
from digitpad_app.window.tasks import Worker

_PNG_SCALE = 2


@dataclass(frozen=True)
class Page:
    """Where the pad's image came from."""

    name: str
    path: Path | None = None
    number: int = 0
    count: int = 1


class Documents(QObject):
    opened = Signal(object)
    """The `Page` that has just been read."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._pages: WeakKeyDictionary[Drawing, Page] = WeakKeyDictionary()
        self.loader = Worker(self)
        self.loader.failed.connect(session.warned)

    @property
    def page(self) -> Page | None:
        """Of the image that is on the pad now, also after undo."""
        backdrop = self._session.drawing.backdrop
        if backdrop is None:
            return self._pages.get(self._session.drawing)
        return next((page for each, page in self._pages.items() if each.backdrop is backdrop), None)

    def open(self, path: Path, number: int = 0) -> None:
        def read(_: Progress) -> tuple[Drawing, Page]:
            from digitpad.ink.sources import page_count, page_ink

            drawing = drawing_of(page_ink(path, number))
            return drawing, Page(path.name, path, number, page_count(path))

        self.loader.run(read, self._show)

    def turn(self, step: int) -> None:
        page = self.page
        if page and page.path and 0 <= page.number + step < page.count:
            self.open(page.path, page.number + step)

    def open_image(self, image: QImage) -> None:
        """Pasted or dropped pixels take the same path as a file's."""

        def read(_: Progress) -> tuple[Drawing, Page]:
            from digitpad.ink.sources import to_ink

            rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
            pixels = np.frombuffer(rgba.constBits(), np.uint8)
            ink = to_ink(pixels.reshape(rgba.height(), rgba.width(), 4).copy())
            return drawing_of(ink), Page("The pasted image")

        self.loader.run(read, self._show)

    def open_text(self, text: str) -> None:
        def read(_: Progress) -> tuple[Drawing, Page]:
            from digitpad.ink.sources import to_ink

            ink = to_ink(parse_bitmap(text, "The pasted text"))
            return drawing_of(ink), Page("The pasted bitmap")

        self.loader.run(read, self._show)

    def _show(self, result: tuple[Drawing, Page]) -> None:
        drawing, page = result
        self._pages[drawing] = page
        self._session.edit("Open", drawing)
        self.opened.emit(page)

    def ask_save_drawing(self, parent: QWidget) -> None:
        choose_target(parent, "Save the drawing", "drawing.png", self.save_drawing)

    def ask_save_bitmap(self, parent: QWidget) -> None:
        choose_target(parent, "Save the bitmap", "bitmap.txt", self.save_bitmap)

    def save_drawing(self, path: Path) -> None:
        """Black on white, whatever the theme."""
        width, height = (side * _PNG_SCALE for side in PAD_SIZE)
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.scale(_PNG_SCALE, _PNG_SCALE)
            paint_drawing(painter, self._session.drawing, QColor("black"))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
            painter.fillRect(image.rect(), Qt.GlobalColor.white)
        file = QBuffer()
        QImageWriter(file, b"png").write(image.convertToFormat(QImage.Format.Format_Grayscale8))
        self._save(path, bytes(file.data().data()))

    def save_bitmap(self, path: Path) -> None:
        if prediction := self._session.prediction:
            self._save(path, format_bitmap(prediction.bitmap).encode())

    def _save(self, path: Path, content: bytes) -> None:
        try:
            with replacing(path, overwrite=True) as scratch:
                scratch.write_bytes(content)
        except InputError as error:
            self._session.warned.emit(str(error))
        else:
            self._session.told.emit(f"Saved {path}")
