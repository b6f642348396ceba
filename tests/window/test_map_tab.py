from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from digitpad_app.window.lab.map_tab import MapTab
from support.window import drag, paths_of, settle, write


@pytest.fixture
def tab(session, show):
    tab = show(MapTab(session))
    settle(tab)
    return tab


@pytest.mark.parametrize("method", [0, 1])
def test_the_star_follows_the_pen_and_ends_nearest_to_its_digit(tab, session, method):
    tab.method.setCurrentIndex(method)
    (path,) = paths_of("0")
    drag(tab.pad, path[: len(path) // 3])
    settle(session, tab)
    begun = tab.map.places[0]
    drag(tab.pad, path[len(path) // 3 - 1 :])
    settle(session, tab)
    star, *neighbours = tab.map.places
    assert len(neighbours) == len(tab.map.plot.layers[-2].xy) == session.settings.k
    projection = tab.map.projection
    zeros = projection.xy[projection.exemplars.labels == "0"].mean(axis=0)
    assert np.linalg.norm(star - zeros) < np.linalg.norm(begun - zeros)
    session.clear()
    assert "the drawing" not in [key.name for key in tab.map.plot.legend()]


def test_the_map_follows_the_metric_but_not_k_and_not_while_hidden(tab, session):
    first = tab.map.projection
    session.set_settings(replace(session.settings, k=9))
    write(tab.pad, "7")
    settle(session, tab)
    assert tab.map.projection is first
    assert len(tab.map.places) == 10
    tab.hide()
    session.set_settings(replace(session.settings, metric="hamming"))
    assert not tab.mapper.busy
    tab.show()
    settle(session, tab)
    assert tab.map.projection.settings.metric == "hamming"
    assert len(tab.map.places) == 10


def test_hovering_shows_the_exemplar(tab):
    projection, view = tab.map.projection, tab.map.box
    outermost = projection.xy[:, 0].argmax()
    tab.map.hover(view.mapViewToScene(QPointF(*projection.xy[outermost])))
    assert tab.map.thumbnail.isVisible()
    assert tab.map.caption.text().startswith(projection.exemplars.labels[outermost])
    tab.map.hover(QPointF(-50, -50))
    assert not tab.map.thumbnail.isVisible()
    assert len(tab.figure().rows()) == 1 + len(projection.xy)


def test_a_point_opens_on_the_pad(tab, session):
    projection = tab.map.projection
    row = projection.xy[:, 0].argmax()
    tab.map.clicked.emit(QPointF(*projection.xy[row]), Qt.MouseButton.LeftButton)
    settle(session, tab)
    assert session.prediction.digit == projection.exemplars.labels[row]


def test_a_table_is_mapped_with_or_without_scaling(tab):
    tab.method.setCurrentIndex(tab.method.findData("pca"))
    tab.data.choose("wine")
    settle(tab)
    assert "100% of the variance" in tab.map.plot.x_label
    assert not tab.pad.isVisible()
    tab.standardise.setChecked(True)
    settle(tab)
    assert "36% of the variance" in tab.map.plot.x_label
    tab.map.hover(tab.map.box.mapViewToScene(QPointF(*tab.map.projection.xy[0])))
    assert "alcohol 14.23" in tab.map.caption.text()
