import math
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAccessible, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from digitpad.features.metrics import METRICS
from digitpad.ink.strokes import Drawing
from digitpad.numbers import Mark
from digitpad.prediction import Prediction, Verdict
from digitpad.recognition.settings import BEST_ACCURACY, TEXTBOOK
from digitpad.search.index import Index
from digitpad_app.window.answer.prediction_view import PredictionView
from digitpad_app.window.frame.pages import DRAW, PAGES
from digitpad_app.window.frame.preferences import FILE_NAME
from digitpad_app.window.kit import theme
from digitpad_app.window.model.engine import Answer, Setup
from support.window import (
    LEFT,
    answer_dialog,
    drag,
    drawing_of_text,
    evenly,
    press,
    send_mouse,
    settle,
    wait_until,
    write,
)


def test_a_drawn_seven_is_shown_with_its_reasons(window):
    view = window.draw.view
    assert (view.answer.text, window.windowTitle(), view.neighbours.count()) == ("", "digitpad", 0)
    write(window.draw.pad, "7")
    settle(window)
    assert (view.answer.text, window.windowTitle()) == ("7", "7 - digitpad")
    assert view.answer.headline.startswith("sure, ")
    assert view.bitmap.bitmap.shape == (32, 32)
    assert view.neighbours.count() == BEST_ACCURACY.k
    assert view.neighbours.tile(0).label == "7"
    assert view.votes.shares["7"] == pytest.approx(1)
    press(window, "Ctrl+C")
    assert QApplication.clipboard().text() == "7"


def test_erasing_everything_leaves_no_answer(window):
    drag(window.draw.pad, [(320, 100), (320, 380)])
    press(window, "E")
    drag(window.draw.pad, [(320, 90), (320, 390)])
    settle(window)
    assert (window.draw.view.answer.text, window.draw.view.neighbours.count()) == ("", 0)


def test_clear_can_be_undone_and_redone(window):
    write(window.draw.pad, "3")
    titles = []
    for keys in ("Delete", "Ctrl+Z", "Ctrl+Shift+Z"):
        press(window, keys)
        titles.append(window.windowTitle())
    assert titles == ["digitpad", "3 - digitpad", "digitpad"]


def test_a_scribble_is_not_a_digit_and_keeps_its_neighbours(window):
    drag(window.draw.pad, np.random.default_rng(1).uniform(120, 400, (40, 2)).tolist())
    settle(window)
    card = window.draw.view.answer
    assert (card.text, card.headline) == ("?", "not a digit")
    assert window.draw.view.neighbours.count() == BEST_ACCURACY.k


def test_a_textbook_distance_can_be_checked_by_counting_pixels(window):
    QTest.mouseClick(window.settings_panel.presets[TEXTBOOK], LEFT)
    write(window.draw.pad, "2")
    settle(window)
    view = window.draw.view
    view.neighbours.select_row(1)
    count = np.count_nonzero(view.bitmap.bitmap ^ view.bitmap.other)
    assert view.note.text().startswith(f"{count} pixels differ")
    assert float(view.neighbours.tile(1).caption) == pytest.approx(math.sqrt(count), abs=0.06)
    assert (view.neighbours.count(), view.unit.text()) == (3, f"distance in {TEXTBOOK.unit}")
    assert not window.settings_panel.taught.isChecked()


def test_the_panel_shows_what_applies_to_each_metric(window, monkeypatch):
    monkeypatch.setattr(window.session, "_request_answer", lambda: None)
    panel = window.settings_panel
    for place, (name, metric) in enumerate(METRICS.items()):
        panel.metric_box.setCurrentIndex(place)
        assert (window.session.settings.metric, panel.metric_help.text()) == (name, metric.help)
        shown = (panel.p.isVisible(), panel.smoothing.isVisible())
        assert shown == (metric.uses_p, metric.uses_smoothing)
    panel.k_slider.setValue(50)
    assert window.session.settings.k == panel.k.value() == 50
    panel.reset.click()
    assert window.session.settings == BEST_ACCURACY


def test_a_number_is_boxed_and_each_digit_has_its_own_neighbours(window):
    session, view = window.session, window.draw.view
    write(window.draw.pad, "-3.07")
    settle(window)
    assert (window.windowTitle(), view.prediction.digit) == ("-3.07 - digitpad", "7")
    strokes = session.drawing.strokes
    left, top, right, bottom = session.answer.symbols[3].box
    drag(window.draw.pad, [((left + right) / 2, (top + bottom) / 2)])
    settle(window)
    assert (view.prediction.digit, session.drawing.strokes) == ("0", strokes)
    press(window, "Left")
    assert view.neighbours.tile(0).label == "3"
    window.draw.one_digit.click()
    settle(window)
    assert len(session.answer.symbols) == 1


def test_the_answer_follows_the_pen_before_it_is_lifted(window):
    write(window.draw.pad, "30")
    settle(window)
    path = evenly([(620, 120), (616, 360)])
    send_mouse(window.draw.pad, QEvent.Type.MouseButtonPress, path[0])
    for point in path[1:]:
        send_mouse(window.draw.pad, QEvent.Type.MouseMove, point)
    settle(window)
    assert (window.windowTitle(), window.draw.view.prediction.digit) == ("301 - digitpad", "1")
    send_mouse(window.draw.pad, QEvent.Type.MouseButtonRelease, path[-1])
    settle(window)
    assert (window.windowTitle(), window.session.answer.provisional) == ("301 - digitpad", False)


