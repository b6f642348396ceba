import csv
import os
import sys
import threading
from pathlib import Path

import openpyxl
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.finder import writing
from digitpad.sheets import boxes
from digitpad.sheets.pages import PageReader
from digitpad_app.window.folder.table import FILE, FIRST_CELL, VERDICT, Spot
from digitpad_app.window.frame.pages import DRAW, FOLDER
from support.readings import SIZE, reading
from support.window import (
    LEFT,
    answer_dialog,
    open_dialog,
    picture_of,
    press,
    settle,
    wait_until,
)

PAGES = [
    reading([["0042", "5?"]], [["12", "7?"], ["", "3"]]),
    reading([["0043"]], [["1?", "?"], ["8", "9"]]),
]


def save(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    picture_of(text).resize((320, 240)).save(folder / name, "PNG")
    return folder / name


def opened(window, *paths):
    tab = window.pages.turn_to(FOLDER)
    tab.open(list(paths))
    settle(window)
    return tab


def column(tab, number):
    results = tab.table.results
    return [results.index(row, number).data() for row in range(results.rowCount())]


def rows(tab):
    results = tab.table.results
    return [" ".join(e.text + "?" * e.doubtful for e in results.entries(s)) for s in results.shown]


def keys(window, *sequences):
    for sequence in sequences:
        press(window, sequence)


def on_screen(tab, x, y):
    return tab.page.from_page().map(QPointF(x, y)).toPoint()


def drag(tab, left, top, right, bottom):
    QTest.mousePress(tab.page, LEFT, pos=on_screen(tab, left, top))
    QTest.mouseRelease(tab.page, LEFT, pos=on_screen(tab, right, bottom))
    settle(tab)


@pytest.fixture
def pdf(tmp_path, monkeypatch):
    """Two pages, which are read as `PAGES`."""
    monkeypatch.setattr(writing, "find_writing", lambda *_, **__: writing.Writing(SIZE, ()))
    monkeypatch.setattr(PageReader, "reading", lambda _, page, __: PAGES[page.key.page])
    page = Image.new("L", SIZE, 230)
    page.save(tmp_path / "marks.pdf", save_all=True, append_images=[Image.new("L", SIZE, 200)])
    return tmp_path / "marks.pdf"


@pytest.fixture
def sheets(window, pdf):
    return opened(window, pdf)


@pytest.fixture
def folder(window, tmp_path):
    for name, text in (("scan2.png", "7"), ("scan10.png", "3"), ("more/n.png", "2027")):
        save(tmp_path / "scans", name, text)
    (tmp_path / "scans/broken.png").write_bytes(b"")
    tab = opened(window, tmp_path / "scans")
    yield tab
    tab.unsaved.clear()


def test_a_pdf_becomes_a_checked_workbook_by_keyboard_alone(window, sheets, tmp_path):
    assert rows(sheets) == ["0042 5?", "12 7?", " 3", "0043", "1? ?", "8 9"]
    assert sheets.summary.text() == "2 pages, 4 left to check"
    keys(window, "Space", "Delete", "Return", "1", "7", ".", "5", "Return")
    assert (sheets.summary.text(), sheets.table.spot) == ("2 pages, 1 left to check", (1, 1, 1))
    press(window, "Ctrl+E")
    answer_dialog(window, path=tmp_path / "marks")
    cells = openpyxl.load_workbook(tmp_path / "marks.xlsx").active
    assert [row[4:] for row in cells.values][1:] == [
        *(("0042", None), (12, 7), (None, 3)),
        *(("0043", None), (17.5, None), (8, 9)),
    ]
    assert [cell.coordinate for row in cells for cell in row if cell.fill.fill_type] == ["F6"]
    assert "1 still to check" in window.statusBar().currentMessage()
    assert window.session.store.samples() == []


def test_edits_are_undone_in_view_and_outlive_a_crash(open_window, pdf):
    window = open_window()
    tab = opened(window, pdf)
    keys(window, "6", "Return", "9", "Esc", "Shift+Space", "Shift+Space", "Delete")
    assert rows(tab) == ["6 5?", "12 7?", " 3", "0043", "1? ", "8 9"]
    keys(window, "Ctrl+Z")
    assert (rows(tab)[4], tab.table.spot) == ("1? ?", Spot(1, 1, 1))
    second = open_window()  # the first is not closed
    assert rows(opened(second, pdf.rename(pdf.with_name("new name.pdf")))) == rows(tab)
    press(second, "Backspace")
    assert rows(second.pages.widgets[FOLDER])[0] == "0042 5?"


def test_the_picture_and_the_table_select_each_other(window, sheets):
    sheets.doubtful.setChecked(True)
    assert rows(sheets) == ["0042 5?", "12 7?", "1? ?"]
    QTest.mouseClick(sheets.page, LEFT, pos=on_screen(sheets, 300, 380))
    assert (sheets.table.currentIndex().data(), sheets.detail.field.text()) == ("3", "3")
    press(window, "PgDown")
    assert (sheets.page.selected.text, sheets.source.text()) == ("0043", "page 2")
    assert sheets.detail.enlarged.part.contains(QPointF(129, 49))


def test_a_click_elsewhere_keeps_what_was_typed_and_accepts_nothing(window, sheets):
    for first in ("4", "F2"):
        keys(window, "Space", first)
        QTest.mouseClick(sheets.page, LEFT, pos=on_screen(sheets, 60, 30))
        assert sheets.detail.field.text() == "0042"
    assert rows(sheets)[:2] == ["0042 4", "12 7?"]


def test_a_missed_number_is_added_by_mouse_or_by_key(window, sheets):
    drag(sheets, 300, 150, 400, 190)
    keys(window, "8", "8", "Return")
    drag(sheets, 70, 360, 120, 390)
    keys(window, "4", "Return")
    drag(sheets, 300, 600, 400, 690)
    keys(window, "Return")
    sheets.table.go_to(Spot(0, 0))
    keys(window, "Insert", "1", "Return")
    assert rows(sheets)[:5] == ["0042 1 5?", "88", "12 7?", "4 3", "0043"]


def test_cells_are_copied_and_exported_as_text(window, sheets, tmp_path):
    keys(window, "=", "1", "Return", "Up", "Shift+Down", "Shift+Right", "Ctrl+C")
    assert QApplication.clipboard().text() == "'=1\t5\n12\t7\n"
    QApplication.clipboard().clear()
    sheets.doubtful.setChecked(True)
    press(window, "Ctrl+Shift+E")
    answer_dialog(window, path=tmp_path / "out.csv")
    with (tmp_path / "out.csv").open() as file:
        table = list(csv.DictReader(file))
    assert len(table) == 11
    assert list(table[0].values())[1:9] == ["1", "'=1", "0042", "sure", "0.99", "yes", "", "yes"]


def test_the_first_page_shows_while_the_rest_wait_and_cancel_keeps_it(window, pdf, monkeypatch):
    gate = threading.Event()

    def slowly(page):
        if page.getpixel((0, 0))[0] < 215:  # the second page is the darker
            gate.wait(120)
        return writing.Writing(SIZE, ())

    monkeypatch.setattr(writing, "find_writing", slowly)
    tab = window.pages.turn_to(FOLDER)
    tab.open([pdf])
    wait_until(lambda: tab.page.picture)
    assert tab.summary.text() == "Reading: 1 page, 2 left to check"
    QTest.keySequence(window.windowHandle(), QKeySequence("Space"))
    tab.exporter.save(pdf.with_suffix(".csv"))
    assert (tab.detail.field.text(), pdf.with_suffix(".csv").exists()) == ("5", False)
    tab.progress.cancel_button.click()
    gate.set()
    settle(window)
    assert (tab.summary.text()[:15], tab.progress.isVisible()) == ("Stopped: 1 page", False)
    assert "Reading was stopped" in window.statusBar().currentMessage()


def test_a_folder_sorts_filters_and_opens_on_the_pad(window, folder):
    assert column(folder, FILE) == [
        "broken.png",
        str(Path("more/n.png")),
        "scan2.png",
        "scan10.png",
    ]
    assert column(folder, FIRST_CELL) == ["", "2027", "7", "3"]
    assert (column(folder, VERDICT)[0], "empty" in folder.page.notice) == ("error", True)
    keys(window, "Down", "Down")
    folder.table.sortByColumn(FIRST_CELL, Qt.SortOrder.DescendingOrder)
    assert column(folder, FIRST_CELL)[:3] == ["2027", "7", "3"]
    assert (folder.detail.digits.count(), folder.detail.neighbours.tile(0).label) == (1, "7")
    press(window, "Ctrl+Return")
    assert (window.pages.current, window.windowTitle()) == (DRAW, "7 - digitpad")
    folder.doubtful.setChecked(True)
    assert "broken.png" in column(folder, FILE)


def test_teaching_reads_the_rest_again_without_searching_them(window, tmp_path, monkeypatch):
    save(tmp_path / "scans", "a.png", "7")
    Image.open(tmp_path / "scans/a.png").save(tmp_path / "scans/b.bmp")
    tab = opened(window, tmp_path / "scans")
    for path in (tmp_path / "scans").iterdir():
        path.unlink()
    keys(window, "1", "2", "Ctrl+T")
    assert "Nothing was taught" in window.banner.message.text()
    keys(window, "1", "Ctrl+T")
    assert [sample.label for sample in window.session.store.samples()] == ["1"]
    assert column(tab, FIRST_CELL) == ["1", "1"]
    assert tab.detail.neighbours.neighbours[0].source == "taught"
    press(window, "Ctrl+Z")
    assert (window.session.store.samples(), column(tab, FIRST_CELL)) == ([], ["1", "7"])
    press(window, "Ctrl+Y")
    assert column(tab, FIRST_CELL) == ["1", "1"]


def test_a_region_and_an_expectation_apply_to_every_page(window, tmp_path):
    for name, texts in (("a.png", "73"), ("b.png", "40")):
        page = Image.new("L", (640, 240), 255)
        for place, text in enumerate(texts):
            page.paste(Image.open(save(tmp_path, "digit.png", text)), (320 * place, 0))
        page.save(tmp_path / name)
    tab = opened(window, tmp_path / "a.png", tmp_path / "b.png")
    tab.region.click()
    drag(tab, 330, 5, 700, 300)
    assert column(tab, FIRST_CELL) == ["3", "0"]
    for pattern in ("(", "[1-9]"):
        tab.expect.setText(pattern)
        tab.expect.editingFinished.emit()
        assert ("no regular expression" in window.banner.message.text()) or pattern != "("
    settle(window)
    assert rows(tab)[1] == "0?"
    tab.region.click()
    settle(window)
    assert column(tab, FIRST_CELL) == ["7", "4"]


def test_the_region_is_set_by_keyboard_from_the_selected_cells(window, sheets):
    def region():
        return tuple(map(round, boxes.scaled(sheets.stack.options.region, *SIZE)))

    keys(window, "Down", "Shift+Right", "Ctrl+L", "Right", "Esc")
    assert (sheets.stack.options.region, sheets.region.isChecked()) == (None, False)
    keys(window, "Ctrl+L", "Return")
    assert (region(), sheets.table.hasFocus()) == ((35, 285, 365, 365), True)
    keys(window, "Ctrl+L")
    assert sheets.stack.options.region is None
    sheets.table.go_to(Spot(0, 0))
    keys(window, "Ctrl+L", *["Left"] * 4, "Down", "Shift+Right", "Shift+Up", "Return")
    assert region() == (0, 21, 122, 65)


def test_a_turn_is_kept_and_undone(window, tmp_path):
    path = save(tmp_path, "a.png", "2027")
    tab = opened(window, path)
    press(window, "Ctrl+R")
    assert (tab.page.sheet.size, tab.page.picture.size().toTuple()) == ((240, 320), (240, 320))
    press(window, "F5")
    assert tab.source.text() == "a.png, turned 90°"
    press(window, "Ctrl+Z")
    assert (tab.page.sheet.size, column(tab, FIRST_CELL)) == ((320, 240), ["2027"])


def test_corrections_that_cannot_be_saved_are_not_lost_unasked(window, folder, home, tmp_path):
    (home / "corrections.sqlite").write_bytes(b"not a database" * 99)
    press(window, "F5")
    assert "cannot read your corrections" in window.banner.message.text()
    keys(window, "1", "Return")
    assert "cannot save your corrections" in window.banner.message.text()
    window.close()
    assert "could not be saved" in answer_dialog(window, accept=False)
    folder.exporter.save(tmp_path / "out.csv")
    settle(window)
    assert "broken.png,,1," in (tmp_path / "out.csv").read_text()
    assert window.close()
    assert open_dialog(window) is None


@pytest.mark.parametrize("typed", ["marks", "marks.csv"])
def test_saving_asks_before_it_replaces_a_file(window, sheets, tmp_path, typed):
    (tmp_path / "marks.csv").write_text("by hand")
    for accept in (False, True):
        assert (tmp_path / "marks.csv").read_text() == "by hand"
        sheets.export_table.click()
        answer_dialog(window, path=tmp_path / typed)
        assert "marks.csv already exists" in answer_dialog(window, accept)
    assert (tmp_path / "marks.csv").read_text().startswith("file,")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8_is_read_like_any_other(window, tmp_path):
    tab = opened(window, save(tmp_path / "scans", os.fsdecode(b"caf\xe9.png"), "7").parent)
    assert (column(tab, FILE)[0][:3], column(tab, FIRST_CELL)) == ("caf", ["7"])
    tab.exporter.save(tmp_path / "out.csv")
    press(window, "Ctrl+Return")
    assert (window.windowTitle(), window.draw.source.text()[:3]) == ("7 - digitpad", "caf")
    assert b"caf" in (tmp_path / "out.csv").read_bytes()
