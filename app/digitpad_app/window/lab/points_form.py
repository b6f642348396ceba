"""The playground's choice of points: an example with its sliders, or two columns of a table."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from digitpad import InputError
from digitpad.lab import InPlayground
from digitpad.lab.playground import EXAMPLES, MOST_POINTS, Points, from_table, no_points
from digitpad_app.window.kit.widgets import choice_box
from digitpad_app.window.lab.controls import SliderBox, form
from digitpad_app.window.lab.data_chooser import DataChooser
from digitpad_app.window.model.session import Session

OWN = "Your own"


class PointsForm(QWidget):
    chosen = Signal(object)
    """`Points` on other axes."""
    resampled = Signal(object)
    """The same example's `Points`, after a slider has moved."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._step: InPlayground | None = None
        self.data = DataChooser(session, {name: name for name in (*EXAMPLES, OWN)}, True)
        self.count = SliderBox("Number of training points", 10, MOST_POINTS, 200)
        self.noise = SliderBox("Noise", 0, 400, 100, "How far the points scatter; 100% is usual.")
        self.noise.box.setSuffix("%")
        self.columns = choice_box("The column along x", {}), choice_box("The column along y", {})
        self._form = form()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(self.data)
        for text, slider in (("Number", self.count), ("Noise", self.noise)):
            self._form.addRow(text, slider)
            slider.box.valueChanged.connect(lambda: self.resampled.emit(self._points()))
        for text, box in zip("xy", self.columns, strict=True):
            self._form.addRow(text, box)
            box.activated.connect(lambda: self.chosen.emit(self._points()))
        self.setLayout(self._form)
        self.data.changed.connect(self._start)

    def set_up(self, step: InPlayground) -> None:
        self._step = step
        self.data.choose(step.points)

    def _start(self) -> None:
        example, table = EXAMPLES.get(self.data.choice), self.data.dataset
        step, self._step = self._step, None
        with QSignalBlocker(self):
            if example:
                self.count.box.setValue(example.count)
                self.noise.box.setValue(round(100 * step.noise) if step else 100)
        for box, column in zip(self.columns, step.columns if step else (0, 1), strict=True):
            box.clear()
            box.addItems(table.names if table else ())
            box.setCurrentIndex(min(column, box.count() - 1))
            self._form.setRowVisible(box, bool(box.count()))
        for slider in (self.count, self.noise):
            self._form.setRowVisible(slider, example is not None)
        self.chosen.emit(self._points())

    def _points(self) -> Points:
        if example := EXAMPLES.get(self.data.choice):
            return example(self.count.box.value(), self.noise.box.value() / 100)
        try:
            if self.data.dataset:
                return from_table(self.data.dataset, *(box.currentIndex() for box in self.columns))
        except InputError as error:
            self._session.warned.emit(str(error))
        return no_points()
