import shutil
import sys

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from digitpad.ink.text_bitmap import parse_bitmap
from digitpad.recognition.recognizer import Recognizer
from digitpad_app.window.frame.pages import DRAW, FOLDER
from support.tables import draw_table
from support.window import LEFT, answer_dialog, drag, picture_of, press, settle, write

MARKUP = "&lt;" if sys.platform == "win32" else "<b>"  # Windows forbids < in a name


def save(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    picture_of(text).save(folder / name, "PNG")
    return folder / name


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    either = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(200, 200), either, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
    settle(window)


def test_an_image_comes_by_menu_drop_and_paste(window, tmp_path):
    press(window, "Ctrl+O")
    answer_dialog(window, path=save(tmp_path, "a.png", "3"))
    assert window.windowTitle() == "3 - digitpad"
    drop(window, save(tmp_path, f"{MARKUP}b&.png", "2027"))
    assert (window.windowTitle(), window.draw.source.text()) == (
        "2027 - digitpad",
        f"{MARKUP}b&.png",
    )
    assert window.draw.source.textFormat() == Qt.TextFormat.PlainText
    QApplication.clipboard().setImage(QImage(str(save(tmp_path, "c.png", "6"))))
    press(window, "Ctrl+V")
    QApplication.clipboard().clear()
    assert window.windowTitle() == "6 - digitpad"
    window.opener.recent.aboutToShow.emit()
    window.opener.recent.actions()[1].trigger()
    settle(window)
    assert window.windowTitle() == "3 - digitpad"


def test_an_image_reads_as_its_file_does_and_can_be_drawn_over(window, tmp_path):
    path = save(tmp_path, "zero.png", "0")
    drop(window, path)
    assert window.session.prediction == Recognizer().predict(path)
    drag(window.draw.pad, [(570, 50), (570, 430)])
    settle(window)
    assert window.windowTitle() == "01 - digitpad"


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"%PDF-1.4", "PDF"), (None, "no such file")]
)
def test_a_bad_file_is_named_and_leaves_the_drawing(window, tmp_path, content, cause):
    write(window.draw.pad, "7")
    drawing, path = window.session.drawing, tmp_path / "bad.png"
    if content is not None:
        path.write_bytes(content)
    drop(window, path)
    assert "bad.png" in window.banner.message.text()
    assert cause in window.banner.message.text()
    assert (window.session.drawing, window.windowTitle()) == (drawing, "7 - digitpad")


@pytest.mark.parametrize("name", ["a.tif", "a.pdf"])
def test_every_page_of_a_file_can_be_reached(window, tmp_path, name):
    blank = picture_of("7").point(lambda _: 255)
    picture_of("7").save(tmp_path / name, save_all=True, append_images=[blank, picture_of("3")])
    drop(window, tmp_path / name)
    assert (window.pages.current, len(window.pages.widgets[FOLDER].stack.items)) == (FOLDER, 3)
    press(window, "Ctrl+Return")
    seen = []
    for keys in ("PgDown", "PgDown", "PgDown", "PgUp", "Ctrl+Z"):
        press(window, keys)
        seen.append((window.session.answer.text, window.draw.source.text()[5:11]))
    blank, last = ("", "2 of 3"), ("3", "3 of 3")
    assert seen == [blank, last, last, blank, last]


def test_a_table_or_several_lines_open_for_checking_and_one_number_on_the_pad(window, tmp_path):
    table = draw_table(3, 3, texts=lambda row, column: str(3 * row + column + 1)).grey
    lines = np.vstack([picture_of("27"), picture_of("40")])
    for name, pixels, page in (
        ("table.png", table, FOLDER),
        ("number.png", np.asarray(picture_of("2027")), DRAW),
        ("lines.png", lines, FOLDER),
    ):
        Image.fromarray(pixels).save(tmp_path / name)
        drop(window, tmp_path / name)
        assert (window.pages.current, window.preferences.recent[0]) == (page, str(tmp_path / name))
    assert len(window.pages.widgets[FOLDER].table.results.shown) == 2
    assert window.session.answer.text == "2027"


def test_the_drawing_and_its_bitmap_are_saved(window, tmp_path):
    window.appearance.set_theme("dark")
    write(window.draw.pad, "5")
    settle(window)
    for keys, name in (("Ctrl+S", "five.png"), ("Ctrl+Shift+S", "five.txt")):
        press(window, keys)
        answer_dialog(window, path=tmp_path / name)
    assert Recognizer().predict(tmp_path / "five.png").digit == "5"
    assert QImage(str(tmp_path / "five.png")).pixelColor(0, 0).name() == "#ffffff"
    saved = parse_bitmap((tmp_path / "five.txt").read_text(), "five.txt")
    assert np.array_equal(saved, window.session.prediction.bitmap)


def test_a_data_set_shows_its_labels_first_and_is_remembered(open_window, tmp_path):
    for label, digit in ((f"{MARKUP}ring", "0"), ("hook", "7")):
        for serial in range(3):
            save(tmp_path, f"shapes/{label}/{serial}.png", digit)
    (tmp_path / "shapes/hook/9.png").write_bytes(b"")
    window = open_window()
    for accept in (False, True):
        window.menus.actions["set_folder"].trigger()
        answer_dialog(window, path=tmp_path / "shapes")
        assert window.session.train_path is None
        words = answer_dialog(window, accept)
    assert all(part in words for part in (f"{MARKUP}ring\t3", "hook\t3", "9.png"))
    window.close()
    window = open_window()
    write(window.draw.pad, "0")
    settle(window)
    assert window.windowTitle() == f"{MARKUP}ring - digitpad"
    window.settings_panel.k.setValue(50)
    settle(window)
    assert "only 6 exemplars" in window.banner.message.text()
    assert window.windowTitle() == "digitpad"
    window.close()
    shutil.rmtree(tmp_path / "shapes")
    window = open_window()
    write(window.draw.pad, "0")
    settle(window)
    assert "shapes" in window.banner.message.text()
    assert window.windowTitle() == "0 - digitpad"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt keeps it with the system")
def test_the_file_dialog_keeps_its_history_in_digitpads_folder(window, home):
    window.menus.actions["open"].trigger()
    answer_dialog(window, accept=False)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert "FileDialog" in (home / "QtProject.conf").read_text()
