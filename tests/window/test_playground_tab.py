import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from digitpad.lab.playground.scene import draw
from digitpad_app.window.kit import theme
from digitpad_app.window.lab.playground_tab import PlaygroundTab
from support.window import settle


@pytest.fixture
def tab(session, show):
    tab = show(PlaygroundTab(session), (1280, 620))
    settle(tab)
    return tab


def load(tab, example):
    tab.example.setCurrentIndex(tab.example.findData(example))
    tab.load_example()
    settle(tab)


def click(tab, x, y, button=Qt.MouseButton.LeftButton):
    plot = tab.plane.plot
    place = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))
    QTest.mouseClick(plot.viewport(), button, pos=place)
    settle(tab)


def test_the_textbook_examples_read_as_in_the_book(tab):
    assert tab.star == (6.75, 4.82)
    assert tab.verdict.text().startswith("Class 1")
    load(tab, "Five blobs")
    assert tab.star == (0, 5)
    assert tab.verdict.text().startswith("Class 4")
    assert "95.6%" in tab.accuracy.text()


def test_the_last_of_many_moves_of_k_is_what_stays(tab):
    for k in (*range(2, 51), 1):
        tab.form.k_slider.setValue(k)
    settle(tab)
    assert tab.scene is draw(tab.points, tab.form.rule())
    assert tab.plane.voronoi.isVisible()
    assert len(tab.plane.neighbours.points()) == 1
    tab.form.k_slider.setValue(2)
    settle(tab)
    assert not tab.plane.voronoi.isVisible()


def test_the_star_is_dragged_or_typed_and_stays_on_the_plane(tab):
    tab.star_y.setValue(10)
    settle(tab)
    assert (tab.plane.star.pos().y(), tab.answer.label) == (10, 0)
    tab.plane.star.setPos(7, -1000)
    settle(tab)
    assert tab.star[1] == pytest.approx(tab.points.view.corner[1], abs=0.01)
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
    assert not tab.warp.isVisible()
    tab.form.model.setCurrentIndex(tab.form.model.findData("network"))
    tab.form.units.setValue(2)
    theme.apply("dark")
    settle(tab)
    assert tab.warp.isVisible()
    assert next(iter(tab.warp.rows())) == ["hidden unit 1", "hidden unit 2", "class"]
