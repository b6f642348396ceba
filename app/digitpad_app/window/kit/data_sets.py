"""Choosing a data set to take the place of the built-in exemplars."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from digitpad import Dataset
from digitpad.progress import Progress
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


@dataclass(frozen=True)
class Findings:
    """What a set turned out to hold, for the user to check before it is used."""

    name: str
    part: Dataset
    labels: dict[str, int]
    left_out: tuple[str, ...]

    @classmethod
    def of(cls, path: Path, whole: bool, progress: Progress) -> "Findings":
        from digitpad import open_dataset
        from digitpad.datasets import Role

        dataset = open_dataset(path, progress, only=None if whole else Role.TRAIN)
        part = dataset
        return cls(dataset.name, part, part.label_counts(), (*part.damaged, *dataset.notes))

    def views(self) -> list[str | QWidget]:
        samples, labels = plural(len(self.part), "sample"), plural(len(self.labels), "label")
        counts = [f"{label}\t{count:,}" for label, count in self.labels.items()]
        views: list[str | QWidget] = [
            f"{self.name} gives {samples} with {labels}:",
            listing("Labels found", counts),
        ]
        if self.left_out:
            views += [f"Left out ({len(self.left_out):,}):", listing("Left out", self.left_out)]
        return views


def listing(name: str, lines: list[str] | tuple[str, ...]) -> QPlainTextEdit:
    more = [f"and {len(lines) - _LINES_LISTED:,} more"] if len(lines) > _LINES_LISTED else []
    view = QPlainTextEdit()
    view.setPlainText("\n".join([*lines[:_LINES_LISTED], *more]))
    view.setReadOnly(True)
    view.setTabChangesFocus(True)
    view.setTabStopDistance(160)
    view.setFixedHeight(view.fontMetrics().lineSpacing() * min(max(len(lines), 3), 11) + 24)
    describe(view, name)
    return view


def choose_data_set(parent: QWidget, session: Session, folder: bool) -> None:
    offer = partial(offer_data_set, parent, session)
    if folder:
        choose_folder(parent, "Use a folder as exemplars", offer)
    else:
        choose_file(parent, "Use a data set as exemplars", SET_FILES, offer)


def offer_data_set(parent: QWidget, session: Session, path: Path) -> None:
    """Show the labels found, and use the set if the user agrees."""

    def ask(found: Findings) -> None:
        def use() -> None:
            session.train_loader.run(
                found.part.normalised,
                lambda exemplars: session.set_train(exemplars, path.absolute()),
            )

        title = "Use as exemplars?"
        show_dialog(parent, title, *found.views(), action="Use as exemplars", then=use)

    session.train_loader.run(partial(Findings.of, path, False), ask)
