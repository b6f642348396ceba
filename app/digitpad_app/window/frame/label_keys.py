"""The keys that teach, relabel or correct."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

_FIELDS = (QAbstractSpinBox, QComboBox, QLineEdit)
_COMMAND_KEYS = (
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
    Qt.KeyboardModifier.MetaModifier,
)


class LabelKeys(QObject):
    """Filters the focused widget's key events. It goes by the text typed, so any layout works."""

    def __init__(
        self, window: QWidget, label_of: Callable[[str], str | None], press: Callable[[str], None]
    ) -> None:
        super().__init__(window)
        self._window, self._label_of, self._press = window, label_of, press
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and new.window() is self._window and not isinstance(new, _FIELDS):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or isinstance(QApplication.focusWidget(), _FIELDS):
            return False
        held = sum(bool(event.modifiers() & key) for key in _COMMAND_KEYS)
        label = self._label_of(event.text()) if held != 1 else None  # AltGr is Ctrl+Alt on Windows
        if label is None:
            return False
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            self._press(label)
        event.accept()  # as a ShortcutOverride, this takes a label such as E from the eraser
        return True
