"""Open the window and run until it closes."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from digitpad_app.window.frame.about import desktop_entry_path
from digitpad_app.window.frame.main_window import MainWindow
from digitpad_app.window.model.tasks import wait_for_threads


def open_window() -> MainWindow:
    QApplication.setApplicationName("digitpad")
    if desktop_entry_path().exists():  # a desktop complains of a name that it cannot find
        QApplication.setDesktopFileName("digitpad")
    # Without event compression, a fast stroke keeps all of its points.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    window = MainWindow()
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
