import gc

import matplotlib
import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from digitpad_app.window.kit import theme
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker, wait_for_threads
from support.window import settle, wait_until


@pytest.fixture(scope="session")
def qapp(qapp):
    """On Windows, Qt's offscreen platform has no fonts, and would lay out boxes for letters."""
    if not QFontDatabase.families():
        QFontDatabase.addApplicationFont(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf")
    return qapp


def dispose(root):
    for worker in root.findChildren(Worker):
        worker.cancel()
    wait_for_threads()
    root.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def session(qapp, home):
    """A started Session with the built-in exemplars and an empty store."""
    theme.apply("light")
    session = Session()
    session.start()
    settle(session)
    yield session
    dispose(session)


@pytest.fixture
def show(session):
    """`show(widget)` puts a widget on screen, and deletes it when the test ends."""
    shown = []

    def put_on_screen(widget, size=(1000, 640)):
        shown.append(widget)
        widget.resize(*size)
        widget.show()
        QApplication.processEvents()
        return widget

    yield put_on_screen
    for widget in shown:
        widget.close()
        dispose(widget)


@pytest.fixture
def open_window(qapp, home):
    """Opens main windows, and fails the test if one leaves a visible widget behind."""
    from digitpad_app.window.frame.main_window import MainWindow

    before = set(QApplication.topLevelWidgets())
    windows = []

    def open_one():
        window = MainWindow()
        windows.append(window)
        window.show()
        window.activateWindow()
        wait_until(lambda: not window.session.waiting)
        settle(window)
        return window

    yield open_one
    for window in windows:
        window.close()
        dispose(window)
    windows.clear()
    gc.collect()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [w for w in QApplication.topLevelWidgets() if w not in before] == []


@pytest.fixture
def window(open_window):
    return open_window()
