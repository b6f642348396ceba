"""Questions to the user. None blocks: each calls back, so background work goes on reporting."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLayout,
    QLineEdit,
    QWidget,
)

from digitpad.home import config_dir
from digitpad.store import MAX_TEXT_LENGTH
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import column, describe, label

_Button = QDialogButtonBox.StandardButton


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def show_dialog(
    parent: QWidget,
    title: str,
    *parts: str | QWidget | QLayout,
    action: str = "",
    then: Callable[[], object] | None = None,
) -> QDialog:
    """Paragraphs and widgets above Close, or above Cancel and an `action` that calls `then`."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(420)
    buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel if then else _Button.Close)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    content = (label(part, wrap=True) if isinstance(part, str) else part for part in parts)
    layout = column(*content, buttons)
    layout.setSpacing(theme.SPACING)
    layout.setContentsMargins(16, 16, 16, 16)
    dialog.setLayout(layout)
    if then:
        buttons.button(_Button.Ok).setText(action)
        dialog.accepted.connect(then)
    _open(dialog)
    return dialog


def confirm(parent: QWidget, action: str, question: str, then: Callable[[], object]) -> None:
    """Ask before something is lost. Enter means Cancel."""
    dialog = show_dialog(parent, f"{action}?", question, action=action, then=then)
    buttons = dialog.findChild(QDialogButtonBox)
    assert buttons is not None
    buttons.button(_Button.Cancel).setDefault(True)
    buttons.button(_Button.Cancel).setFocus()


def confirm_replacing(parent: QWidget, path: Path, then: Callable[[], object]) -> None:
    confirm(parent, "Replace", f"{path} already exists. Replace it?", then)


def ask_label(parent: QWidget, title: str, action: str, then: Callable[[str], object]) -> None:
    field = QLineEdit(maxLength=MAX_TEXT_LENGTH)
    describe(field, "Label")
    question = "Type the label: a digit, or any other text."
    show_dialog(parent, title, question, field, action=action, then=lambda: then(field.text()))
    field.setFocus()


def _file_dialog(parent: QWidget, title: str, kinds: str = "") -> QFileDialog:
    """Qt's own dialog notes the folders visited. They stay with digitpad's other settings."""
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(config_dir()))
    return QFileDialog(parent, title, filter=kinds)


def _choose(dialog: QFileDialog, then: Callable[[Path], object]) -> None:
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    _open(dialog)


def choose_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _choose(dialog, then)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _choose(dialog, then)


def choose_target(parent: QWidget, title: str, name: str, then: Callable[[Path], object]) -> None:
    """Where to save a file like `name`. A file that exists is given only after a yes.

    The question is ours, since GTK's dialog asks about the name before its suffix is added.
    """
    suffix = Path(name).suffix

    def check(path: Path) -> None:
        path = path if path.suffix else Path(f"{path}{suffix}")
        if suffix and os.path.lexists(path):  # a folder's writer asks for itself
            confirm_replacing(parent, path, partial(then, path))
        else:
            then(path)

    dialog = _file_dialog(parent, title, f"*{suffix}")
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(name)
    _choose(dialog, check)
