"""What is painted, and how little is painted again while the pen moves."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.pictures import pixels_of
from digitpad_app.window.kit.tile import Tile
from digitpad_app.window.kit.tiles import TileView
from support.window import paths_of, send_mouse, settle, write


@pytest.mark.parametrize("width", [90, 331, 640, 1003])
@pytest.mark.parametrize("row", [0, 7, 199])
def test_a_tile_is_painted_where_a_click_finds_it(show, width, row):
    view = show(TileView(32), (width, 300))
    view.show_tiles(["tile"] * 200, lambda at: Tile(np.full((32, 32), at == row), "1"))
    view.select_row(row)
    place = view.visualRect(view.currentIndex())
    assert view.indexAt(place.center()).row() == row
    ink = pixels_of(view.viewport().grab().toImage()) == QColor(theme.colours().ink).getRgb()
    ink = ink.all(axis=2)
    inside = ink[place.top() : place.bottom(), place.left() : place.right()]
    assert inside.sum() == 32 * 32


class PaintCounter(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def test_a_new_answer_does_not_repaint_the_whole_tab(window):
    counter = PaintCounter()
    window.draw.labels.buttons["5"].installEventFilter(counter)
    write(window.draw.pad, "7")
    settle(window)
    assert (window.draw.view.answer.text, counter.count) == ("7", 0)


def test_the_screen_after_partial_repaints_is_that_of_a_whole_one(window):
    pad = window.draw.pad
    for path in paths_of("2107"):
        send_mouse(pad, QEvent.Type.MouseButtonPress, path[0])
        for point in path[1::4]:
            send_mouse(pad, QEvent.Type.MouseMove, point)
            settle(window)
        send_mouse(pad, QEvent.Type.MouseButtonRelease, path[-1])
    settle(window)
    window.session.select(0)
    QApplication.processEvents()
    on_screen = window.screen().grabWindow(window.winId()).toImage()
    area = pad.rect().translated(pad.mapTo(window, pad.rect().topLeft()))
    pictures = [pixels_of(each.copy(area)) for each in (on_screen, window.grab().toImage())]
    assert len(window.session.answer.symbols) == 4
    assert np.abs(pictures[0].astype(int) - pictures[1]).max() < 8
