import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from digitpad.lab.playground.scene import draw
from digitpad_app.window.kit import theme
from digitpad_app.window.lab.playground_tab import PlaygroundTab
from support.window import settle, wait_until


@pytest.fixture
def tab(session, show):
    tab = show(PlaygroundTab(session), (1280, 620))
    settle(tab)
    return tab


def load(tab, example):
    tab.source.data.choose(example)
    settle(tab)


def click(tab, x, y, button=Qt.MouseButton.LeftButton):
    plot = tab.plane.widget
    place = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))
    QTest.mouseClick(plot.viewport(), button, pos=place)
    settle(tab)


def test_the_textbook_examples_read_as_in_the_book(tab):
    assert tab.star == (6.75, 4.82)
    assert tab.verdict.text().startswith("Star: class 1")
    load(tab, "Five blobs")
    assert tab.star == (0, 5)
    assert tab.verdict.text().startswith("Star: class 4")
    assert tab.errors.text().startswith("Training error 4.4%, test error")


def test_the_last_of_many_moves_of_k_is_what_stays(tab):
    for k in (*range(2, 51), 1):
        tab.form.k_slider.setValue(k)
    settle(tab)
    assert tab.scene is draw(tab.points, tab.form.rule(), tab.view)
    assert tab.cells in tab.plane.plot.layers
    assert len(tab.answer.neighbours) == 1
    tab.form.k_slider.setValue(2)
    settle(tab)
    assert tab.cells is None


def test_the_star_is_dragged_or_typed_and_stays_on_the_plane(tab):
    tab.star_y.setValue(10)
    settle(tab)
    assert (tab.plane.star.pos().y(), tab.answer.label) == (10, 0)
    tab.plane.star.setPos(7, -1000)
    settle(tab)
    assert tab.star[1] == pytest.approx(tab.points.view.bottom, abs=0.01)
    assert tab.answer.label == 1


def test_points_are_placed_and_removed_by_clicking(tab):
    load(tab, "Your own")
    assert tab.scene is None
    click(tab, -4, 4)
    tab.new_class.setCurrentIndex(2)
    click(tab, 2, -1)
    assert (tab.points.labels.tolist(), tab.answer.label) == ([0, 2], 2)
    click(tab, 2, -1, Qt.MouseButton.RightButton)
    assert (tab.points.labels.tolist(), tab.answer.label) == ([0], 0)


def test_the_warp_shows_only_where_there_is_one_and_survives_a_new_theme(tab):
    load(tab, "Rings")
    assert tab.first.plot.title == "Error against k"
    tab.form.model.setCurrentIndex(tab.form.model.findData("network"))
    tab.form.units.setValue(2)
    theme.apply("dark")
    settle(tab)
    assert tab.first.plot.rows()[0][2:] == ["hidden unit 1", "hidden unit 2"]


def test_the_sliders_draw_new_points_and_the_borders_lie_above_them(tab):
    load(tab, "XOR")
    quiet = tab.scene.errors[1]
    tab.source.count.slider.setValue(500)
    tab.source.noise.slider.setValue(250)
    settle(tab)
    assert (len(tab.points), tab.scene.is_draft) == (500, False)
    assert tab.scene.errors[1] > quiet + 0.1
    layers = tab.plane.plot.layers
    assert [getattr(each, "name", "") for each in layers[1:3]] == ["training", "test"]
    assert layers[3] is tab.scene.borders
    assert "noise 250%" in tab.figure(tab.plane).caption


def test_an_old_result_goes_while_a_new_one_is_slow(tab):
    release = threading.Event()
    tab.painter.queue(lambda _: release.wait(60), lambda _: None)
    tab.form.model.setCurrentIndex(tab.form.model.findData("linear"))
    wait_until(lambda: tab.errors.text() == "Working…")
    assert tab.scene is tab.figure(tab.plane) is None
    release.set()
    settle(tab)
    assert tab.scene is not None


def test_zooming_works_the_regions_out_afresh(tab):
    whole = tab.scene.regions.extent
    assert [[*whole[::2]], [*whole[1::2]]] == tab.plane.box.viewRange()
    tab.plane.zoom(4)
    settle(tab)
    near = tab.scene.regions.extent
    assert near.top - near.bottom < (whole.top - whole.bottom) / 2
    assert near.left < tab.star[0] < near.right


def test_a_table_gives_two_columns_at_a_time(tab):
    load(tab, "iris")
    tab.source.columns[1].setCurrentIndex(3)
    tab.source.columns[1].activated.emit(3)
    settle(tab)
    assert tab.plane.plot.y_label == "petal width (cm)"
    assert list(tab.plane.plot.colours) == ["setosa", "versicolor", "virginica"]
    assert tab.scene.errors[1] < 0.15
