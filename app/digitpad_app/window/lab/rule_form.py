"""The playground's choice of classifier. It shows only what the chosen one reads."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from digitpad.lab.playground import MAX_WIDTH, MODELS, Rule
from digitpad.recognition import MAX_K
from digitpad.search import VOTES
from digitpad_app.window.kit.widgets import choice_box
from digitpad_app.window.lab.controls import SliderBox, check_box, form, number_box

_POWERS = {"1": "1: Manhattan", "2": "2: Euclidean", "inf": "∞: Chebyshev"}
_HELP = {
    "k": "How many of the nearest points vote. At 1, each point rules its own Voronoi cell.",
    "p": "The shape of 'equally far': a diamond, a circle or a square.",
    "width": "The hidden layer's units. With 2, its output is drawn beside the plane.",
    "relu": "Without it the layer can only stretch and turn the plane, so the network is linear.",
    "polar": "Give the classifier each point's radius and angle, in place of x and y.",
    "standardise": "Measure x and y in standard deviations, so that their units do not matter.",
}


class RuleForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.model = choice_box("Classifier", MODELS)
        self._k_row = SliderBox("Number of neighbours, k", 1, MAX_K, Rule.k, _HELP["k"])
        self.k, self.k_slider = self._k_row.box, self._k_row.slider
        self.p = choice_box("Distance, p", _POWERS, _HELP["p"])
        self.vote = choice_box("Vote", VOTES)
        self.units = number_box("Hidden units", 1, MAX_WIDTH, Rule.width, _HELP["width"])
        self.relu = check_box("ReLU activation", _HELP["relu"])
        self.polar = check_box("Polar transform", _HELP["polar"])
        self.standardise = check_box("Standardise", _HELP["standardise"])
        self.show_rule(Rule())

        self._form = form()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(self.model)
        self._form.addRow("k", self._k_row)
        self._form.addRow("p", self.p)
        self._form.addRow("Vote", self.vote)
        self._form.addRow("Hidden units", self.units)
        self._form.addRow(self.relu)
        self._form.addRow(self.standardise)
        self._form.addRow(self.polar)
        self.setLayout(self._form)
        self.model.currentIndexChanged.connect(self._show_rows)
        for signal in (
            *(box.currentIndexChanged for box in (self.model, self.p, self.vote)),
            *(box.valueChanged for box in (self.k, self.units)),
            *(box.toggled for box in (self.relu, self.polar, self.standardise)),
        ):
            signal.connect(self.changed)
        self._show_rows()

    def rule(self) -> Rule:
        return Rule(
            self.model.currentData(),
            self.k.value(),
            float(self.p.currentData()),
            self.vote.currentData(),
            self.units.value(),
            self.relu.isChecked(),
            self.polar.isChecked(),
            self.standardise.isChecked(),
        )

    def show_rule(self, rule: Rule) -> None:
        for box, value in (
            (self.model, rule.model),
            (self.p, f"{rule.p:g}"),
            (self.vote, rule.vote),
        ):
            box.setCurrentIndex(box.findData(value))
        self.k.setValue(rule.k)
        self.units.setValue(rule.width)
        self.relu.setChecked(rule.relu)
        self.polar.setChecked(rule.polar)
        self.standardise.setChecked(rule.standardise)

    def _show_rows(self) -> None:
        model = self.model.currentData()
        self._form.setRowVisible(self._k_row, model == "knn")
        for field in (self.p, self.vote):
            self._form.setRowVisible(field, model == "knn")
        for other in (self.units, self.relu):
            self._form.setRowVisible(other, model == "network")
