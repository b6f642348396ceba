"""Qt's actions and menus, made from the table of commands."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QMenu

from digitpad_app.window.frame.commands import MENUS, Command
from digitpad_app.window.kit.widgets import tooltip

if TYPE_CHECKING:
    from digitpad_app.window.frame.main_window import MainWindow

_COMMANDS = [command for groups in MENUS.values() for group in groups for command in group]
_FIELDS = (QAbstractSpinBox, QComboBox, QLineEdit)


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {each.name: self._action(each) for each in _COMMANDS}
        self.actions["quit"].setMenuRole(QAction.MenuRole.QuitRole)
        self.actions["about"].setMenuRole(QAction.MenuRole.AboutRole)
        self._digits = [self._digit_action(digit) for digit in "0123456789"]
        self.recent = QMenu("Open &recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        for title, groups in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for group in groups:
                menu.addSeparator()
                menu.addActions([self.actions[command.name] for command in group])
                if group[0].name == "open":
                    menu.addMenu(self.recent)

    def attach(self) -> None:
        """Call once the window's parts exist."""
        pad_only = [self.actions[command.name] for command in _COMMANDS if command.pad_only]
        self._window.draw.pad.addActions(pad_only)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._guard_fields)
        self.refresh()

    def refresh(self) -> None:
        window = self._window
        for command in _COMMANDS:
            action = self.actions[command.name]
            action.setEnabled(command.enabled(window))
            if command.checked:
                action.setChecked(command.checked(window))
        history = window.pages.history
        for name, steps in (("Undo", history.done), ("Redo", history.undone)):
            step = f" {steps[-1].name.lower()}" if steps else ""
            self.actions[name.lower()].setText(f"&{name}{step}")
        self.recent.setEnabled(bool(window.preferences.recent))

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.setCheckable(command.checked is not None)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        if command.pad_only:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        if command.short:
            action.setIconText(command.short)
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setWhatsThis((command.help or action.iconText()) + (f" ({key})" * bool(key)))
        action.setToolTip(tooltip(action.whatsThis()))
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command) -> None:
        command.run(self._window)
        self.refresh()

    def _digit_action(self, digit: str) -> QAction:
        action = QAction(self._window)
        action.setShortcut(QKeySequence(digit))
        action.setAutoRepeat(False)
        action.triggered.connect(partial(self._window.press_digit, digit))
        self._window.addAction(action)
        return action

    def _guard_fields(self) -> None:
        """A digit typed into a field is the field's."""
        for action in self._digits:
            action.setEnabled(not isinstance(QApplication.focusWidget(), _FIELDS))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.preferences.recent:
            shown = self.recent.fontMetrics().elidedText(path, Qt.TextElideMode.ElideLeft, 520)
            action = self.recent.addAction(shown.replace("&", "&&"))
            action.triggered.connect(partial(self._window.opener.open, [Path(path)]))
