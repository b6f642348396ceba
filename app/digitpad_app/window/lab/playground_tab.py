"""Points in a plane, a classifier's regions, and a star to ask about."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDoubleSpinBox, QStackedWidget, QWidget

from digitpad.arrays import Array
from digitpad.lab.playground.points import EXAMPLES, Place, Points, no_points
from digitpad.lab.playground.rule import Rule
from digitpad.lab.report import Plot
from digitpad.progress import Progress
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import (
    STRETCH,
    button,
    choice_box,
    column,
    describe,
    heading,
    label,
    panel,
    row,
)
from digitpad_app.window.lab.controls import SidePanel
from digitpad_app.window.lab.export import ExportButton
from digitpad_app.window.lab.plane_view import PlaneView, WarpView, class_colours
from digitpad_app.window.lab.plots import LinePlot
from digitpad_app.window.lab.rule_form import RuleForm
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

if TYPE_CHECKING:
    from digitpad.lab.playground.scene import PointAnswer, Scene

_HOW_TO = "Click to add a point, and right-click to remove one. Drag the star, or type its place."
_NO_WARP = "Turn on the polar transform, or choose a network with two hidden units."


class PlaygroundTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.points = no_points()
        self.scene: Scene | None = None
        self.answer: PointAnswer | None = None
        self._loader, self.painter = Worker(self), Worker(self)
        self._tiler, self._measurer = Worker(self), Worker(self)

        self.example = choice_box("Points", {name: name for name in EXAMPLES})
        self.new_class = choice_box("Class of new points", {})
        for number, colour in enumerate(class_colours()):
            swatch = QPixmap(12, 12)
            swatch.fill(colour)
            self.new_class.addItem(QIcon(swatch), f"New points: class {number}")
        self.form = RuleForm()
        self.star_x, self.star_y = self._coordinate("x"), self._coordinate("y")
        self.add_button = button("Add a point at the star", self._add_at_star)
        self.verdict, self.accuracy = heading(""), label(muted=True)
        self.plane, self.warp = PlaneView(), WarpView()
        self.dimensions = LinePlot(Plot("Near and far converge", "dimensions", "distance", []))
        self._warp_or_hint = QStackedWidget()
        self._lay_out(session)

        self.example.activated.connect(self.load_example)
        self.form.changed.connect(self._redraw)
        self.form.p.currentIndexChanged.connect(self._measure_dimensions)
        self.plane.star_moved.connect(self._move_star)
        self.plane.clicked.connect(self._add_point)
        self.plane.point_removed.connect(self._remove_point)
        theme.changed.connect(self._restyle)
        self._afresh = True
        self.load_example()
        self._measure_dimensions()

    def _coordinate(self, name: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(
            minimum=-99, maximum=99, singleStep=0.25, decimals=2, prefix=f"{name} "
        )
        describe(box, f"The star's {name}")
        box.valueChanged.connect(self._redraw)
        return box

    def _lay_out(self, session: Session) -> None:
        def title(text: str, name: str, view: PlaneView | WarpView | LinePlot) -> QWidget:
            export = ExportButton(session, name, lambda: (view, view.rows()))
            return panel(row(heading(text), STRETCH, export))

        choices = column(
            column(heading("Points"), self.example, self.new_class, self.add_button),
            column(heading("Classifier"), self.form),
            column(heading("Star"), row(self.star_x, self.star_y), self.verdict),
            label(_HOW_TO, wrap=True, muted=True),
            STRETCH,
        )
        choices.setSpacing(theme.SPACING + 4)
        side = SidePanel()
        side.fill(choices)
        hint = label(_NO_WARP, wrap=True, muted=True)
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._warp_or_hint.addWidget(hint)
        self._warp_or_hint.addWidget(self.warp)
        self._warp_title = title("What the classifier is given", "warp", self.warp)

        middle = column(title("Decision regions", "plane", self.plane))
        middle.addWidget(self.plane, 1)
        middle.addWidget(self.accuracy)
        right = column(self._warp_title)
        right.addWidget(self._warp_or_hint, 4)
        right.addWidget(title("Near and far converge", "dimensions", self.dimensions))
        right.addWidget(self.dimensions, 3)
        layout = row(side)
        layout.addLayout(middle, 5)
        layout.addLayout(right, 3)
        layout.setSpacing(theme.SPACING + 4)
        layout.setContentsMargins(*[theme.SPACING] * 4)
        self.setLayout(layout)

    @property
    def star(self) -> Place:
        return self.star_x.value(), self.star_y.value()

    def load_example(self) -> None:
        make = EXAMPLES[self.example.currentData()]
        self._loader.run(lambda _: make(), self._start_from)

    def _start_from(self, points: Points) -> None:
        self.points = points
        self._move_star(*points.star)

    def _move_star(self, x: float, y: float) -> None:
        """The star stays on the plane, where it can be found again."""
        view = self.points.view
        for box, value, low in zip((self.star_x, self.star_y), (x, y), view.corner, strict=True):
            with QSignalBlocker(box):
                box.setRange(low, low + view.side)
                box.setValue(value)
        self._redraw()

    def _add_at_star(self) -> None:
        self._add_point(*self.star)

    def _add_point(self, x: float, y: float) -> None:
        if self.points.view.holds((x, y)):
            self.points = self.points.adding((x, y), self.new_class.currentIndex())
            self._redraw()

    def _remove_point(self, point: int) -> None:
        if self.plane.shows(self.points):
            self.points = self.points.without(point)
            self._redraw()

    def _restyle(self) -> None:
        self._afresh = True
        self._redraw()

    def _redraw(self) -> None:
        points, rule, star = self.points, self.form.rule(), self.star
        with QSignalBlocker(self.plane):
            self.plane.star.setPos(*star)

        def work(_: Progress) -> "tuple[Scene, PointAnswer] | tuple[None, None]":
            from digitpad.lab.playground.scene import ask, draw

            return (draw(points, rule), ask(points, rule, star)) if len(points) else (None, None)

        self.painter.follow(work, lambda made: self._show(points, rule, star, *made))

    def _show(
        self,
        points: Points,
        rule: Rule,
        star: Place,
        scene: "Scene | None",
        answer: "PointAnswer | None",
    ) -> None:
        if self._afresh or scene is None or scene is not self.scene:
            self.plane.show_scene(points, scene, self._afresh)
            self._find_voronoi(points, rule)
            warp = scene.warp if scene else None
            if warp:
                self.warp.show_warp(warp, points.labels)
            self._warp_or_hint.setCurrentIndex(warp is not None)
            self._warp_title.setEnabled(warp is not None)
            accuracy = f"Training accuracy: {scene.accuracy:.1%} of {len(points)}" if scene else ""
            self.accuracy.setText(accuracy or "Click in the plane to place points.")
        self.scene, self.answer, self._afresh = scene, answer, False
        self.plane.show_answer(points, star, answer)
        share = "of the vote" if rule.model == "knn" else "likely"
        self.verdict.setText(f"Class {answer.label}, {answer.share:.0%} {share}" if answer else "")

    def _find_voronoi(self, points: Points, rule: Rule) -> None:
        """The cells follow the regions, so that dragging k through 1 never waits for them."""

        def work(progress: Progress) -> Array:
            from digitpad.lab.playground.scene import voronoi

            return voronoi(points, rule.p, rule.polar, progress)

        self._tiler.cancel()
        if len(points) and (rule.model, rule.k) == ("knn", 1):
            self._tiler.run(work, partial(self.plane.show_voronoi, points))

    def _measure_dimensions(self) -> None:
        p = self.form.rule().p

        def work(_: Progress) -> Plot:
            from digitpad.lab.playground.dimensions import converging_distances

            return converging_distances(p)

        self._measurer.run(work, self.dimensions.show_plot)
