import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QInputDevice, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad_app.window.draw.pad import Pad
from digitpad_app.window.kit import theme
from digitpad_app.window.model.session import Session
from support.window import LEFT, NO_BUTTON, drag, send_mouse, settle, write

PRESS, MOVE, RELEASE = QEvent.Type.TabletPress, QEvent.Type.TabletMove, QEvent.Type.TabletRelease
MOUSE = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease)
BARREL = Qt.MouseButton.RightButton
LINE = [(100, 200), (200, 200), (300, 200), (400, 200)]


def stylus(end):
    pressure = QInputDevice.Capability.Position | QInputDevice.Capability.Pressure
    return QPointingDevice("stylus", 7, QInputDevice.DeviceType.Stylus, end, pressure, 1, 3)


@pytest.fixture
def session(qapp, monkeypatch):
    """These tests are about ink, so the engine is never loaded."""
    monkeypatch.setattr(Session, "_request_answer", lambda *_, **__: None)
    theme.apply("light")
    session = Session()
    yield session
    session.deleteLater()  # left to the interpreter's exit, it crashes on Windows
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def pad(session, show):
    return show(Pad(session), (800, 600))


def send_tablet(pad, kind, point, pressure=0.5, button=LEFT, held=None, eraser=False):
    ends = QPointingDevice.PointerType
    device = stylus(ends.Eraser if eraser else ends.Pen)
    place = pad.from_pad().map(QPointF(*point))
    held = (NO_BUTTON if kind == RELEASE else button) if held is None else held
    changed = NO_BUTTON if kind == MOVE else button
    motion = (place, pad.mapToGlobal(place), pressure, 0, 0, 0, 0, 0)
    event = QTabletEvent(kind, device, *motion, Qt.KeyboardModifier.NoModifier, changed, held)
    QApplication.sendEvent(pad, event)


def tablet_drag(pad, path, pressures=(0.5, 0.5, 0.5, 0), **options):
    for kind, point, pressure in zip((PRESS, MOVE, MOVE, RELEASE), path, pressures, strict=True):
        send_tablet(pad, kind, point, pressure, **options)


def inked(pad, point):
    place = (pad.from_pad().map(QPointF(*point)) * pad.devicePixelRatioF()).toPoint()
    return pad.grab().toImage().pixelColor(place) == QColor(theme.colours().ink)


def test_pressure_shapes_the_line_on_screen(pad, session):
    session.set_pen(30, erasing=False)
    tablet_drag(pad, LINE, (1, 1, 0.1, 0))
    (stroke,) = session.drawing.strokes
    assert stroke.points == ((100, 200, 1), (200, 200, 1), (300, 200, 0.1), (400, 200, 0.1))
    assert [inked(pad, point) for point in ((150, 212), (350, 212), (350, 200))] == [1, 0, 1]


def test_samples_without_pressure_do_not_break_a_stroke(pad, session):
    tablet_drag(pad, LINE, (0.6, 0, 0.6, 0))
    (stroke,) = session.drawing.strokes
    assert [pressure for _, _, pressure in stroke.points] == [0.6] * 4


def test_the_eraser_end_erases(pad, session):
    tablet_drag(pad, LINE)
    assert inked(pad, (250, 200))
    tablet_drag(pad, [(250, 100), (250, 150), (250, 250), (250, 300)], eraser=True)
    assert [stroke.erases for stroke in session.drawing.strokes] == [False, True]
    assert inked(pad, (150, 200))
    assert not inked(pad, (250, 200))


def test_hovering_and_the_barrel_button_draw_nothing(pad, session):
    for point in LINE:
        send_tablet(pad, MOVE, point, 0, held=NO_BUTTON)
    tablet_drag(pad, LINE, button=BARREL)
    tablet_drag(pad, LINE, held=LEFT | BARREL)
    assert session.drawing.is_empty


def test_the_barrel_button_does_not_end_a_stroke(pad, session):
    send_tablet(pad, PRESS, LINE[0])
    send_tablet(pad, PRESS, LINE[1], button=BARREL, held=LEFT | BARREL)
    send_tablet(pad, RELEASE, LINE[2], button=BARREL, held=LEFT)
    send_tablet(pad, RELEASE, LINE[3])
    assert [len(stroke.points) for stroke in session.drawing.strokes] == [4]


@pytest.mark.parametrize("order", ["TMTMTMTM", "MTMTMTMT", "TTTTMMMM", "MMMMTTTT", "TMMMMTTT"])
def test_a_stroke_reported_as_tablet_and_mouse_is_one_stroke(pad, session, order):
    tablet = zip((PRESS, MOVE, MOVE, RELEASE), LINE, strict=True)
    mouse = zip((MOUSE[0], MOUSE[1], MOUSE[1], MOUSE[2]), LINE, strict=True)
    for device in order:
        send_tablet(pad, *next(tablet)) if device == "T" else send_mouse(pad, *next(mouse))
    (stroke,) = session.drawing.strokes
    assert stroke.points == tuple((x, y, 0.5) for x, y in LINE)
    assert session.history.index() == 1


def test_a_finger_draws(pad, session):
    finger = QTest.createTouchDevice()
    places = [pad.from_pad().map(QPointF(*point)).toPoint() for point in LINE]
    for step, place in zip(("press", "move", "move", "release"), places, strict=True):
        getattr(QTest.touchEvent(pad.windowHandle(), finger, False), step)(0, place).commit()
    (stroke,) = session.drawing.strokes
    assert [point[:2] for point in stroke.points] == LINE


def test_strokes_do_not_depend_on_the_size_of_the_window(pad, session):
    write(pad, "7")
    large = session.drawing.strokes
    session.clear()
    pad.resize(333, 400)
    write(pad, "7")
    assert session.drawing.strokes == large


def test_undo_in_the_middle_of_a_stroke_ends_it(pad, session):
    drag(pad, LINE)
    send_mouse(pad, MOUSE[0], (100, 300))
    session.history.undo()
    send_mouse(pad, MOUSE[1], (200, 300))
    send_mouse(pad, MOUSE[2], (300, 300))
    settle(session)
    assert session.drawing.is_empty
    assert not inked(pad, LINE[1])


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_all_of_this_at_other_scale_factors(scale):
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "not scale_factors"]
    environment = {**os.environ, "QT_SCALE_FACTOR": scale, "QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_pad_runs_at_the_scale_that_was_asked_for(pad):
    assert pad.devicePixelRatioF() == float(os.environ.get("QT_SCALE_FACTOR", 1))
