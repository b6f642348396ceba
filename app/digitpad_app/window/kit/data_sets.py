"""Choosing a data set to take the place of the built-in exemplars."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

import digitpad
from digitpad import Dataset
from digitpad.datasets import Role
from digitpad_app.window.kit.dialogs import choose_file, choose_folder, show_dialog
from digitpad_app.window.kit.widgets import describe
from digitpad_app.window.model.session import Session
from digitpad_app.wording import plural

SET_SUFFIXES = (
    *(".zip", ".gz", ".bz2", ".npz", ".npy", ".parquet", "ubyte", ".bin"),
    *(".csv", ".tsv", ".xlsx", ".data", ".libsvm", ".tra", ".tes", ".cv", ".train", ".test"),
)
SET_FILES = f"Data sets ({' '.join(f'*{suffix}' for suffix in (*SET_SUFFIXES, '.txt'))})"
_LINES_LISTED = 1000


def findings(dataset: Dataset) -> list[str | QWidget]:
    """What a set turned out to hold, for the user to check before it is used."""
    counts = [f"{label}\t{count:,}" for label, count in dataset.label_counts().items()]
    samples, labels = plural(len(dataset), "sample"), plural(len(counts), "label")
    views: list[str | QWidget] = [
        f"{dataset.name} gives {samples} with {labels}:",
        listing("Labels found", counts),
    ]
    if left_out := [*dataset.damaged, *dataset.notes]:
        views += [f"Left out ({len(left_out):,}):", listing("Left out", left_out)]
    return views


def listing(name: str, lines: list[str]) -> QPlainTextEdit:
    more = [f"and {len(lines) - _LINES_LISTED:,} more"] if len(lines) > _LINES_LISTED else []
    view = QPlainTextEdit()
    view.setPlainText("\n".join([*lines[:_LINES_LISTED], *more]))
    view.setReadOnly(True)
    view.setTabChangesFocus(True)
    view.setTabStopDistance(160)
    view.setFixedHeight(view.fontMetrics().lineSpacing() * min(max(len(lines), 3), 11) + 24)
    describe(view, name)
    return view


def choose_set(parent: QWidget, title: str, folder: bool, then: Callable[[Path], object]) -> None:
    if folder:
        choose_folder(parent, title, then)
    else:
        choose_file(parent, title, SET_FILES, then)


def choose_data_set(parent: QWidget, session: Session, folder: bool) -> None:
    choose_set(parent, "Use as exemplars", folder, partial(offer_data_set, parent, session))


def offer_data_set(parent: QWidget, session: Session, path: Path) -> None:
    """Show the labels found, and use the set if the user agrees."""

    def ask(dataset: Dataset) -> None:
        adopt = partial(session.set_train, path=path.absolute())
        use = partial(session.train_loader.run, dataset.normalised, adopt)
        title = "Use as exemplars?"
        show_dialog(parent, title, *findings(dataset), action="Use as exemplars", then=use)

    session.train_loader.run(
        lambda progress: digitpad.open_dataset(path, progress, Role.TRAIN), ask
    )
