"""The Evaluate tab's choices. It shows only those that the chosen experiment reads."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from digitpad.features import METRICS
from digitpad.lab import (
    BITMAP,
    EXPERIMENTS,
    FEATURES,
    MAX_FOLDS,
    NUMERIC_METRICS,
    SPLITS,
    Experiment,
    Options,
)
from digitpad.recognition import MAX_K, Settings
from digitpad_app.window.kit.widgets import choice_box
from digitpad_app.window.lab.controls import SeveralBox, form, number_box

_SCALINGS = {"": "None", "min_max": "From 0 to 1", "standardise": "Standardise"}
_MOST_SAMPLES = 9_999_999
_HELP = {
    "bitmap": "The pad's own way: the normalised bitmap, under any metric.",
    "features": "What is compared. Several are joined end to end. "
    "Automatic takes the bitmap for writing, and the pixels for photographs.",
    "scaling": "Bring every feature to one range, or to mean 0 and variance 1, "
    "as measured on the training samples.",
    "pca": "Keep only this many principal components of the features.",
    "metrics": "The metrics to set side by side. Automatic takes a few that suit the features.",
    "ks": "Every k from 1 to this is tried.",
    "validation": "Hold out each of several folds in turn, or one share of the training samples. "
    "No writer is on both sides.",
    "keep": "The share of the training samples to keep.",
    "samples": "Draw at most this many samples from each part, to save time.",
    "seed": "Decides every random choice: the same seed gives the same result.",
}


class StudyForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        features = {name: (each.label, each.help) for name, each in FEATURES.items()}
        features = {BITMAP: ("Bitmap", _HELP["bitmap"]), **features}
        self.features = SeveralBox("Features", features, _HELP["features"])
        for name, action in self.features.choices.items():
            action.toggled.connect(partial(self._follow_feature, name))
        self.scaling = choice_box("Feature scaling", _SCALINGS, _HELP["scaling"])
        self.pca = number_box("Principal components", 0, 999, 0, _HELP["pca"])
        self.pca.setSpecialValueText("Off")
        metrics = {name: (each.label, each.help) for name, each in METRICS.items()}
        self.metrics = SeveralBox("Metrics", metrics, _HELP["metrics"])
        self.largest_k = number_box("Largest k", 1, MAX_K, max(Options.ks), _HELP["ks"])
        methods = {"folds": "By folds", "split": "One split"}
        self.validation = choice_box("Validation", methods, _HELP["validation"])
        self.validation.currentIndexChanged.connect(self._show_rows)
        self.folds = number_box("Folds", 2, MAX_FOLDS, Options.folds, _HELP["validation"])
        low, high = (round(100 * share) for share in SPLITS)
        self.split = number_box("Share for training", low, high, 80, _HELP["validation"])
        self.keep = number_box("Share to keep", 1, 100, round(100 * Options.keep), _HELP["keep"])
        for box in (self.split, self.keep):
            box.setSuffix("%")
        self.samples = number_box("Samples", 0, _MOST_SAMPLES, 0, _HELP["samples"])
        self.samples.setSpecialValueText("All")
        self.samples.setSingleStep(500)
        self.seed = number_box("Seed", 0, 9999, Options.seed, _HELP["seed"])

        self._experiment, self._is_table = EXPERIMENTS["confusion"], False
        self._form = form()
        self._form.setContentsMargins(0, 0, 0, 0)
        for text, field in (
            ("Features", self.features),
            ("Scaling", self.scaling),
            ("PCA", self.pca),
            ("Metrics", self.metrics),
            ("Largest k", self.largest_k),
            ("Validate", self.validation),
            ("Folds", self.folds),
            ("Training", self.split),
            ("Keep", self.keep),
            ("Samples", self.samples),
            ("Seed", self.seed),
        ):
            self._form.addRow(text, field)
        self.setLayout(self._form)
        self.scaling.currentIndexChanged.connect(self.changed)
        for box in self.findChildren(QSpinBox):
            box.valueChanged.connect(self.changed)
        for action in self.metrics.choices.values():
            action.toggled.connect(self.changed)

    def show_experiment(self, experiment: Experiment, is_table: bool) -> None:
        self._experiment, self._is_table = experiment, is_table
        for name, action in self.metrics.choices.items():
            action.setVisible(not is_table or name in NUMERIC_METRICS)
            action.setChecked(action.isChecked() and action.isVisible())
        self.samples.setValue(experiment.samples)
        self._show_rows()

    def show_options(self, options: Options) -> None:
        self.features.choose(options.features)
        self.metrics.choose(options.metrics)
        for box in (self.scaling, self.validation):
            box.setCurrentIndex(0)
        for number, value in (
            (self.pca, options.pca),
            (self.largest_k, max(options.ks)),
            (self.folds, options.folds),
            (self.keep, round(100 * options.keep)),
            (
                self.samples,
                self._experiment.samples if options.samples is None else options.samples,
            ),
            (self.seed, options.seed),
        ):
            number.setValue(value)

    def options(self, settings: Settings) -> Options:
        """A choice that is hidden is at its default."""

        def read[T](field: QWidget, value: T, default: T) -> T:
            return value if self._form.isRowVisible(field) else default

        scaling = read(self.scaling, self.scaling.currentData(), "")
        return Options(
            replace(settings, taught=False),
            read(self.features, self.features.chosen(), ()),
            scaling == "standardise",
            read(self.pca, self.pca.value(), 0),
            self.seed.value(),
            self.samples.value(),
            read(self.metrics, self.metrics.chosen(), ()),
            ks=read(self.largest_k, tuple(range(1, self.largest_k.value() + 1)), Options.ks),
            folds=read(self.folds, self.folds.value(), Options.folds),
            split=read(self.split, self.split.value() / 100, None),
            keep=read(self.keep, self.keep.value() / 100, Options.keep),
            min_max=scaling == "min_max",
        )

    def _follow_feature(self, name: str, checked: bool) -> None:
        """The bitmap stands alone."""
        with QSignalBlocker(self):
            for other, action in self.features.choices.items():
                if checked and (name == BITMAP) != (other == BITMAP):
                    action.setChecked(False)
        self._show_rows()

    def _show_rows(self) -> None:
        reads = self._experiment.options
        on_features = self._is_table or self.features.chosen() not in ((), (BITMAP,))
        splits = "split" in reads and self.validation.currentData() == "split"
        for field, visible in (
            (self.features, not self._is_table),
            (self.scaling, on_features and "standardise" not in self._experiment.varies),
            (self.pca, on_features),
            (self.metrics, "metrics" in reads),
            (self.largest_k, "ks" in reads),
            (self.validation, "split" in reads),
            (self.folds, "folds" in reads and not splits),
            (self.split, splits),
            (self.keep, "keep" in reads),
        ):
            self._form.setRowVisible(field, visible)
        self.changed.emit()
