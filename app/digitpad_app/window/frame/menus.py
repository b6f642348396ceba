"""Qt's actions, shortcuts and menus, made from a table of commands."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from digitpad_app.window.kit.widgets import tooltip

_NATIVE = QKeySequence.SequenceFormat.NativeText
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    help: str = ""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    short: str = ""
    """The text on a button, where it differs."""
    scope: QWidget | None = None
    """The keys work only while this widget has the focus."""

    @property
    def key_names(self) -> list[str]:
        return [QKeySequence(key).toString(_NATIVE) for key in self.keys]


type Table = dict[str, list[list[Command | QMenu]]]
"""Each menu's title, and its groups of entries."""


class Menus(QObject):
    def __init__(self, window: QMainWindow, table: Table) -> None:
        super().__init__(window)
        self._window = window
        self.commands: list[Command] = []
        self.actions: dict[str, QAction] = {}
        for title, groups in table.items():
            menu = window.menuBar().addMenu(title)
            for group in groups:
                menu.addSeparator()
                for entry in group:
                    if isinstance(entry, QMenu):
                        menu.addMenu(entry)
                    else:
                        menu.addAction(self._action(entry))
        self.refresh()

    def refresh(self) -> None:
        for command in self.commands:
            action = self.actions[command.name]
            action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())

    def _action(self, command: Command) -> QAction:
        action = self.actions[command.name] = QAction(command.text, self._window)
        self.commands.append(command)
        action.setMenuRole(_ROLES.get(command.name, QAction.MenuRole.NoRole))
        action.setCheckable(command.checked is not None)
        action.setIconText(command.short or action.iconText())
        key = f" ({command.key_names[0]})" if command.keys else ""
        action.setWhatsThis((command.help or action.iconText()) + key)
        action.setToolTip(tooltip(action.whatsThis()))
        action.triggered.connect(partial(self._run, command))
        if command.keys:
            self._bind_keys(command, action)
        return action

    def _bind_keys(self, command: Command, action: QAction) -> None:
        """A native menu (macOS) ignores a shortcut's context, and takes its key from every widget.

        So only Ctrl combinations go on the action. Bare keys, which lists and fields need too, get
        a `QShortcut`, and Qt itself decides who receives them.
        """
        keys = [QKeySequence(key) for key in command.keys]
        if "Ctrl+" in keys[0].toString():
            action.setShortcuts(keys)
            return
        shortcut = QShortcut(command.scope or self._window)
        shortcut.setKeys(keys)
        if command.scope:
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(action.trigger)
        action.enabledChanged.connect(shortcut.setEnabled)
        if not self._window.menuBar().isNativeMenuBar():
            action.setText(f"{command.text}\t{command.key_names[0]}")

    def _run(self, command: Command) -> None:
        command.run()
        self.refresh()
