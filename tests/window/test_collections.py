import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSpinBox

from digitpad.store.samples import Store
from digitpad_app.window.frame.pages import EXEMPLARS, MAP
from support.symbols import PATHS, symbol
from support.window import answer_dialog, drag, open_dialog, press, settle, wait_until, write


def taught(collection=None):
    return [sample.label for sample in Store(collection=collection).samples()]


def fill_in(window, *texts):
    for field, text in zip(open_dialog(window).findChildren(QLineEdit), texts, strict=False):
        field.setText(text)
    return answer_dialog(window)


def choose(window, box, place):
    box.setCurrentIndex(place)
    box.activated.emit(place)
    settle(window)


def teach(window, label, key, seed=0):
    window.session.edit("Draw", symbol(label, seed))
    settle(window)
    QTest.keyClick(window.windowHandle(), key)
    settle(window)


@pytest.fixture
def shapes(window):
    press(window, "Ctrl+N")
    fill_in(window, "shapes", "A E star")
    return window


def test_a_classifier_is_built_from_nothing_with_one_key_a_sample(shapes):
    draw = shapes.draw
    assert list(draw.labels.buttons) == ["A", "E", "star"]
    for path in PATHS["A"]:
        drag(draw.pad, path)
    settle(shapes)
    assert (draw.view.answer.headline, shapes.banner.isVisible()) == ("nothing taught", False)
    QTest.keyClick(shapes.windowHandle(), "a")
    drag(draw.pad, PATHS["star"][0])
    assert len(shapes.session.drawing.strokes) == 1
    QTest.keyClick(shapes.windowHandle(), "s")
    for seed, (label, key) in enumerate([("A", "a"), ("star", "s"), ("E", "e")]):
        teach(shapes, label, key, seed)
    assert (taught("shapes"), taught()) == (["A", "star", "A", "star", "E"], [])
    assert not shapes.session.erasing
    assert [each.count for each in draw.labels.buttons.values()] == [2, 1, 2]
    assert draw.accuracy.text() == "Leave-one-out: 100% right (4 of 4). Teach a second E."
    assert set(draw.view.votes.shares) == {"A", "E", "star"}


def test_a_slip_shows_as_a_confused_pair(shapes):
    for seed, (label, key) in enumerate(
        [("A", "a"), ("A", "a"), ("E", "e"), ("E", "e"), ("A", "e")]
    ):
        teach(shapes, label, key, seed)
    assert "Most confused: A and E" in shapes.draw.accuracy.text()


def test_a_round_asks_for_any_labels(shapes):
    press(shapes, "Ctrl+G")
    open_dialog(shapes).findChild(QSpinBox).setValue(2)
    fill_in(shapes, "Ada", "= star")
    for seed, label in enumerate(["=", "star"] * 2):
        assert shapes.draw.pad.invitation == f"Draw “{label}”"
        shapes.session.put_drawing(symbol(label, seed))
        press(shapes, "Return")
    words = answer_dialog(shapes)
    assert ("100% right (4 of 4)" in words, "Without teaching" in words) == (True, False)
    shapes.session.put_drawing(symbol("=", 9))
    settle(shapes)
    assert shapes.session.prediction.digit == "="


def test_collections_are_switched_renamed_remembered_and_deleted(shapes, open_window):
    teach(shapes, "A", "a")
    choose(shapes, shapes.collections.box, 0)
    assert list(shapes.draw.labels.buttons) == list("0123456789")
    press(shapes, "Ctrl+Z")
    assert taught("shapes") == ["A"]
    choose(shapes, shapes.collections.box, 1)
    shapes.menus.actions["collection_rename"].trigger()
    fill_in(shapes, "<b>letters")
    shapes.close()
    window = open_window()
    assert window.collections.box.currentText() == "<b>letters (1)"
    assert window.session.setup.taught_alone
    window.menus.actions["collection_delete"].trigger()
    assert "<b>letters and its 1 sample" in answer_dialog(window)
    assert [each.name for each in Store().collection.all()] == ["default"]
    assert not window.session.setup.taught_alone


def test_a_collection_that_another_process_deletes_gives_way_to_the_default(shapes):
    Store(collection="shapes").collection.delete()
    wait_until(lambda: shapes.collections.box.currentText() == "default", 10)
    write(shapes.draw.pad, "7")
    settle(shapes)
    assert (shapes.windowTitle(), shapes.banner.isVisible()) == ("7 - digitpad", False)


def test_an_export_opens_as_a_new_collection(shapes, tmp_path):
    teach(shapes, "A", "a")
    shapes.exchange.export("npz", tmp_path / "out.npz")
    settle(shapes)
    shapes.menus.actions["collection_open"].trigger()
    answer_dialog(shapes, path=tmp_path / "out.npz")
    assert (shapes.collections.box.currentText(), taught("shapes 2")) == ("shapes 2 (1)", ["A"])


def test_the_default_collection_can_stand_alone_and_a_new_label_is_taught_whole(window):
    window.session.put_drawing(symbol("="))
    settle(window)
    window.draw.labels.new.click()
    fill_in(window, "=")
    (sample,) = Store().samples()
    inked = sample.bitmap.any(axis=1).astype(int)
    assert np.count_nonzero(np.diff(inked, prepend=0) == 1) == 2
    window.session.put_drawing(symbol("star"))
    for place, labels in ((1, "="), (0, "0123456789=")):
        choose(window, window.settings_panel.exemplars, place)
        assert set(window.draw.labels.buttons) == set(labels)
        assert set(window.session.prediction.votes) == set(labels)


@pytest.mark.parametrize("start", [0, 1])
def test_each_label_has_its_place_on_the_map_and_among_the_exemplars(shapes, start):
    for seed, (label, key) in enumerate([("A", "a"), ("A", "a"), ("star", "s")]):
        teach(shapes, label, key, seed)
    choose(shapes, shapes.settings_panel.exemplars, start)
    expected = {"A", "star", *("" if start else "0123456789")}
    for page in (EXEMPLARS, MAP):
        shapes.pages.turn_to(page)
        settle(shapes)
    assert set(shapes.pages.widgets[MAP].map.projection.plot().colours) == expected
    assert {each.label for each in shapes.pages.widgets[EXEMPLARS].portraits.portraits} == expected
