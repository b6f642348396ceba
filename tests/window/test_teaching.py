import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit, QSpinBox

from digitpad.store.samples import FILE_NAME, Store
from digitpad_app.window.frame.pages import DRAW, PAGES
from support.files import run_process
from support.symbols import symbol
from support.window import (
    answer_dialog,
    drawing_of_text,
    open_dialog,
    picture_of,
    press,
    settle,
    wait_until,
    write,
)


def taught():
    return [sample.label for sample in Store().samples()]


def teach(window, *digits):
    for digit in digits:
        window.session.clear()
        write(window.draw.pad, digit)
        press(window, digit)


def test_one_key_puts_the_answer_right_and_can_be_undone(window):
    view = window.draw.view
    write(window.draw.pad, "7")
    press(window, "1")
    assert (taught(), window.windowTitle()) == (["1"], "1 - digitpad")
    assert view.neighbours.tile(0).own
    assert f"{view.neighbours.neighbours[0].scale:g}" in view.neighbours.tile(0).footer
    assert "multiplied by" in view.note.text()
    assert "sure of 7" in window.draw.note.text()
    press(window, "Ctrl+Z")
    assert (taught(), window.windowTitle()) == ([], "7 - digitpad")
    press(window, "Ctrl+Y")
    assert (taught(), window.windowTitle()) == (["1"], "1 - digitpad")


def test_a_second_key_replaces_a_slip(window):
    write(window.draw.pad, "7")
    for keys, labels in (("1", ["1"]), ("7", ["7"]), ("7", ["7"]), ("Ctrl+Z", ["1"])):
        press(window, keys)
        assert taught() == labels


def test_a_click_teaches_the_selected_digit_of_a_number(window):
    write(window.draw.pad, "307")
    settle(window)
    press(window, "Left")
    window.draw.labels.buttons["6"].click()
    settle(window)
    assert (taught(), window.windowTitle()) == (["6"], "367 - digitpad")


def test_a_key_pressed_just_before_closing_is_kept(window):
    write(window.draw.pad, "7")
    window.press_digit("7")
    window.close()
    wait_until(lambda: not window.isVisible())
    assert taught() == ["7"]


@pytest.mark.parametrize("field", ["k", "metric_box"])
def test_digits_do_not_teach_while_a_field_has_the_focus(window, field):
    write(window.draw.pad, "7")
    getattr(window.settings_panel, field).setFocus()
    press(window, "1")
    assert taught() == []


def test_the_switch_and_forget_all(window):
    write(window.draw.pad, "7")
    press(window, "1")
    for title in ("7 - digitpad", "1 - digitpad"):
        window.settings_panel.taught.click()
        settle(window)
        assert window.windowTitle() == title
    for accept, left in ((False, ["1"]), (True, [])):
        window.menus.actions["forget_all"].trigger()
        answer_dialog(window, accept)
        assert taught() == left
    press(window, "Ctrl+Z")
    press(window, "Ctrl+Y")
    assert (taught(), window.windowTitle()) == ([], "7 - digitpad")


def test_another_process_s_sample_shows_by_itself(window, tmp_path):
    picture_of("7").save(tmp_path / "seven.png")
    window.opener.open([tmp_path / "seven.png"])
    settle(window)
    run_process("teach", "4", tmp_path / "seven.png")
    wait_until(lambda: window.windowTitle() == "4 - digitpad", 10)


def test_a_damaged_store_is_named_and_left_alone(open_window, home):
    (home / FILE_NAME).write_bytes(b"not a database" * 99)
    window = open_window()
    assert str(home / FILE_NAME) in window.banner.message.text()
    window.banner.hide()
    write(window.draw.pad, "7")
    press(window, "1")
    assert (window.banner.isVisible(), window.draw.note.text()) == (True, "")
    assert window.windowTitle() == "7 - digitpad"
    assert (home / FILE_NAME).read_bytes() == b"not a database" * 99


