"""Points in a plane, a classifier's regions and errors, and a star to ask about."""

import math
import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from digitpad.lab import InPlayground
from digitpad.lab.playground import (
    Place,
    PointAnswer,
    Points,
    Scene,
    View,
    ask,
    converging_distances,
    draw,
    no_points,
    plane_plot,
    voronoi,
)
from digitpad.plots import Plot, Raster, Scatter
from digitpad.progress import Progress
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.export import ExportButton
from digitpad_app.window.kit.widgets import (
    STRETCH,
    button,
    choice_box,
    column,
    describe,
    flexible,
    heading,
    label,
    panel,
    row,
)
from digitpad_app.window.lab.canvas import BLANK, Canvas
from digitpad_app.window.lab.controls import SidePanel, check_box
from digitpad_app.window.lab.plane_view import PlaneView
from digitpad_app.window.lab.points_form import PointsForm
from digitpad_app.window.lab.rule_form import RuleForm
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

_HOW_TO = "Click to add a point, right-click to remove one, and scroll to zoom. Drag the star."
_PATIENCE_MS = 150
"""The longest that a result stays on screen after its controls have changed."""


class PlaygroundTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.points = no_points()
        self.view = self.points.view
        self.scene: Scene | None = None
        self.answer: PointAnswer | None = None
        self.cells: Raster | None = None
        self._requests = 0
        self._drawn: object = None
        self.painter, self._finisher, self._measurer = Worker(self), Worker(self), Worker(self)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)

        self.source, self.form = PointsForm(session), RuleForm()
        self.show_tests = check_box("Show the test points", "They are scored, but do not vote.")
        self.show_tests.setChecked(True)
        self.new_class = choice_box("Class of new points", {})
        self.star_x, self.star_y = self._coordinate("x"), self._coordinate("y")
        self.verdict, self.errors = flexible(heading("")), flexible(heading(""))
        self.plane = PlaneView()
        self.first, self.second = Canvas("Error against k"), Canvas("Second plot")
        self._titles = {self.first: flexible(heading("")), self.second: flexible(heading(""))}
        self._dimensions = BLANK
        self._lay_out(session)

        self.source.chosen.connect(self._start_from)
        self.source.resampled.connect(self._use_points)
        self.form.changed.connect(self._redraw)
        self.show_tests.toggled.connect(self._redraw)
        self.form.p.currentIndexChanged.connect(self._measure_dimensions)
        self.plane.star_moved.connect(self._move_star)
        self.plane.clicked.connect(self._click)
        self.plane.zoomed.connect(self._look_at)
        self._patience.timeout.connect(self._withdraw)
        self.source.data.choose("Two blobs")
        self._measure_dimensions()

    def _coordinate(self, name: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(prefix=f"{name} ")
        box.setMinimumWidth(40)
        describe(box, f"The star's {name}")
        box.valueChanged.connect(self._redraw)
        return box

    def _lay_out(self, session: Session) -> None:
        def export(name: str, canvas: Canvas) -> ExportButton:
            return ExportButton(session, name, partial(self.figure, canvas))

        add = button("Add a point at the star", lambda: self._add_point(self.star))
        choices = column(
            column(heading("Points"), self.source, self.show_tests),
            column(heading("Classifier"), self.form),
            column(self.verdict, row(self.star_x, self.star_y), self.new_class, add),
            label(_HOW_TO, wrap=True, muted=True),
            STRETCH,
        )
        choices.setSpacing(theme.SPACING)
        side = SidePanel()
        side.fill(choices)
        zoom = button("Zoom in", partial(self.plane.zoom, 2), "Look closer at the star.")
        whole = button("Show all", self._show_all)
        middle = column(row(self.errors, zoom, whole, export("plane", self.plane)))
        middle.addWidget(self.plane, 1)
        self._panels = {}
        for name, canvas in (("errors", self.first), ("plot", self.second)):
            inside = column(row(self._titles[canvas], export(name, canvas)))
            inside.addWidget(canvas, 1)
            self._panels[canvas] = panel(inside)
        right = column(*self._panels.values())
        layout = row(side)
        layout.addLayout(middle, 5)
        layout.addLayout(right, 3)
        layout.setSpacing(theme.SPACING + 4)
        layout.setContentsMargins(*[theme.SPACING] * 4)
        self.setLayout(layout)

    @property
    def star(self) -> Place:
        return self.star_x.value(), self.star_y.value()

    def set_up(self, step: InPlayground) -> None:
        self.form.show_rule(step.rule)
        self.source.set_up(step)

    def figure(self, canvas: Canvas) -> Plot | None:
        """What a canvas shows, with the settings for its caption."""
        if canvas.plot is self._dimensions and canvas.plot is not BLANK:
            return canvas.plot
        if self.scene is None or canvas.plot is BLANK:
            return None
        points, source = self.points, self.source
        noise = f", noise {source.noise.box.text()}" if source.noise.isVisibleTo(source) else ""
        counts = f"{len(points)} training and {len(points.test_xy)} test points{noise}"
        caption = f"{self.errors.text()}. {source.data.box.currentText()}: {counts}."
        return replace(canvas.plot, caption=f"{caption} {self.form.rule().in_words()}.")

    def _start_from(self, points: Points) -> None:
        self.new_class.clear()
        for name, colour in zip(points.classes, points.colours, strict=True):
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(colour))
            self.new_class.addItem(QIcon(swatch), f"New points: {name}")
        self.points = points
        self._show_all()
        self._move_star(*points.star)

    def _use_points(self, points: Points) -> None:
        self.points = points
        self._redraw()

    def _show_all(self) -> None:
        self._withdraw()
        self.plane.look_at(self.points.view)

    def _look_at(self, view: View) -> None:
        self.view = view
        self._redraw()

    def _move_star(self, x: float, y: float) -> None:
        """The star stays among the points, where it can be found again."""
        view = self.points.view
        for box, value, (low, high) in ((self.star_x, x, view[::2]), (self.star_y, y, view[1::2])):
            with QSignalBlocker(box):
                box.setDecimals(max(0, 3 - math.floor(math.log10(high - low))))
                box.setRange(low, high)
                box.setSingleStep((high - low) / 48)
                box.setValue(value)
        self._redraw()

    def _click(self, place: QPointF, pressed: Qt.MouseButton) -> None:
        if pressed == Qt.MouseButton.RightButton:
            if (point := self.plane.row_at(place, Scatter(self.points.xy))) is not None:
                self._use_points(self.points.without(point))
        elif not self.plane.star.mouseHovering:
            self._add_point((place.x(), place.y()))

    def _add_point(self, place: Place) -> None:
        self._use_points(self.points.adding(place, self.new_class.currentIndex()))

    def _redraw(self) -> None:
        """A draft comes at once, and the fine grid when the controls rest."""
        points, rule, view, star = self.points, self.form.rule(), self.view, self.star
        with QSignalBlocker(self.plane):
            self.plane.star.setPos(*star)
        self._requests += 1
        request, asked = self._requests, time.monotonic()
        self._finisher.cancel()
        if not len(points):
            self.painter.cancel()
            self._withdraw()
            return

        def work(hurry: bool, progress: Progress) -> tuple[Scene, PointAnswer, Raster | None]:
            if not hurry:
                time.sleep(_PATIENCE_MS / 1000)
                progress(0, 1)  # the next change has cancelled this
            cells = voronoi(points, rule, view, progress) if has_cells and not hurry else kept
            return draw(points, rule, view, hurry), ask(points, rule, star), cells

        def show(made: tuple[Scene, PointAnswer, Raster | None]) -> None:
            is_latest = request == self._requests
            if is_latest or time.monotonic() - asked < _PATIENCE_MS / 1000:
                self._patience.stop() if is_latest else self._patience.start()
                self._drawn = points, rule, view
                self._show(points, view, star, *made)
            if is_latest and (made[0].is_draft or (has_cells and not made[2])):
                self._finisher.run(partial(work, False), show)

        has_cells = (rule.model, rule.k) == ("knn", 1)
        # The star's moves leave the cells as they are.
        kept = self.cells if self._drawn == (points, rule, view) else None
        self.painter.follow(partial(work, True), show)
        if not self._patience.isActive():
            self._patience.start()

    def _withdraw(self) -> None:
        self._show(self.points, self.view, self.star, None, None, None)

    def _show(
        self,
        points: Points,
        view: View,
        star: Place,
        scene: Scene | None,
        answer: PointAnswer | None,
        cells: Raster | None,
    ) -> None:
        self.scene, self.answer, self.cells = scene, answer, cells
        with_tests = self.show_tests.isChecked()
        self.plane.show_plot(plane_plot(points, view, star, scene, answer, cells, with_tests))
        self._show_side_plots()
        rates = zip(("Training error", "test error"), scene.errors if scene else (), strict=False)
        waiting = "Working…" if len(points) else "Click in the plane to place points"
        self.errors.setText(", ".join(f"{name} {rate:.1%}" for name, rate in rates) or waiting)
        verdict = answer and f"{points.classes[answer.label]}, {answer.share:.0%}"
        self.verdict.setText(f"Star: {verdict}" if verdict else "Star")

    def _show_side_plots(self) -> None:
        scene = self.scene
        plots = [plot for plot in (scene.against_k, scene.warp) if plot] if scene else [BLANK]
        plots.append(self._dimensions)
        self._panels[self.second].setVisible(len(plots) > 1)
        for canvas, plot in zip((self.first, self.second), plots, strict=False):
            if plot is not canvas.plot:
                moved = plot.limits != canvas.plot.limits or plot.title != canvas.plot.title
                canvas.show_plot(plot)
                canvas.widget.setVisible(plot is not BLANK)
                self._titles[canvas].setText(plot.title)
                if moved:
                    canvas.show_all()

    def _measure_dimensions(self) -> None:
        def keep(plot: Plot) -> None:
            self._dimensions = plot
            self._show_side_plots()

        p = self.form.rule().p
        self._measurer.run(lambda _: converging_distances(p), keep)
