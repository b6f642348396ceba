"""Any experiment's report: its finding, its plots, pictures and table, and what to do with it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from digitpad.arrays import Ink
from digitpad.lab import Report
from digitpad.plots import Figure, Gallery, Plot
from digitpad_app.window.kit.dialogs import choose_target
from digitpad_app.window.kit.export import ExportButton
from digitpad_app.window.kit.widgets import button, column, describe, heading, label, row
from digitpad_app.window.lab.canvas import Canvas
from digitpad_app.window.lab.confusion_view import ConfusionView
from digitpad_app.window.lab.pad_link import open_on_pad
from digitpad_app.window.lab.tables import GalleryView, TableView
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

_MOST_ROWS_BELOW = 6
"""A longer table gets a page of its own."""


class ReportView(QWidget):
    sample_opened = Signal()

    def __init__(self, session: Session, report: Report) -> None:
        super().__init__()
        self.report, self._session = report, session
        self._opener = Worker(self)
        self._opener.failed.connect(session.warned)
        self.headline = heading(report.headline)
        self.headline.setWordWrap(True)
        self.notes = label(" ".join(report.notes), wrap=True)
        self.notes.setVisible(bool(report.notes))
        used = label(report.settings_line(), wrap=True, muted=True)
        for text in (self.headline, self.notes, used):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        self.table = TableView(report.table)
        self.figures = report.figures()
        self.views = {figure.title: self._view_of(figure) for figure in self.figures}
        below = bool(self.views) and len(report.table.records) <= _MOST_ROWS_BELOW
        if not below:
            self.views["Table"] = self.table
            self.figures.append(report.captioned(report.table))
        self.pages = QTabWidget(documentMode=True)
        self.pages.setObjectName("results")
        self.pages.tabBar().setDrawBase(False)
        describe(self.pages, "Views of the result")
        describe(self.pages.tabBar(), "Views of the result")
        for title, view in self.views.items():
            self.pages.addTab(view, title)

        self.export = ExportButton(
            session, "result", lambda: self.figures[self.pages.currentIndex()]
        )
        self.offers = self._offers()
        top = row()
        top.addWidget(self.headline, 1)
        top.addLayout(row(*self.offers, self.export))
        layout = column(top, self.notes)
        layout.addWidget(self.pages, 1)
        if below:
            self.table.fit_height()
            layout.addWidget(self.table)
            self.export.offer("Table as CSV…", "table.csv", lambda: report.table)
        layout.addWidget(used)
        self.setLayout(layout)

    def _offers(self) -> list[QPushButton]:
        offers = []
        if self.report.settings:
            help_text = "Give the pad this k, metric and vote."
            offers.append(button("Use on the pad", self._use_settings, help_text))
        if self.report.exemplars:
            choose = partial(choose_target, self, "Save", "condensed.npz", self.save_exemplars)
            help_text = "Save the condensed set, and make it the pad's exemplars."
            offers.append(button("Save and use…", choose, help_text))
        return offers

    def _view_of(self, figure: Figure) -> QWidget:
        if isinstance(figure, Plot):
            return Canvas(figure.title, figure)
        if isinstance(figure, Gallery):
            return GalleryView(figure)
        assert self.report.outcome
        view = ConfusionView(self.report.outcome)
        view.wanted.connect(self._open_on_pad)
        return view

    def _open_on_pad(self, row: int) -> None:
        def show(ink: Ink) -> None:
            open_on_pad(self._session, ink)
            self.sample_opened.emit()
            self._session.told.emit(f"This sample is labelled {true}.")

        outcome = self.report.outcome
        assert outcome
        true = outcome.test.labels[row]
        self._opener.run(lambda _: outcome.ink(row), show)

    def _use_settings(self) -> None:
        assert self.report.settings
        chosen = replace(self.report.settings, taught=self._session.settings.taught)
        self._session.set_settings(chosen)
        self._session.told.emit(
            f"The pad now uses k = {chosen.k}, the {chosen.metric} metric and a {chosen.vote} vote."
        )

    def save_exemplars(self, path: Path) -> None:
        def write() -> None:
            assert self.report.exemplars
            self.report.save_exemplars(path, overwrite=True)
            self._session.set_train(self.report.exemplars, path.absolute())

        self._session.save(path, write)
