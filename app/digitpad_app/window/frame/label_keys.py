"""The keys that teach, relabel or correct."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

_FIELDS = (QAbstractSpinBox, QComboBox, QLineEdit)


class LabelKeys(QObject):
    def __init__(self, window: QWidget, press: Callable[[str], None]) -> None:
        super().__init__(window)
        self._shortcuts = [
            QShortcut(QKeySequence(digit), window, partial(press, digit), autoRepeat=False)
            for digit in "0123456789"
        ]
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._yield_to_fields)

    def _yield_to_fields(self) -> None:
        for shortcut in self._shortcuts:
            shortcut.setEnabled(not isinstance(QApplication.focusWidget(), _FIELDS))
