"""The choice of a data set, and of a table's label column, that the lab's tabs share."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from digitpad import Dataset, open_dataset
from digitpad.datasets import BUNDLED, ChooseLabel, load_bundled
from digitpad.progress import Progress
from digitpad_app.window.kit.data_sets import SET_FILES
from digitpad_app.window.kit.dialogs import choose_file, choose_folder
from digitpad_app.window.kit.widgets import ProgressRow, choice_box, column, label
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker
from digitpad_app.wording import plural

_OPENED = "opened"
_LABELS_SHOWN = 10
_COLUMNS_OFFERED = 200


class DataChooser(QWidget):
    """`own` names the tab's own choices, for which `dataset` is None."""

    changed = Signal()

    def __init__(self, session: Session, own: dict[str, str], tables_only: bool = False) -> None:
        super().__init__()
        self._session = session
        self.choice = next(iter(own))
        self.dataset: Dataset | None = None
        self._path: Path | None = None
        self._unlabelled: Path | None = None
        self.loader = Worker(self)
        self.loader.failed.connect(session.warned)
        choices = own | BUNDLED | {"file": "A file…", "folder": "A labelled folder…"}
        if tables_only:
            del choices["uci-digits"], choices["folder"]
        self.box = choice_box("Data set", choices)
        self.box.activated.connect(self._activate)
        self.label_box = choice_box("The column of labels", {}, "The column that holds the labels.")
        self.label_box.setPlaceholderText("Choose the label…")
        self.label_box.activated.connect(self._relabel)
        self.found = label(wrap=True, muted=True)
        self.setLayout(column(self.box, self.label_box, self.found, ProgressRow(self.loader)))
        self._show()

    def choose(self, choice: str) -> None:
        if choice in BUNDLED:
            self.loader.run(lambda _: load_bundled(choice), partial(self._use, choice, None))
        else:
            self.loader.cancel()
            self._use(choice, None, None)

    def open(self, path: Path, label_name: str | None = None) -> None:
        def read(progress: Progress) -> Dataset | ChooseLabel:
            try:
                return open_dataset(path, progress, label=label_name)
            except ChooseLabel as question:
                return question

        self.loader.run(read, partial(self._use, _OPENED, path))

    def _activate(self, place: int) -> None:
        choice = self.box.itemData(place)
        if choice == "file":
            choose_file(self, "Open a data set", SET_FILES, self.open)
        elif choice == "folder":
            choose_folder(self, "Open a labelled folder", self.open)
        elif choice != _OPENED:
            self.choose(choice)
            return
        self._show()

    def _relabel(self, place: int) -> None:
        if path := self._unlabelled or self._path:
            self.open(path, self.label_box.itemData(place))

    def _use(self, choice: str, path: Path | None, found: Dataset | ChooseLabel | None) -> None:
        if isinstance(found, ChooseLabel):
            self._unlabelled = path
            self._offer_columns(found.columns, None)
            self._session.warned.emit(f"{path and path.name}: choose the column of labels.")
            return
        self.choice, self._path, self.dataset = choice, path, found
        self.box.removeItem(self.box.findData(_OPENED))
        if path and found:
            self.box.insertItem(self.box.findData("file"), found.name, _OPENED)
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        self.box.setCurrentIndex(self.box.findData(self.choice))
        dataset, self._unlabelled = self.dataset, None
        self._offer_columns(*((dataset.columns, dataset.label_name) if dataset else ((), None)))
        self.found.setVisible(dataset is not None)
        if dataset:
            names = [name[:12] for name in dataset.label_counts()]
            more = f" and {len(names) - _LABELS_SHOWN:,} more" if names[_LABELS_SHOWN:] else ""
            labels = ", ".join(names[:_LABELS_SHOWN])
            damaged = f" Damaged: {len(dataset.damaged):,}." if dataset.damaged else ""
            self.found.setText(
                f"{plural(len(dataset), 'sample')} labelled {labels}{more}.{damaged}"
            )

    def _offer_columns(self, names: tuple[str, ...], chosen: str | None) -> None:
        self.label_box.clear()
        for name in dict.fromkeys(names[:_COLUMNS_OFFERED] + names[-1:]):
            self.label_box.addItem(f"Label: {name}", name)
        self.label_box.setCurrentIndex(self.label_box.findData(chosen))
        self.label_box.setVisible(bool(names))
