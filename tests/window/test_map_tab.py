from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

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
    assert len(neighbours) == len(tab.map.neighbours.points()) == session.settings.k
    projection = tab.map.projection
    zeros = projection.xy[projection.exemplars.labels == "0"].mean(axis=0)
    assert np.linalg.norm(star - zeros) < np.linalg.norm(begun - zeros)
    session.clear()
    assert len(tab.map.star.points()) == 0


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
    projection, view = tab.map.projection, tab.map.plot.getViewBox()
    outermost = projection.xy[:, 0].argmax()
    tab.map.hover(view.mapViewToScene(QPointF(*projection.xy[outermost])))
    assert tab.map.thumbnail.isVisible()
    assert tab.map.caption.text().startswith(projection.exemplars.labels[outermost])
    tab.map.hover(QPointF(-50, -50))
    assert not tab.map.thumbnail.isVisible()
    assert len(list(tab.map.rows())) == 1 + len(projection.xy)
