"""How the window looks: its theme, and which panels it shows."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from digitpad_app.window.frame.preferences import Preferences
from digitpad_app.window.kit import theme


class Appearance(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self.preferences = preferences
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def is_theme(self, choice: str) -> bool:
        return self.preferences.theme == choice

    def set_theme(self, choice: str) -> None:
        self.preferences.theme = choice
        self._apply()

    def toggle_settings(self) -> None:
        self.preferences.settings_shown = not self.preferences.settings_shown
        self.changed.emit()

    def _apply(self) -> None:
        theme.apply(self.preferences.theme)
        self.changed.emit()
