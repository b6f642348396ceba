"""How the window looks: its theme, its zoom, and which panels it shows."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from digitpad_app.window.frame.preferences import Preferences
from digitpad_app.window.kit import theme


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self.preferences = window, preferences
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def is_theme(self, choice: str) -> bool:
        return self.preferences.theme == choice

    def set_theme(self, choice: str) -> None:
        self.preferences.theme = choice
        self._apply()

    def zoom(self, step: int) -> None:
        """A step of 0 resets it. Zooming in stops where the window would outgrow the screen."""
        zoom = self.preferences.zoom
        place = min(max(theme.ZOOMS.index(zoom) + step, 0), len(theme.ZOOMS) - 1)
        wanted = theme.ZOOMS[place] if step else 100
        needed = self._window.minimumSizeHint() * (wanted / zoom)
        if wanted <= max(zoom, 100) or needed.boundedTo(self._window.screen().size()) == needed:
            self.preferences.zoom = wanted
            self._apply()

    def toggle_settings(self) -> None:
        self.preferences.settings_shown = not self.preferences.settings_shown
        self.changed.emit()

    def _apply(self) -> None:
        theme.apply(self.preferences.theme, self.preferences.zoom)
        self.changed.emit()
