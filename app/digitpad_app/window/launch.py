"""Open the window and run until it closes."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from digitpad_app.window.frame.about import desktop_entry_path
from digitpad_app.window.frame.main_window import MainWindow
from digitpad_app.window.model import heap
from digitpad_app.window.model.tasks import wait_for_threads

# Each pen event needs the interpreter, which a busy thread keeps for 5 ms by default.
_SWITCH_SECONDS = 0.0005


def open_window() -> MainWindow:
    """The window, with the process set up to keep pace with a pen."""
    QApplication.setApplicationName("digitpad")
    if desktop_entry_path().exists():  # a desktop complains of a name that it cannot find
        QApplication.setDesktopFileName("digitpad")
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    sys.setswitchinterval(_SWITCH_SECONDS)
    heap.share_between_threads()
    window = MainWindow()

    def freeze_once_ready() -> None:
        """A full collection would walk all of numba's objects, in the middle of a stroke."""
        if not window.session.waiting:
            window.session.answer_changed.disconnect(freeze_once_ready)
            gc.freeze()

    window.session.answer_changed.connect(freeze_once_ready)
    window.show()
    return window


def launch(path: Path | None = None) -> int:
    application = QApplication.instance() or QApplication(["digitpad"])
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would sit on a KeyboardInterrupt
    window = open_window()
    sys.excepthook = window.banner.report_bug
    if path is not None:
        window.opener.open([Path(path)])
    status = application.exec()
    wait_for_threads()
    return status
