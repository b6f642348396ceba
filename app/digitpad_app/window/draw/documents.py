"""Images that come onto the pad, and pictures that leave it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from digitpad.arrays import Array
from digitpad.ink.strokes import PAD_SIZE, Drawing
from digitpad.ink.text_bitmap import format_bitmap, parse_bitmap
from digitpad.progress import Progress
from digitpad_app.window.draw.pad import paint_drawing
from digitpad_app.window.kit.dialogs import choose_target
from digitpad_app.window.kit.pictures import pixels_of, png_of
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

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
            from digitpad.ink.raster import drawing_of
            from digitpad.ink.sources import page_count, page_ink

            drawing = drawing_of(page_ink(path, number))
            return drawing, Page(path.name, path, number, page_count(path))

        self.loader.run(read, self._show)

    def turn(self, step: int) -> None:
        page = self.page
        if page and page.path and 0 <= page.number + step < page.count:
            self.open(page.path, page.number + step)

    def open_image(self, image: QImage) -> None:
        self._open_pixels("The pasted image", partial(pixels_of, image))

    def open_text(self, text: str) -> None:
        self._open_pixels("The pasted bitmap", partial(parse_bitmap, text, "The pasted text"))

    def _open_pixels(self, name: str, pixels: Callable[[], Array]) -> None:
        """Pasted or dropped pixels take the same path as a file's."""

        def read(_: Progress) -> tuple[Drawing, Page]:
            from digitpad.ink.raster import drawing_of
            from digitpad.ink.sources import to_ink

            return drawing_of(to_ink(pixels())), Page(name)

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
        self._session.save_bytes(
            path, png_of(image.convertToFormat(QImage.Format.Format_Grayscale8))
        )

    def save_bitmap(self, path: Path) -> None:
        if prediction := self._session.prediction:
            self._session.save_bytes(path, format_bitmap(prediction.bitmap).encode())