def test_the_warning_of_a_damaged_store_lasts_as_long_as_the_damage(open_window, home):
    (home / FILE_NAME).write_bytes(b"not a database" * 99)
    window = open_window()
    write(window.draw.pad, "7")
    settle(window)
    assert window.banner.isVisible()
    (home / FILE_NAME).unlink()
    wait_until(lambda: not window.banner.isVisible(), 10)


def test_a_guided_round_records_the_writer_and_measures_the_gain(window):
    press(window, "Ctrl+G")
    open_dialog(window).findChild(QLineEdit).setText("Ada")
    open_dialog(window).findChild(QSpinBox).setValue(2)
    answer_dialog(window)
    press(window, "Return")
    for place in range(20):
        wanted = window.draw.round.wanted
        assert wanted == str(place % 10)
        # This writer's 1 is a star, which only the round's other sample can explain.
        usual = drawing_of_text(wanted, 260 - 8 * place)
        window.session.put_drawing(symbol("star", place) if wanted == "1" else usual)
        press(window, "Return")
        if place == 4:
            press(window, "Ctrl+Z")
            assert (len(taught()), window.draw.round.wanted) == (4, "4")
            press(window, "Return")
    words = answer_dialog(window)
    assert "Without teaching\n90% right (18 of 20)\nWith teaching\n100% right" in words
    assert [sample.writer for sample in Store().samples()] == ["Ada"] * 20


@pytest.fixture
def browser(window):
    teach(window, "7", "3")
    tab = window.pages.turn_to(PAGES[1])
    settle(window)
    return tab


def choose(window, box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())
    settle(window)


def test_thumbnails_follow_ids_under_filters_and_edits(window, browser):
    grid, (seven, three) = browser.grid, Store().samples()
    assert grid.count() == len(window.session.setup.exemplars()) + 2
    assert [each.label for each in browser.portraits.portraits] == list("0123456789")
    assert np.array_equal(grid.tile(0).pixels, three.bitmap)
    choose(window, browser.label, "7")
    assert np.array_equal(grid.tile(0).pixels, seven.bitmap)
    choose(window, browser.order, "least")
    assert np.array_equal(grid.tile(0).pixels, browser.portraits.portraits[7].least[0])
    choose(window, browser.source, "taught")
    assert grid.count() == 1
    grid.select_row(0)
    press(window, "1")
    assert (taught(), grid.count()) == (["1", "3"], 0)
    press(window, "Ctrl+Z")
    grid.select_row(0)
    press(window, "Delete")
    assert taught() == ["3"]
    press(window, "Ctrl+Z")
    assert taught() == ["7", "3"]
    assert np.array_equal(grid.tile(0).pixels, seven.bitmap)


def test_a_hidden_exemplar_is_no_neighbour(window, browser):
    nearest = window.session.prediction.neighbours[1].id
    browser.grid.select_row(browser.grid.model().stringList().index(nearest))
    assert not browser.delete.isEnabled()
    browser.hide_button.click()
    settle(window)
    assert nearest not in [each.id for each in window.session.prediction.neighbours]
    assert browser.hide_button.text() == "Show"
    choose(window, browser.source, "hidden")
    assert browser.grid.model().stringList() == [nearest]
    press(window, "Ctrl+Z")
    window.pages.turn_to(DRAW)
    assert window.session.prediction.neighbours[1].id == nearest


@pytest.mark.parametrize("format", ["npz", "png"])
def test_export_asks_before_replacing_and_import_brings_all_back(window, tmp_path, format):
    path = tmp_path / ("mine.npz" if format == "npz" else "mine")
    teach(window, "7")
    window.exchange.export(format, path)
    teach(window, "3")
    window.exchange.export(format, path)
    settle(window)
    assert "already exists" in answer_dialog(window)
    Store().forget_all()
    for _ in range(2):
        window.exchange.offer_import(path)
        settle(window)
        assert "2 samples with 2 labels" in answer_dialog(window)
        assert sorted(taught()) == ["3", "7"]
