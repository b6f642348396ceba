"""Drive the window as a person does."""

import math
import time
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from digitpad.ink.strokes import Drawing, Stroke
from digitpad_app.window.tasks import Worker

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def arc(x, y, across, down, start, end):
    angles = [math.radians(start + (end - start) * step / 24) for step in range(25)]
    return [(x + across * math.cos(angle), y - down * math.sin(angle)) for angle in angles]


# Each digit's strokes, in a box of 60 by 100.
SHAPES = {
    "0": [arc(30, 50, 28, 49, 90, 455)],
    "1": [[(33, 0), (28, 100)]],
    "2": [[*arc(30, 26, 26, 25, 160, -35), (2, 99), (60, 98)]],
    "3": [[*arc(26, 24, 26, 23, 150, -90), *arc(26, 73, 31, 26, 90, -150)]],
    "4": [[(16, 0), (2, 58), (60, 56)], [(47, 4), (44, 100)]],
    "5": [[(12, 1), (8, 46), *arc(26, 69, 30, 30, 125, -140)], [(12, 1), (56, 0)]],
    "6": [[*arc(48, 70, 44, 70, 92, 180), *arc(30, 73, 26, 26, 180, 530)]],
    "7": [[(0, 2), (60, 0), (20, 100)]],
    "8": [[*arc(30, 23, 22, 23, -90, 270), *arc(30, 73, 28, 27, 90, -270)]],
    "9": [[*arc(29, 26, 26, 25, 10, 370), (47, 100)]],
}


def paths_of(text, height=260):
    """The pen's paths for a number in the middle of the pad, with a point every few units."""
    scale = min(height / 100, 560 / (85 * len(text)))
    left, top = 320 - scale * (85 * len(text) - 25) / 2, 240 - 50 * scale
    paths = []
    for position, digit in enumerate(text):
        for shape in SHAPES[digit]:
            corners = [(left + (85 * position + x) * scale, top + y * scale) for x, y in shape]
            path = corners[:1]
            for (x0, y0), (x1, y1) in pairwise(corners):
                steps = max(round(math.dist((x0, y0), (x1, y1)) / 8), 1)
                shares = [step / steps for step in range(1, steps + 1)]
                path += [(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in shares]
            paths.append(path)
    return paths


def drawing_of_text(text):
    return Drawing(tuple(Stroke(tuple((x, y, 1) for x, y in path), 14) for path in paths_of(text)))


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


def write(pad, text):
    for path in paths_of(text):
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
