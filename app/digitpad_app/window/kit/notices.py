"""Problems, shown until dismissed, and unexpected errors, which are logged as well."""

import sys
import time
import traceback
from types import TracebackType

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.home import cache_dir
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import draw_card
from digitpad_app.window.kit.widgets import button, label, row

LOG_NAME = "errors.log"
_LOG_BYTES = 1_000_000
_LONGEST_MESSAGE = 600


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say `text`."""
    if text and QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Banner(QWidget):
    """It lies over the foot of the window, so that nothing moves under the pen when it appears."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row()
        layout.addWidget(self.message, 1)
        layout.addWidget(button("Dismiss", self.hide))
        layout.setContentsMargins(theme.SPACING, 8, 8, 8)
        self.setLayout(layout)
        self.hide()

    def warn(self, text: str) -> None:
        if len(text) > _LONGEST_MESSAGE:  # the cause is at the end
            text = f"{text[: _LONGEST_MESSAGE // 2]} … {text[-_LONGEST_MESSAGE // 2 :]}"
        self.message.setText(text)
        self.place()
        self.show()
        self.raise_()
        announce(self, text)

    def place(self) -> None:
        room = self.window().rect().adjusted(theme.SPACING, 0, -theme.SPACING, -6)
        room.setTop(room.bottom() - self.heightForWidth(room.width()))
        self.setGeometry(room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_card(painter, QRectF(self.rect()), theme.colours().bad, 2)

    def report_bug(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """A `sys.excepthook`."""
        report = "".join(traceback.format_exception(kind, error, trace))
        log = cache_dir() / LOG_NAME
        try:
            log.parent.mkdir(parents=True, exist_ok=True)
            full = log.exists() and log.stat().st_size > _LOG_BYTES
            with log.open("w" if full else "a", encoding="utf-8", errors="replace") as file:
                file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')}\n{report}\n")
            where = f"in {log}"
        except OSError:
            print(report, file=sys.stderr)
            where = "on the standard error stream"
        self.warn(
            f"Something went wrong inside digitpad ({kind.__name__}: {error}). "
            f"Your drawing and samples are as they were. The details are {where}."
        )
