import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from digitpad_app.window.lab.controls import SidePanel
from digitpad_app.window.lab.evaluate_tab import EvaluateTab
from digitpad_app.window.lab.map_tab import MapTab
from digitpad_app.window.lab.playground_tab import PlaygroundTab
from support.window import settle

ROOM = (1000, 620)
"""What a 1280x720 window leaves beside its settings panel."""


@pytest.mark.parametrize("kind", [EvaluateTab, MapTab, PlaygroundTab])
def test_a_tab_fits_a_small_screen_and_names_every_control(kind, session, show):
    tab = show(kind(session), ROOM)
    settle(tab)
    assert (tab.width(), tab.height()) == ROOM
    for side in tab.findChildren(SidePanel):
        assert side.widget().minimumSizeHint().width() <= side.viewport().width()
    controls = [
        each
        for each in tab.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and each.window() is tab
        and not (each.focusProxy() or each.objectName().startswith(("qt_", "Scroll")))
    ]
    assert len(controls) > 4
    assert [each for each in controls if not each.accessibleName()] == []
