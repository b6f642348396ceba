import csv
import os
import shutil
import sys

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.ink.text_bitmap import parse_bitmap
from digitpad.recognition.recognizer import Recognizer
from digitpad_app.window.folder.table import ANSWER, CORRECTION, FILE
from digitpad_app.window.frame.pages import DRAW, FOLDER
from digitpad_app.window.model import tasks
from support.window import LEFT, answer_dialog, drag, open_dialog, picture_of, press, settle, write


def save(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    picture_of(text).save(folder / name, "PNG")
    return folder / name


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    either = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(200, 200), either, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
    settle(window)


# Qt 6.8 has only the constructor that later versions deprecate.
pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")


def test_an_image_comes_by_menu_drop_and_paste(window, tmp_path):
    press(window, "Ctrl+O")
    answer_dialog(window, path=save(tmp_path, "a.png", "3"))
    assert window.windowTitle() == "3 - digitpad"
    drop(window, save(tmp_path, "<b>b&.png", "2027"))
    assert (window.windowTitle(), window.draw.source.text()) == ("2027 - digitpad", "<b>b&.png")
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
    seen = []
    for keys in ("PgDown", "PgDown", "PgDown", "PgUp", "Ctrl+Z"):
        press(window, keys)
        seen.append((window.session.answer.text, window.draw.source.text()[5:11]))
    blank, last = ("", "2 of 3"), ("3", "3 of 3")
    assert seen == [blank, last, last, blank, last]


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
    for label, digit in (("<i>ring", "0"), ("hook", "7")):
        for serial in range(3):
            save(tmp_path, f"shapes/{label}/{serial}.png", digit)
    (tmp_path / "shapes/hook/9.png").write_bytes(b"")
    window = open_window()
    for accept in (False, True):
        window.menus.actions["set_folder"].trigger()
        answer_dialog(window, path=tmp_path / "shapes")
        assert window.session.train_path is None
        words = answer_dialog(window, accept)
    assert all(part in words for part in ("<i>ring\t3", "hook\t3", "9.png"))
    window.close()
    window = open_window()
    write(window.draw.pad, "0")
    settle(window)
    assert window.windowTitle() == "<i>ring - digitpad"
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


@pytest.fixture
def folder(window, tmp_path):
    for name, text in (("scan2.png", "7"), ("scan10.png", "3"), ("more/n.png", "2027")):
        save(tmp_path / "scans", name, text)
    (tmp_path / "scans/broken.png").write_bytes(b"")
    drop(window, tmp_path / "scans")
    tab = window.pages.widgets[FOLDER]
    yield tab
    tab.unsaved.clear()


def cells(tab, column):
    return [tab.model.index(row, column).data() for row in range(tab.model.rowCount())]


def test_a_folder_is_a_table_that_sorts_and_filters(window, folder):
    assert cells(folder, FILE) == ["broken.png", "more/n.png", "scan2.png", "scan10.png"]
    assert cells(folder, ANSWER) == ["", "2027", "7", "3"]
    assert "empty" in folder.view.note.text()
    folder.table.selectRow(2)
    folder.table.sortByColumn(ANSWER, Qt.SortOrder.DescendingOrder)
    settle(window)
    assert cells(folder, ANSWER)[:3] == ["2027", "7", "3"]
    assert folder.view.neighbours.tile(0).label == "7"
    press(window, "Return")
    assert (window.pages.current, window.windowTitle()) == (DRAW, "7 - digitpad")
    folder.doubtful.setChecked(True)
    assert "broken.png" in cells(folder, FILE)
    assert "scan2.png" not in cells(folder, FILE)


def test_rows_are_corrected_from_the_keyboard_and_exported(window, folder, tmp_path):
    folder.table.selectRow(1)
    press(window, "F2")
    QTest.keyClicks(QApplication.focusWidget(), "=2021")
    for keys in ("Return", "Down", "1", "8", "Ctrl+Z"):
        press(window, keys)
    assert cells(folder, CORRECTION) == ["", "=2021", "1", ""]
    assert window.session.store.samples() == []
    folder.doubtful.setChecked(True)
    folder.export.click()
    answer_dialog(window, path=tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = {row["answer"]: row for row in csv.DictReader(file)}
    assert [rows[answer]["text"] for answer in ("2027", "7", "3")] == ["'=2021", "1", "3"]
    assert "empty" in rows[""]["error"]
    assert window.close()
    assert open_dialog(window) is None


def test_corrections_outlive_the_window_and_follow_the_picture(open_window, tmp_path):
    scans = tmp_path / "scans"
    for name, text in (("a.png", "7"), ("b.png", "3"), ("c.png", "4")):
        save(scans, name, text)
    first = open_window()
    drop(first, scans)
    for keys in ("1", "8", "9", "Ctrl+Z"):
        press(first, keys)
    (scans / "a.png").rename(scans / "d.png")
    save(scans, "a.png", "5")
    for window in (first, open_window()):  # the first is not closed, as after a crash
        drop(window, scans)
        assert cells(window.pages.widgets[FOLDER], CORRECTION) == ["", "8", "", "1"]


def test_corrections_that_cannot_be_saved_are_not_lost_unasked(window, folder, home, tmp_path):
    (home / "corrections.sqlite").write_bytes(b"not a database" * 99)
    drop(window, tmp_path / "scans")
    assert "cannot read your corrections" in window.banner.message.text()
    press(window, "1")
    assert "cannot save your corrections" in window.banner.message.text()
    window.close()
    assert "could not be saved" in answer_dialog(window, accept=False)
    folder.export_to(tmp_path / "out.csv")
    settle(window)
    assert window.close()


@pytest.mark.parametrize("typed", ["marks", "marks.csv"])
def test_saving_asks_before_it_replaces_a_file(window, folder, tmp_path, typed):
    (tmp_path / "marks.csv").write_text("by hand")
    for accept in (False, True):
        assert (tmp_path / "marks.csv").read_text() == "by hand"
        folder.export.click()
        answer_dialog(window, path=tmp_path / typed)
        assert "marks.csv already exists" in answer_dialog(window, accept)
    assert (tmp_path / "marks.csv").read_text().startswith("file,")


def test_a_folder_opens_at_its_first_row_though_sorting_moves_it(window, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "_SECONDS_BETWEEN_REPORTS", 0)
    for name in ("z.png", "a/1.png", "a/2.png"):  # a folder's own files are read first
        save(tmp_path / "scans", name, "7")
    drop(window, tmp_path / "scans")
    table = window.pages.widgets[FOLDER].table
    assert table.currentIndex().siblingAtColumn(FILE).data() == "a/1.png"


def test_the_file_dialog_keeps_its_history_in_digitpads_folder(window, home):
    window.menus.actions["open"].trigger()
    answer_dialog(window, accept=False)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert "FileDialog" in (home / "QtProject.conf").read_text()


def test_reading_a_folder_can_be_cancelled(window, folder, tmp_path):
    folder.open([tmp_path / "scans"])
    assert folder.progress.isVisible()
    folder.progress.cancel_button.click()
    settle(window)
    assert folder.summary.text().startswith("Stopped")
    assert not folder.progress.isVisible()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8_is_read_like_any_other(window, tmp_path):
    path = save(tmp_path / "scans", os.fsdecode(b"caf\xe9.png"), "7")
    window.opener.open([path.parent])
    settle(window)
    folder = window.pages.widgets[FOLDER]
    assert (cells(folder, FILE)[0][:3], cells(folder, ANSWER)) == ("caf", ["7"])
    folder.export_to(tmp_path / "out.csv")
    press(window, "Return")
    assert (window.windowTitle(), window.draw.source.text()[:3]) == ("7 - digitpad", "caf")
    assert b"caf" in (tmp_path / "out.csv").read_bytes()
