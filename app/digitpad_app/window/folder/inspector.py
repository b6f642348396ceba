"""The picture and the neighbours of the page in view. No other page's are held in memory."""

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from digitpad import Reading
from digitpad.sheets import Page, picture_of
from digitpad_app.window.folder.stack import Item, Stack
from digitpad_app.window.kit.pictures import pixels_image
from digitpad_app.window.model.tasks import Worker


class Inspector(QObject):
    loaded = Signal()

    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self._stack = stack
        self._page: Page | None = None
        self.picture: QImage | None = None
        self.reading: Reading | None = None
        self.problem = ""
        self._painter, self._reader = Worker(self), Worker(self)
        for worker in (self._painter, self._reader):
            worker.failed.connect(self._fail)

    def look_at(self, item: Item | None) -> None:
        page, was = item.page if item else None, self._page
        if page is was:
            return
        self._page, self.reading, self.problem = page, None, page.error if page else ""
        self._reader.cancel()
        if not item or self.problem:
            self._painter.cancel()
            self.picture = None
            return
        page, pages = item.page, self._stack.pages
        if not was or was.error or (was.key, was.sheet.turned) != (page.key, page.sheet.turned):
            self.picture = None
            self._painter.run(
                lambda _: pixels_image(np.asarray(picture_of(page))), self._set_picture
            )
        self._reader.run(lambda _: pages.reading(page, item.options.method()), self._set_reading)

    def _set_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.loaded.emit()

    def _set_reading(self, reading: Reading) -> None:
        self.reading = reading
        self.loaded.emit()

    def _fail(self, problem: str) -> None:
        self.problem = problem
        self.loaded.emit()
