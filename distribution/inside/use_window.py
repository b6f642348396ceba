"""Start the window as `digitpad open seven.png` does; teach it, and open every tab.

python use_window.py [QT_PLATFORM]      in a folder where pictures.py has run
"""

import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any

import matplotlib
from PySide6.QtCore import QFile, QObject, QTimer
from PySide6.QtGui import QFontDatabase, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget

from digitpad_app.cli import main

PATIENCE_SECONDS = 600
POLL_MILLISECONDS = 250
OUTPUT = sys.stdout


def use() -> Iterator[Callable[[], object]]:
    """Yields each condition to wait for."""
    window: Any = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
    sys.excepthook = fail  # the window would show the error and carry on
    window.session.warned.connect(lambda message: fail(RuntimeError, RuntimeError(message), None))

    def idle() -> bool:
        return not any(getattr(child, "busy", 0) is True for child in window.findChildren(QObject))

    yield lambda: window.windowTitle() == "7 - digitpad"
    yield idle
    window.activateWindow()
    yield lambda: window.isActiveWindow()
    QTest.keySequence(window.windowHandle(), QKeySequence("1"))
    yield lambda: window.windowTitle() == "1 - digitpad"
    tabs = window.findChild(QTabWidget, "pages")
    for place in range(tabs.count()):
        tabs.setTabVisible(place, True)
        tabs.setCurrentIndex(place)
        yield lambda: tabs.current in tabs.widgets and idle()
        window.grab().save(f"tab-{place + 1}.png")
    assert QFile.exists("controls:tick.svg") and not window.windowIcon().pixmap(32).isNull()
    assert not [name for name in sys.modules if name.startswith("PyQt")], "another Qt was loaded"
    print(f"The window read a 7, learnt it as 1, and opened {tabs.count()} tabs.", file=OUTPUT)
    OUTPUT.flush()
    window.close()


def fail(_: object, error: BaseException, __: TracebackType | None) -> None:
    traceback.print_exception(error, file=OUTPUT)
    OUTPUT.flush()
    os._exit(1)


def advance(steps: Iterator[Callable[[], object]]) -> None:
    if (condition := next(steps, None)) is None:
        return
    deadline = time.monotonic() + PATIENCE_SECONDS

    def poll() -> None:
        if condition():
            advance(steps)
        else:
            assert time.monotonic() < deadline, f"the window hangs at {condition.__code__}"
            QTimer.singleShot(POLL_MILLISECONDS, poll)

    QTimer.singleShot(POLL_MILLISECONDS, poll)


# As an argument, since Wine keeps QT_QPA_PLATFORM from Windows programs.
application = QApplication(["digitpad", *(["-platform", *sys.argv[1:]] if sys.argv[1:] else [])])
if not QFontDatabase.families():  # the offscreen platform finds none on Windows
    QFontDatabase.addApplicationFont(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf")
QTimer.singleShot(0, lambda: advance(use()))
sys.excepthook = fail
sys.stdin = sys.stdout = sys.stderr = None  # as from the Start menu, which gives no console
main(["open", "seven.png"])