def test_an_incremental_read_that_has_fallen_behind_still_keeps_the_digits_apart(session):
    nothing = Answer(Drawing(), session.setup)
    read = session.setup.read
    assert read(drawing_of_text("207"), False, nothing).text == "207"
    assert len(read(drawing_of_text("207"), True, nothing).symbols) == 1


def test_ink_goes_on_while_the_engine_is_busy_and_no_late_answer_shows(window, monkeypatch):
    gate, read = threading.Event(), Setup.read
    monkeypatch.setattr(Setup, "read", lambda *given: gate.wait(60) and read(*given))
    write(window.draw.pad, "7")
    wait_until(lambda: window.draw.view.answer.headline.startswith("Getting ready"))
    assert window.session.drawing.strokes
    shown = []
    window.session.answer_changed.connect(lambda: shown.append(window.session.answer.text))
    window.session.clear()
    gate.set()
    settle(window)
    assert set(shown) == {""}
    assert not window.session.waiting


def test_the_pad_takes_ink_before_heavy_libraries_load():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication; a = QApplication([]); "
        "from digitpad_app.window.launch import open_window; w = open_window(); "
        "print(*{'numba', 'scipy', 'sklearn', 'pyqtgraph', 'typer'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "")


def test_settings_and_layout_are_remembered(open_window):
    first = open_window()
    chosen = replace(BEST_ACCURACY, k=9, vote="majority")
    first.session.set_settings(chosen)
    for keys in ("]", "Ctrl+,"):
        press(first, keys)
    first.resize(790, 610)
    first.menus.actions["theme_dark"].trigger()
    first.close()
    theme.apply("light")
    second = open_window()
    assert (second.session.settings, second.session.pen_width) == (chosen, first.session.pen_width)
    assert (second.size(), second.settings_panel.isVisible()) == (first.size(), False)
    assert second.palette().window().color().lightness() < 64


@pytest.mark.parametrize(
    "content",
    [
        b"\xff\x00 not json",
        b"[1, 2]",
        b'{"settings": {"k": 999}, "pen_width": -4, "theme": "red", "geometry": "zz01"}',
        b'{"settings": {"metric": [], "new": 1}, "recent": [5], "geometry": 7, "train": 3}',
    ],
)
def test_damaged_settings_fall_back_to_defaults(open_window, home, content):
    (home / FILE_NAME).write_bytes(content)
    window = open_window()
    assert (window.session.settings, window.session.pen_width) == (BEST_ACCURACY, 14)
    assert (window.preferences.recent, window.banner.isVisible()) == ([], False)


def test_an_unexpected_error_is_logged_and_shown_and_the_drawing_survives(
    window, home, monkeypatch
):
    write(window.draw.pad, "7")
    settle(window)
    monkeypatch.setattr(sys, "excepthook", window.banner.report_bug)
    with monkeypatch.context() as broken:
        broken.setattr(Setup, "read", lambda *_: 1 / 0)
        window.settings_panel.k.setValue(2)
        settle(window)
    assert "ZeroDivisionError" in window.banner.message.text()
    assert "Traceback" in (home / "cache" / "errors.log").read_text()
    assert window.windowTitle() == "digitpad"
    window.settings_panel.k.setValue(3)
    settle(window)
    assert window.windowTitle() == "7 - digitpad"


def test_the_answer_is_announced(window, monkeypatch):
    spoken = []
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda e: spoken.append(e.message()))
    write(window.draw.pad, "7")
    wait_until(lambda: any(text.startswith("7. sure") for text in spoken), 10)


def test_an_unsure_answer_shows_its_runner_up(session, show):
    bitmap = np.zeros((32, 32), bool)
    view = show(PredictionView())
    prediction = Prediction("4", Verdict.UNSURE, 0.619, bitmap, runner_up="9")
    mark = Mark("4", (0, 0, 32, 32), 0, bitmap, prediction, unsure=True)
    view.show_answer(Answer(Drawing(), session.setup, "4", (mark,)), 0, "")
    assert view.answer.spoken() == "4. unsure, 61%. or perhaps 9"


def test_zoom_scales_the_text_and_is_remembered(open_window, monkeypatch):
    window = open_window()
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(3840, 2160))
    parts = (window.draw.note, window.settings_panel.k, window.draw.view.neighbours)
    before = [part.font().pointSizeF() for part in parts]
    for keys in ("Ctrl+=", "Ctrl+=", "Ctrl+=", "Ctrl+-"):
        press(window, keys)
    assert [part.font().pointSizeF() for part in parts] == [1.25 * size for size in before]
    window.close()
    second = open_window()
    assert second.draw.note.font().pointSizeF() == 1.25 * before[0]
    press(second, "Ctrl+0")
    assert second.draw.note.font().pointSizeF() == before[0]


