"""The Evaluate tab's choices. It shows only those that the chosen experiment reads."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from digitpad.features.metrics import METRICS
from digitpad.lab.catalogue import Experiment
from digitpad.lab.options import BITMAP, FEATURES, MAX_FOLDS, SPLITS, Options
from digitpad.recognition.settings import MAX_K, Settings
from digitpad_app.window.kit.widgets import choice_box
from digitpad_app.window.lab.controls import SeveralBox, check_box, form, number_box

_MOST_SAMPLES = 9_999_999
_HELP = {
    "bitmap": "The pad's own way: the normalised bitmap, under any metric.",
    "features": "What is compared. Several are joined end to end. "
    "Automatic takes the bitmap for writing, and the pixels for photographs.",
    "standardise": "Give each feature mean 0 and variance 1, as measured on the training samples.",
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
    def __init__(self) -> None:
        super().__init__()
        features = {name: (each.label, each.help) for name, each in FEATURES.items()}
        features = {BITMAP: ("Bitmap", _HELP["bitmap"]), **features}
        self.features = SeveralBox("Features", features, _HELP["features"])
        for name, action in self.features.choices.items():
            action.toggled.connect(partial(self._follow_feature, name))
        self.standardise = check_box("Standardise", _HELP["standardise"])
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

        self._reads: tuple[str, ...] = ()
        self._form = form()
        self._form.setContentsMargins(0, 0, 0, 0)
        for text, field in (
            ("Features", self.features),
            ("", self.standardise),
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

    def show_experiment(self, experiment: Experiment) -> None:
        self._reads = experiment.options
        self.samples.setValue(experiment.samples)
        self._show_rows()

    def options(self, settings: Settings) -> Options:
        return Options(
            replace(settings, taught=False),
            self.features.chosen(),
            self._on_features and self.standardise.isChecked(),
            self.pca.value() if self._on_features else 0,
            self.seed.value(),
            self.samples.value(),
            self.metrics.chosen() if "metrics" in self._reads else (),
            ks=tuple(range(1, self.largest_k.value() + 1)),
            folds=self.folds.value(),
            split=None if self._by_folds else self.split.value() / 100,
            keep=self.keep.value() / 100,
        )

    @property
    def _on_features(self) -> bool:
        return self.features.chosen() not in ((), (BITMAP,))

    @property
    def _by_folds(self) -> bool:
        return bool(self.validation.currentData() == "folds")

    def _follow_feature(self, name: str, checked: bool) -> None:
        """The bitmap stands alone."""
        for other, action in self.features.choices.items():
            if checked and (name == BITMAP) != (other == BITMAP):
                action.setChecked(False)
        self._show_rows()

    def _show_rows(self) -> None:
        validates = "folds" in self._reads
        for field, visible in (
            (self.standardise, self._on_features),
            (self.pca, self._on_features),
            (self.metrics, "metrics" in self._reads),
            (self.largest_k, "ks" in self._reads),
            (self.validation, validates),
            (self.folds, validates and self._by_folds),
            (self.split, validates and not self._by_folds),
            (self.keep, "keep" in self._reads),
        ):
            self._form.setRowVisible(field, visible)
