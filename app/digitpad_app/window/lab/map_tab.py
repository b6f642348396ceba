"""The exemplars on a flat map under the pad's metric, with the drawing among them."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.datasets import taught_samples
from digitpad.features import METRICS
from digitpad.lab import OnMap
from digitpad.plots import Plot
from digitpad.progress import Progress
from digitpad_app.window.answer.neighbours import NeighboursView
from digitpad_app.window.draw.pad import Pad
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.export import ExportButton
from digitpad_app.window.kit.widgets import (
    STRETCH,
    ProgressRow,
    button,
    choice_box,
    column,
    heading,
    label,
    panel,
    row,
)
from digitpad_app.window.lab.controls import check_box
from digitpad_app.window.lab.data_chooser import DataChooser
from digitpad_app.window.lab.map_view import MapView
from digitpad_app.window.lab.pad_link import CHOICES, PAD, open_on_pad
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

if TYPE_CHECKING:
    from digitpad.lab import Projection

_PAD_SIZE = (288, 216)
_METHODS = {"mds": "MDS", "pca": "PCA"}
_HOW_TO = "Drag the map to move it, scroll to zoom, and click a point to put it on the pad."
_METHOD_HELP = (
    "PCA shows the metric's vectors from the side where they spread most. "
    "MDS lays the points out so that their distances are kept as well as a plane allows."
)


class MapTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._mapped: object = None
        self.mapper, self._placer = Worker(self), Worker(self)
        self.mapper.failed.connect(session.warned)
        self.pad = Pad(session)
        self.pad.setFixedSize(*_PAD_SIZE)
        self.answer = heading("")
        self.neighbours = NeighboursView()
        self.method = choice_box("Kind of map", _METHODS, _METHOD_HELP)
        self.map = MapView()
        self.note = label(wrap=True, muted=True)
        self.export = ExportButton(session, "map", self.figure)
        self.data = DataChooser(session, {PAD: CHOICES[PAD]})
        self.standardise = check_box("Standardise", "Give each column a variance of 1 first.")

        clear = button("Clear", session.clear)
        self._drawing = panel(column(self.pad, row(self.answer, STRETCH, clear), self.neighbours))
        choices = column(self.data, self.standardise)
        choices.addWidget(self._drawing, 1)
        choices.addStretch()
        left = panel(choices)
        left.setFixedWidth(self.pad.width())
        whole = button("Show all", self._show_all, _HOW_TO)
        right = column(row(self.method, ProgressRow(self.mapper), STRETCH, whole, self.export))
        right.addWidget(self.map, 1)
        right.addWidget(self.note)
        layout = row(left, right)
        layout.setSpacing(theme.SPACING + 4)
        layout.setContentsMargins(*[theme.SPACING] * 4)
        self.setLayout(layout)
        for signal in (session.settings_changed, session.train_changed, session.samples_changed):
            signal.connect(self._remap)
        for signal in (
            self.method.currentIndexChanged,
            self.data.changed,
            self.standardise.toggled,
        ):
            signal.connect(self._remap)
        self.map.chosen.connect(lambda bitmap: open_on_pad(session, bitmap * np.uint8(255)))
        session.answer_changed.connect(self._follow_answer)

    def showEvent(self, event: QShowEvent) -> None:
        self._remap()
        self._follow_answer()

    def set_up(self, step: OnMap) -> None:
        self.data.choose(PAD)

    def figure(self) -> Plot | None:
        return replace(self.map.plot, caption=self.note.text()) if self.map.projection else None

    def _show_all(self) -> None:
        self._remap()
        self.map.show_all()

    def _remap(self) -> None:
        """Nothing is worked out while the tab is hidden."""
        setup, method = self._session.setup, self.method.currentData()
        snapshot = self._session.snapshot
        dataset, standardise = self.data.dataset, self.standardise.isChecked()
        is_table = bool(dataset and dataset.is_table)
        self.standardise.setVisible(is_table)
        self._drawing.setVisible(not is_table)
        taught = setup.uses_taught and snapshot.counts and (setup.store, snapshot.revision)
        source = dataset or (setup.train, setup.per_label, taught)
        wanted = (source, setup.settings.geometry, method, standardise)
        if not self.isVisible() or (
            wanted == self._mapped and (self.map.projection or self.mapper.busy)
        ):
            return

        def make(progress: Progress) -> "Projection":
            from digitpad.lab import Projection

            exemplars = dataset or setup.exemplars(progress)
            own = taught_samples(setup.store) if taught and not dataset else None
            return Projection(
                exemplars, setup.settings.geometry, method, 0, progress, own, standardise
            )

        self._mapped = wanted
        self._placer.cancel()
        self.map.show_projection(None)
        self.note.setText("")
        self.mapper.run(make, self._show_projection)

    def _show_projection(self, projection: "Projection") -> None:
        self.map.show_projection(projection)
        metric = METRICS[projection.settings.metric].label
        is_table, name = projection.exemplars.is_table, projection.exemplars.name
        scaled = ", standardised" if is_table and self.standardise.isChecked() else ""
        note = (
            f"{len(projection.exemplars):,} of {projection.total:,} samples of {name}{scaled}, by "
            f"{self.method.currentText()} under the {metric} metric. "
            "A plane cannot keep every distance, so true neighbours may look apart."
        )
        if projection.settings.metric == "learned" and name == "builtin":
            note += " The network was trained on these exemplars, which flatters its clusters."
        self.note.setText(note)
        self._follow_answer()

    def _follow_answer(self) -> None:
        if not self.isVisible():
            return
        prediction, projection = self._session.prediction, self.map.projection
        neighbours = prediction.neighbours if prediction else ()
        self.neighbours.show_neighbours(neighbours, self._session.answer.setup.settings.unit)
        self.answer.setText(f"{prediction.digit}, {prediction.verdict}" if prediction else "")
        if prediction and projection and not projection.exemplars.is_table:
            show = partial(self.map.show_star, prediction)
            self._placer.follow(lambda _: projection.place_answer(prediction), show)
        else:
            self._placer.cancel()
            self.map.show_star(None)