def test_a_large_window_shows_larger_pictures(window):
    write(window.draw.pad, "7")
    view, sizes = window.draw.view, []
    for size in ((1280, 700), (1920, 1050)):
        window.resize(*size)
        settle(window)
        pictures = (window.draw.pad.paper(), view.bitmap, view.neighbours.gridSize())
        sizes.append(np.array([picture.height() for picture in pictures]))
    assert (sizes[1] > 1.3 * sizes[0]).all()


def test_the_window_fits_a_small_screen(window):
    assert window.minimumSizeHint().width() <= 1024
    assert window.minimumSizeHint().height() <= 600


@pytest.mark.parametrize("dot", [(520, 240), (520, 120), (110, 200), (320, 30)])
def test_a_stray_click_beside_a_digit_changes_nothing(window, dot):
    write(window.draw.pad, "3")
    settle(window)
    bitmap = window.draw.view.bitmap.bitmap
    drag(window.draw.pad, [dot])
    settle(window)
    assert window.windowTitle() == "3 - digitpad"
    assert np.array_equal(window.draw.view.bitmap.bitmap, bitmap)
    press(window, "8")
    (sample,) = window.session.store.samples()
    assert (sample.label, np.array_equal(sample.bitmap, bitmap)) == ("8", True)


def test_a_point_after_a_digit_leaves_the_digit_selected(window):
    write(window.draw.pad, "3.")
    settle(window)
    assert (window.windowTitle(), window.draw.view.prediction.digit) == ("3 - digitpad", "3")


@pytest.mark.parametrize("next_action", ["Delete", "Ctrl+Z", "draw"])
def test_a_warning_goes_when_the_user_moves_on(window, tmp_path, next_action):
    write(window.draw.pad, "7")
    window.opener.open([tmp_path / "gone.png"])
    settle(window)
    assert window.banner.isVisible()
    write(window.draw.pad, "1") if next_action == "draw" else press(window, next_action)
    assert not window.banner.isVisible()


def test_no_menu_entry_carries_a_bare_key(window):
    """macOS gives such a key to the menu, whichever list or field has the focus."""
    keys = [key.toString() for each in window.menus.actions.values() for key in each.shortcuts()]
    assert keys
    assert [key for key in keys if "Ctrl+" not in key] == []


def test_left_and_right_stay_with_a_list_that_has_the_focus(window):
    write(window.draw.pad, "307")
    settle(window)
    neighbours = window.draw.view.neighbours
    neighbours.setFocus()
    neighbours.select_row(1)
    press(window, "Left")
    assert (neighbours.selected_rows(), window.session.prediction.digit) == ([0], "7")


def test_every_control_has_a_name_and_no_two_commands_share_a_key(window):
    window.pages.turn_to(PAGES[1])
    window.pages.turn_to(DRAW)
    for each in window.findChildren(QWidget):
        inner = each.objectName().startswith("qt_") or each.window() is not window
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not inner and not each.focusProxy():
            assert each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()), (
                each
            )
    keys = [key for command in window.menus.commands for key in command.key_names]
    assert len(keys) == len(set(keys))


def test_screen_readers_get_no_markup(window):
    for widget in window.findChildren(QWidget):
        description = QAccessible.queryAccessibleInterface(widget).text(
            QAccessible.Text.Description
        )
        assert "<qt>" not in description, widget.accessibleName()


def test_help_lists_the_shortcuts_and_credits_the_data(window):
    press(window, "F1")
    assert "Ctrl+O\nOpen image" in answer_dialog(window)
    window.menus.actions["about"].trigger()
    assert "MNIST" in answer_dialog(window)


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_desktop_entry_starts_this_installation(window, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    window.menus.actions["desktop_entry"].trigger()
    entry = (tmp_path / "applications" / "digitpad.desktop").read_text()
    assert f'Exec="{sys.executable}" -m digitpad_app' in entry
    assert not window.windowIcon().pixmap(32).isNull()


def test_every_taught_label_has_a_bar_and_a_colour_of_its_own(window):
    for label in ("A", "star", "+"):
        window.session.store.add(
            label, np.eye(32, dtype=bool) ^ (np.arange(32) == ord(label[0]) % 32)
        )
    write(window.draw.pad, "9")
    settle(window)
    assert set(window.draw.view.votes.shares) == {*"0123456789A+", "star"}
    assert len({theme.label_colour(label).name() for label in window.draw.view.votes.shares}) == 13


def test_a_two_digit_k_can_be_typed(window):
    field = window.settings_panel.k
    field.setValue(45)
    field.setFocus()
    field.selectAll()
    for key in ("5", "0", "Return"):
        press(window, key)
    assert window.session.settings.k == 50


def test_a_new_metric_is_indexed_once_and_not_at_every_stroke(window, monkeypatch):
    settle(window)
    indexed = []
    monkeypatch.setattr(Index, "prepare_if_quick", lambda index: indexed.append(index))
    window.session.set_settings(replace(BEST_ACCURACY, metric="hamming"))
    write(window.draw.pad, "47")
    settle(window)
    assert indexed == [window.session.setup.shared_recognizer().index.knn.index]
