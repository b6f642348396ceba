"""Drive the window as a person does."""

import time

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPlainTextEdit

from digitpad.ink.raster import rasterise
from digitpad.ink.strokes import Drawing, Stroke
from digitpad_app.window.model.tasks import Worker
from support.handwriting import number_strokes

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def paths_of(text, seed=0, height=260):
    """The pen's paths for a number in the middle of the pad, with a point every few units."""
    strokes = number_strokes(text, np.random.default_rng(seed), gap=0.35)
    low, high = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
    scale = min(height / max(high[1] - low[1], 1), 560 / (high[0] - low[0] + 0.01))
    return [evenly((stroke - (low + high) / 2) * scale + (320, 240)) for stroke in strokes]


def evenly(corners):
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T))]
    steps = np.linspace(0, along[-1], int(along[-1] / 6) + 2)
    return np.column_stack(
        [np.interp(steps, along, axis) for axis in np.transpose(corners)]
    ).tolist()


def drawing_of_text(text, height=260):
    return Drawing(
        tuple(Stroke(tuple((x, y, 1) for x, y in path), 14) for path in paths_of(text, 0, height))
    )


def send_mouse(pad, kind, point):
    place = pad.from_pad().map(QPointF(*point))
    button = NO_BUTTON if kind == QEvent.Type.MouseMove else LEFT
    held = NO_BUTTON if kind == QEvent.Type.MouseButtonRelease else LEFT
    plain = Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(
        pad, QMouseEvent(kind, place, pad.mapToGlobal(place), button, held, plain)
    )


def drag(pad, path):
    pad.setFocus()
    send_mouse(pad, QEvent.Type.MouseButtonPress, path[0])
    for point in path[1:]:
        send_mouse(pad, QEvent.Type.MouseMove, point)
    send_mouse(pad, QEvent.Type.MouseButtonRelease, path[-1])


def write(pad, text, seed=0):
    for path in paths_of(text, seed):
        drag(pad, path)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline, "the window hangs"
        time.sleep(0.001)
        QApplication.processEvents()


def settle(*roots):
    """Wait until no background work is left under these objects."""

    def idle():
        return not any(worker.busy for root in roots for worker in root.findChildren(Worker))

    for _ in range(2):  # a paint or a zero timer may start more work
        wait_until(idle)


def picture_of(text):
    return Image.fromarray(255 - rasterise(drawing_of_text(text)))


def press(window, keys):
    """Through the window system, so that shortcuts and the focus decide who gets the keys."""
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))
    settle(window)


def open_dialog(window):
    return next((each for each in window.findChildren(QDialog) if each.isVisible()), None)


def words_in(dialog):
    labels = [each.text() for each in dialog.findChildren(QLabel)]
    return "\n".join(labels + [each.toPlainText() for each in dialog.findChildren(QPlainTextEdit)])


def answer_dialog(window, accept=True, path=None):
    """Close the dialog that is open, and return what it said."""
    dialog = open_dialog(window)
    words = words_in(dialog)
    if path:
        dialog.fileSelected.emit(str(path))
    dialog.accept() if accept and not path else dialog.reject()
    window.activateWindow()
    settle(window)
    return words
