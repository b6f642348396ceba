"""Choose an experiment and a data set, run it, and read its report."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad import Dataset, InputError, open_dataset
from digitpad.lab.catalogue import EXPERIMENTS, run_experiment
from digitpad.lab.report import Report
from digitpad.lab.study import suits_builtin
from digitpad.progress import Progress
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.data_sets import SET_FILES
from digitpad_app.window.kit.dialogs import choose_file, choose_folder
from digitpad_app.window.kit.widgets import (
    STRETCH,
    ProgressRow,
    button,
    choice_box,
    column,
    heading,
    label,
    row,
)
from digitpad_app.window.lab.controls import SidePanel, check_box
from digitpad_app.window.lab.report_view import ReportView
from digitpad_app.window.lab.study_form import StudyForm
from digitpad_app.window.model.engine import Setup
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker
from digitpad_app.wording import plural

_LABELS_SHOWN = 10
_DATA_HELP = "The labelled samples. A set without a test part has some samples held out."
_AGAINST_HELP = "Take the training samples from the pad, and only the test samples from this set."


@dataclass(frozen=True)
class _Opened:
    dataset: Dataset
    found: str
    """Its labels, shown before it is used."""
    suits_builtin: bool

    @classmethod
    def of(cls, path: Path, progress: Progress) -> "_Opened":
        dataset = open_dataset(path, progress)
        names = [name[:12] for name in dataset.label_counts()]
        more = f" and {len(names) - _LABELS_SHOWN:,} more" if names[_LABELS_SHOWN:] else ""
        samples = plural(len(dataset), "sample")
        found = f"{samples} labelled {', '.join(names[:_LABELS_SHOWN])}{more}."
        return cls(dataset, found, suits_builtin(dataset))


class EvaluateTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._opened: _Opened | None = None
        self.reports: dict[str, ReportView] = {}
        self.worker = Worker(self)
        self.worker.failed.connect(session.warned)
        self.worker.busy_changed.connect(self._show_state)

        labels = {name: experiment.label for name, experiment in EXPERIMENTS.items()}
        self.experiment = choice_box("Experiment", labels)
        self.experiment.currentIndexChanged.connect(self._choose_experiment)
        self._help = label(wrap=True, muted=True)
        self.data = choice_box("Data set", {}, _DATA_HELP)
        self.data.activated.connect(self._choose_data)
        self.found = label(wrap=True, muted=True)
        self.against_pad = check_box("Train on the pad's exemplars", _AGAINST_HELP)
        self.form = StudyForm()
        self.run_button = button("Run", self.run, "k, the metric and the vote come from Settings.")
        self.outdated = label("The settings have changed since this result.", wrap=True)
        self._setups: dict[str, Setup] = {}
        self._placeholder = label(wrap=True, muted=True)
        self._placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._results = QStackedWidget()
        self._results.addWidget(self._placeholder)
        self._lay_out()
        for signal in (session.settings_changed, session.train_changed):
            signal.connect(self._show_state)
        self._show_data()
        self._choose_experiment()
        self.run()

    def _lay_out(self) -> None:
        choices = column(
            column(heading("Experiment"), self.experiment, self._help),
            column(heading("Data"), self.data, self.found, self.against_pad),
            self.form,
            column(self.run_button, self.outdated, ProgressRow(self.worker)),
            STRETCH,
        )
        choices.setSpacing(theme.SPACING)
        side = SidePanel()
        side.fill(choices)
        layout = row(side, self._results)
        layout.setSpacing(theme.SPACING + 4)
        layout.setContentsMargins(*[theme.SPACING] * 4)
        self.setLayout(layout)

    def run(self) -> None:
        name, setup = self.experiment.currentData(), self._session.setup
        try:
            options = self.form.options(setup.settings)
        except InputError as error:
            self._session.warned.emit(str(error))
            return
        data = self._opened.dataset if self._opened else setup.train
        train = setup.train if self.against_pad.isChecked() else None
        work = partial(run_experiment, name, data, options, train)
        self.worker.run(work, partial(self._show_report, name, setup))

    def open_set(self, path: Path) -> None:
        self.worker.run(partial(_Opened.of, path), self._use_data)

    def _choose_data(self, place: int) -> None:
        choice = self.data.itemData(place)
        if choice == "file":
            choose_file(self, "Open a data set", SET_FILES, self.open_set)
        elif choice == "folder":
            choose_folder(self, "Open a labelled folder", self.open_set)
        elif choice == "pad" and self._opened:
            self.worker.cancel()
            self._use_data(None)
        self._show_data()

    def _use_data(self, opened: _Opened | None) -> None:
        self._opened = opened
        for name in list(self.reports):
            self._drop_report(name)
        self._show_data()
        self._choose_experiment()

    def _show_data(self) -> None:
        opened = self._opened
        self.data.clear()
        self.data.addItem("The pad's exemplars", "pad")
        if opened:
            self.data.addItem(opened.dataset.name, "current")
            self.data.setCurrentIndex(1)
            self.found.setText(opened.found)
        self.data.addItem("A data set file…", "file")
        self.data.addItem("A labelled folder…", "folder")
        self.found.setVisible(opened is not None)
        self.against_pad.setVisible(opened is not None)

    def _choose_experiment(self) -> None:
        name = self.experiment.currentData()
        self._help.setText(EXPERIMENTS[name].help)
        self.form.show_experiment(EXPERIMENTS[name])
        # As `digitpad evaluate` does; the other experiments are about the set's own samples.
        suits_builtin = self._opened is not None and self._opened.suits_builtin
        self.against_pad.setChecked(suits_builtin and name == "confusion")
        self._show_state()

    def _show_report(self, name: str, setup: Setup, report: Report) -> None:
        if name in self.reports:
            self._drop_report(name)
        self.reports[name] = ReportView(self._session, report)
        self._setups[name] = setup
        self._results.addWidget(self.reports[name])
        self._session.told.emit(report.headline)
        self._show_state()

    def _drop_report(self, name: str) -> None:
        view = self.reports.pop(name)
        del self._setups[name]
        self._results.removeWidget(view)
        view.deleteLater()

    def _show_state(self) -> None:
        self._placeholder.setText("Working…" if self.worker.busy else "Press Run to begin.")
        name = self.experiment.currentData()
        self._results.setCurrentWidget(self.reports.get(name, self._placeholder))
        outdated = name in self.reports and self._setups[name] is not self._session.setup
        self.outdated.setVisible(outdated and not self.worker.busy)
