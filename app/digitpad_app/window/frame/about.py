"""The Help menu: shortcuts, credits, and a place among the desktop's applications."""

import re
import sys
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from digitpad_app.window.frame.menus import Command, Table
from digitpad_app.window.kit.dialogs import show_dialog
from digitpad_app.window.kit.widgets import describe, heading, label, row
from digitpad_app.window.model.session import Session
from digitpad_assets import FOLDER

ICON = FOLDER / "icon.svg"
ON_LINUX = sys.platform == "linux"
SUMMARY = "Draw a digit; see the answer and the stored examples that produced it."

_OTHER_KEYS = [
    ("0 to 9", "Teach, relabel or correct"),
    ("A label's key", "Teach or relabel"),
    ("Ctrl+1 to Ctrl+6", "Go to a tab"),
    ("Space, Enter", "Next doubtful number on a sheet, accept it"),
    ("F2, Insert, Delete", "Edit, add or remove a number on a sheet"),
    ("Ctrl+R, Ctrl+L, Ctrl+E", "Turn a sheet, set the region, export as XLSX"),
]


def show_shortcuts(parent: QWidget, table: Table) -> None:
    entries = (entry for groups in table.values() for group in groups for entry in group)
    lines = _OTHER_KEYS + [
        (", ".join(entry.key_names), entry.text.replace("&", "").rstrip("…"))
        for entry in entries
        if isinstance(entry, Command) and entry.keys
    ]
    halves = [QFormLayout(), QFormLayout()]
    for place, (keys, name) in enumerate(lines):
        halves[2 * place // len(lines)].addRow(heading(keys), label(name))
    sheet = row(*halves)
    sheet.setSpacing(32)
    for half in halves:
        half.setHorizontalSpacing(14)
        half.setVerticalSpacing(7)
    show_dialog(parent, "Keyboard shortcuts", sheet)


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version  # 20 ms, which the launch is spared

    credits = QPlainTextEdit((FOLDER / "NOTICE").read_text("utf-8"))
    credits.setReadOnly(True)
    credits.setTabChangesFocus(True)
    credits.setMinimumSize(680, 300)
    describe(credits, "Credits")
    licence = "The code is under the MIT licence. Nothing that you draw leaves this computer."
    title = heading(f"digitpad {version('digitpad')}")
    show_dialog(parent, "About digitpad", title, SUMMARY, licence, credits)


def desktop_entry(python: str, icon: Path) -> str:
    # The specification escapes twice: once for the command line, once for the file.
    quoted = re.sub(r'(["`$\\])', r"\\\1", python).replace("\\", "\\\\").replace("%", "%%")
    start = f'"{quoted}" -m digitpad_app'
    return (
        "[Desktop Entry]\nType=Application\nName=digitpad\n"
        f"Comment={SUMMARY}\nExec={start}\nIcon={icon}\n"
        "Terminal=false\nCategories=Education;Science;\nStartupWMClass=digitpad\n"
    )


def desktop_entry_path() -> Path:
    return user_data_path() / "applications" / "digitpad.desktop"


def add_desktop_entry(session: Session) -> None:
    """Python's installers make no menu entry, so the user can ask for one."""
    entry = desktop_entry(sys.executable, ICON).encode(errors="surrogateescape")
    session.save_bytes(desktop_entry_path(), entry, "digitpad is now in the applications menu:")
