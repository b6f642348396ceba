"""Images that come onto the pad, and pictures that leave it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtWidgets import QWidget

from digitpad import InputError, finder, ink, sheets
from digitpad.arrays import Array
from digitpad.ink import PAD_SIZE, Drawing
from digitpad_app.window.draw.pad import paint_drawing
from digitpad_app.window.kit.dialogs import choose_target
from digitpad_app.window.kit.pictures import pixels_of, png_of
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

_PNG_SCALE = 2


@dataclass(frozen=True)
class Origin:
    """Where the pad's image came from."""

    name: str
    path: Path | None = None
    page: int = 0
    pages: int = 1


def _drawing_from(picture: "ink.Source") -> Drawing:
    return finder.to_drawing(finder.find_writing(picture))


class Documents(QObject):
    opened = Signal(object)
    """The `Origin` that has just been read."""
    sheets_found = Signal(object, object)
    """A list of one path that is no job for the pad, and its `Writing` if that has been found."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._origins: WeakKeyDictionary[Drawing, Origin] = WeakKeyDictionary()
        self.loader = Worker(self)
        self.loader.failed.connect(session.warned)

    @property
    def origin(self) -> Origin | None:
        """Of the image that is on the pad now, also after undo."""
        backdrop = self._session.drawing.backdrop
        if backdrop is None:
            return self._origins.get(self._session.drawing)
        return next((o for each, o in self._origins.items() if each.backdrop is backdrop), None)

    def open(self, path: Path, page: int = 0) -> None:
        def read(_: object) -> tuple[Drawing, Origin]:
            origin = Origin(path.name, path, page, ink.page_count(path))
            return _drawing_from(ink.load_page(path, page)), origin

        self.loader.run(read, self._show)

    def offer(self, path: Path) -> None:
        """Open a picture of a digit or a line, but pass on a PDF, a table, or several lines."""
        setup = self._session.setup

        def read(_: object) -> Callable[[], None]:
            if ink.page_count(path) > 1 or path.suffix.lower() == ".pdf":
                return partial(self.sheets_found.emit, [path], None)
            writing = finder.find_writing(path)
            with suppress(InputError):  # about the settings, which the pad reports itself
                recognizer = setup.shared_recognizer()
                if not recognizer.has_no_numbers() and sheets.is_sheet(recognizer.read(writing)):
                    return partial(self.sheets_found.emit, [path], writing)
            return partial(self._show, (finder.to_drawing(writing), Origin(path.name, path)))

        self.loader.run(read, lambda show: show())

    def can_turn(self, step: int) -> bool:
        origin = self.origin
        return origin is not None and 0 <= origin.page + step < origin.pages

    def turn(self, step: int) -> None:
        if self.origin and self.origin.path and self.can_turn(step):
            self.open(self.origin.path, self.origin.page + step)

    def open_image(self, image: QImage) -> None:
        self._open_pixels("The pasted image", partial(pixels_of, image))

    def open_text(self, text: str) -> None:
        self._open_pixels("The pasted bitmap", partial(ink.parse_bitmap, text, "The pasted text"))

    def _open_pixels(self, name: str, pixels: Callable[[], Array]) -> None:
        """Pasted or dropped pixels take the same path as a file's."""
        self.loader.run(lambda _: (_drawing_from(pixels()), Origin(name)), self._show)

    def _show(self, result: tuple[Drawing, Origin]) -> None:
        drawing, origin = result
        self._origins[drawing] = origin
        self._session.edit("Open", drawing)
        self.opened.emit(origin)

    def copy_answer(self) -> None:
        QGuiApplication.clipboard().setText(self._session.answer.text)
        self._session.told.emit("The answer is copied.")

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
            self._session.save_bytes(path, ink.format_bitmap(prediction.bitmap).encode())
