"""Choose an experiment and a data set, run it, and read its report."""

from dataclasses import asdict
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad import InputError
from digitpad.datasets import BUILTIN
from digitpad.lab import EXPERIMENTS, InEvaluate, Report, run_experiment, suits_builtin
from digitpad.progress import Progress
from digitpad_app.window.kit import theme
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
from digitpad_app.window.lab.data_chooser import DataChooser
from digitpad_app.window.lab.pad_link import CHOICES, MINE, PAD, samples_of
from digitpad_app.window.lab.report_view import ReportView
from digitpad_app.window.lab.study_form import StudyForm
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

_AGAINST_HELP = "Take the training samples from the pad, and only the test samples from this set."


class EvaluateTab(QWidget):
    sample_opened = Signal()
    """It is on the pad now."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.reports: dict[str, ReportView] = {}
        self._questions: dict[str, object] = {}
        self._step: InEvaluate | None = None
        self._run_when_open = True
        self.worker = Worker(self)
        self.worker.failed.connect(session.warned)

        labels = {name: experiment.label for name, experiment in EXPERIMENTS.items()}
        self.experiment = choice_box("Experiment", labels)
        self._help = label(wrap=True, muted=True)
        self.data = DataChooser(session, CHOICES)
        self.against_pad = check_box("Train on the pad's exemplars", _AGAINST_HELP)
        self.form = StudyForm()
        self.run_button = button("Run", self.run, "k, the metric and the vote come from Settings.")
        self.outdated = label("The choices have changed since this result.", wrap=True)
        self._placeholder = label(wrap=True, muted=True)
        self._placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._results = QStackedWidget()
        self._results.addWidget(self._placeholder)
        self._lay_out()

        self.experiment.currentIndexChanged.connect(self._choose_experiment)
        self.data.changed.connect(self._use_data)
        for signal in (session.settings_changed, session.train_changed, session.samples_changed):
            signal.connect(self._show_state)
        for signal in (self.form.changed, self.against_pad.toggled, self.worker.busy_changed):
            signal.connect(self._show_state)
        self._choose_experiment()
        # Handwriting that the learned metric has never seen. On the pad's own it would score 0%.
        self.data.choose("uci-digits")

    def _lay_out(self) -> None:
        choices = column(
            column(heading("Experiment"), self.experiment, self._help),
            column(heading("Data"), self.data, self.against_pad),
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

    def set_up(self, step: InEvaluate) -> None:
        self._step = step
        self.experiment.setCurrentIndex(self.experiment.findData(step.experiment))
        self.data.choose(PAD if step.data == BUILTIN else step.data)

    def run(self) -> None:
        name, setup = self.experiment.currentData(), self._session.setup
        try:
            options = self.form.options(setup.settings)
        except InputError as error:
            self._session.warned.emit(str(error))
            return
        dataset, choice, against_pad = self.data.dataset, self.data.choice, self._against_pad

        def work(progress: Progress) -> Report:
            train = samples_of(PAD, setup) if against_pad else None
            data = dataset or samples_of(choice, setup)
            return run_experiment(name, data, options, train, progress)

        self.worker.run(work, partial(self._show_report, name, self._question(name)))

    @property
    def _can_use_pad(self) -> bool:
        if self.data.dataset:
            return not self.data.dataset.is_table
        return self.data.choice == MINE and not self._session.setup.taught_alone

    @property
    def _against_pad(self) -> bool:
        return self._can_use_pad and self.against_pad.isChecked()

    def _question(self, name: str) -> object:
        """All that a result depends on. What the experiment chooses for itself is no part of it."""
        setup = self._session.setup
        options = asdict(self.form.options(setup.settings))
        options |= options.pop("settings")
        asked = {
            key: value for key, value in options.items() if key not in EXPERIMENTS[name].varies
        }
        from_pad = self._against_pad or self.data.choice == PAD
        taught = self.data.choice == MINE or (from_pad and setup.taught_alone)
        revision = taught and self._session.snapshot.revision
        return asked, from_pad and (setup.train, setup.per_label), revision

    def _use_data(self) -> None:
        self.worker.cancel()
        for name in list(self.reports):
            self._drop_report(name)
        self._choose_experiment()
        step, self._step = self._step, None
        if step:
            self.form.show_options(step.options)
            self.against_pad.setChecked(step.against_builtin)
        if step or (self._run_when_open and self.data.choice == "uci-digits"):
            self.run()
        self._run_when_open = False

    def _choose_experiment(self) -> None:
        name, dataset = self.experiment.currentData(), self.data.dataset
        self._help.setText(EXPERIMENTS[name].help)
        self.form.show_experiment(EXPERIMENTS[name], bool(dataset and dataset.is_table))
        # As `digitpad evaluate` does; the other experiments are about the set's own samples.
        digits = suits_builtin(dataset) if dataset else self.data.choice == MINE
        self.against_pad.setChecked(digits and name in ("confusion", "writers"))
        self._show_state()

    def _show_report(self, name: str, question: object, report: Report) -> None:
        if name in self.reports:
            self._drop_report(name)
        self.reports[name], self._questions[name] = ReportView(self._session, report), question
        self.reports[name].sample_opened.connect(self.sample_opened)
        self._results.addWidget(self.reports[name])
        self._session.told.emit(report.headline)
        self._show_state()

    def _drop_report(self, name: str) -> None:
        view = self.reports.pop(name)
        del self._questions[name]
        self._results.removeWidget(view)
        view.deleteLater()

    def _show_state(self) -> None:
        self._placeholder.setText("Working…" if self.worker.busy else "Press Run to begin.")
        self.against_pad.setVisible(self._can_use_pad)
        name = self.experiment.currentData()
        self._results.setCurrentWidget(self.reports.get(name, self._placeholder))
        outdated = name in self.reports and self._questions[name] != self._question(name)
        self.outdated.setVisible(outdated and not self.worker.busy)
