"""The choices that shape an answer. Each applies at once."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QScrollArea,
    QSlider,
    QSpinBox,
)

from digitpad import Dataset
from digitpad.datasets import BUILTIN, TAUGHT
from digitpad.features import METRICS
from digitpad.recognition import (
    BEST_ACCURACY,
    MAX_K,
    MAX_SMOOTHING,
    TAUGHT_SCALE,
    TEXTBOOK,
    UNSUPPORTED_SCALE,
    Settings,
)
from digitpad.search import VOTES
from digitpad_app.window.draw.hard_drawings import HardDrawings
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.data_sets import choose_data_set
from digitpad_app.window.kit.widgets import (
    STRETCH,
    ProgressRow,
    button,
    choice_box,
    column,
    describe,
    form,
    heading,
    label,
    panel,
    row,
    tooltip,
)
from digitpad_app.window.model.session import Session

_LARGEST_P = 100
_PER_LABEL = {"0": "All", "1000": "1,000", "100": "100", "10": "10", "1": "1"}
_K_HELP = "How many of the nearest exemplars vote. Few follow every quirk; many blur the digits."
_HELP = {
    "best": "The defaults: a learned metric, and a vote in which nearer neighbours count more.",
    "textbook": "The plain 1,024 bits, Euclidean distance, k = 3 and a majority vote, without "
    "your samples. A distance is the square root of the number of pixels that differ.",
    "p": "1 adds up the differences; larger values listen more and more to the largest one.",
    "smoothing": "Blurs both bitmaps, so that a line one pixel aside still counts as near. "
    "0 gives the plain bits.",
    "vote": "Weigh each neighbour by how near it is, or give each one vote.",
    "exemplars": "The labelled examples that a drawing is compared with.",
    "per_label": "Use only so many exemplars of each digit. With few, k and the metric matter.",
    "taught": "Let the digits that you have taught vote too. Their distances are multiplied by "
    f"{TAUGHT_SCALE:g} or {UNSUPPORTED_SCALE:g}, since your own hand is the likeliest one.",
}


class SettingsPanel(QScrollArea):
    def __init__(self, session: Session, collection_box: QComboBox) -> None:
        super().__init__()
        self._session = session
        self._showing = False
        self.presets = {
            BEST_ACCURACY: button(
                "Best accuracy", partial(self._use, BEST_ACCURACY), _HELP["best"]
            ),
            TEXTBOOK: button("Textbook", partial(self._use, TEXTBOOK), _HELP["textbook"]),
        }
        for preset in self.presets.values():
            preset.setCheckable(True)
        self.k_slider = QSlider(Qt.Orientation.Horizontal)
        self.k = QSpinBox()
        for each in (self.k_slider, self.k):
            each.setRange(1, MAX_K)
            describe(each, "Number of neighbours, k", _K_HELP)
            each.valueChanged.connect(partial(self._set, "k"))
        self.metric_box = choice_box("Metric", {name: each.label for name, each in METRICS.items()})
        for place, metric in enumerate(METRICS.values()):
            self.metric_box.setItemData(place, tooltip(metric.help), Qt.ItemDataRole.ToolTipRole)
        self.metric_help = label(wrap=True, muted=True)
        self.p = self._number_box("p", 1, _LARGEST_P, 0.5)
        self.smoothing = self._number_box("smoothing", 0, MAX_SMOOTHING, 0.25)
        self.smoothing.setSuffix(" pixels")
        self.vote = choice_box("Vote", VOTES, _HELP["vote"])
        for name, box in (("metric", self.metric_box), ("vote", self.vote)):
            box.currentIndexChanged.connect(partial(self._choose, name, box))
        self.exemplars = choice_box("Exemplars", {}, _HELP["exemplars"])
        self.exemplars.activated.connect(self._choose_exemplars)
        self.collection = collection_box
        self.per_label = choice_box("Exemplars per digit", _PER_LABEL, _HELP["per_label"])
        self.per_label.currentIndexChanged.connect(self._choose_per_label)
        self.hard = HardDrawings(session)
        self.taught = QCheckBox("Use my samples")
        describe(self.taught, "Use my samples", _HELP["taught"])
        self.taught.toggled.connect(partial(self._set, "taught"))
        self.reset = button("Reset to defaults", self._reset)
        self._lay_out()
        session.settings_changed.connect(self._show_settings)
        session.train_changed.connect(self._show_exemplars)
        self._show_settings()
        self._show_exemplars()

    def _lay_out(self) -> None:
        self._form = form(
            {
                "k": panel(row(self.k_slider, self.k)),
                "Metric": self.metric_box,
                "p": self.p,
                "Smoothing": self.smoothing,
                "Vote": self.vote,
            }
        )
        self._form.setVerticalSpacing(10)
        self._form.insertRow(2, self.metric_help)
        data = form(
            {"Collection": self.collection, "Use": self.exemplars, "Per digit": self.per_label}
        )
        layout = column(
            column(heading("Settings"), row(*self.presets.values())),
            self._form,
            column(heading("Exemplars"), data, self.taught),
            ProgressRow(self._session.train_loader),
            column(heading("Hard drawings"), self.hard),
            self.reset,
            STRETCH,
        )
        layout.setSpacing(theme.SPACING)
        content = panel(layout, theme.SPACING)
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setObjectName("settings")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.changed.connect(self._fit_width)
        self._fit_width()

    def _fit_width(self) -> None:
        self.setFixedWidth(QFontMetrics(QApplication.font()).horizontalAdvance("n" * 29) + 48)

    def _number_box(self, name: str, low: float, high: float, step: float) -> QDoubleSpinBox:
        box = QDoubleSpinBox(minimum=low, maximum=high, singleStep=step, decimals=2)
        box.setKeyboardTracking(False)
        describe(box, name, _HELP[name])
        box.valueChanged.connect(partial(self._set, name))
        return box

    def _set(self, name: str, value: object) -> None:
        if not self._showing:
            change: dict[str, Any] = {name: value}
            self._session.set_settings(replace(self._session.settings, **change))

    def _choose(self, name: str, box: QComboBox, _: int) -> None:
        self._set(name, box.currentData())

    def _use(self, settings: Settings) -> None:
        self._session.set_settings(settings)
        self._show_settings()  # a click on the preset in use must not uncheck it

    def _reset(self) -> None:
        self._use(BEST_ACCURACY)
        self._session.set_per_label(None)
        self._session.set_train(BUILTIN)

    def _choose_per_label(self) -> None:
        self._session.set_per_label(int(self.per_label.currentData()) or None)

    def _choose_exemplars(self, place: int) -> None:
        choice = self.exemplars.itemData(place)
        if choice in (BUILTIN, TAUGHT):
            self._session.set_builtin(choice == BUILTIN)
        elif choice != "current":
            choose_data_set(self, self._session, folder=choice == "folder")
        self._show_exemplars()

    def _show_exemplars(self) -> None:
        setup, train = self._session.setup, self._session.setup.train
        self.per_label.setCurrentIndex(self.per_label.findData(str(setup.per_label or 0)))
        for each in (self.per_label, self.taught):
            each.setEnabled(not setup.taught_alone)
        self.exemplars.clear()
        self.exemplars.addItem("Built-in", BUILTIN)
        self.exemplars.addItem("My samples alone", TAUGHT)
        self.exemplars.setCurrentIndex(setup.taught_alone)
        if isinstance(train, Dataset):
            self.exemplars.addItem(f"{train.name} ({len(train):,})", "current")
            self.exemplars.setCurrentIndex(2)
        self.exemplars.addItem("A data set file…", "file")
        self.exemplars.addItem("A labelled folder…", "folder")

    def _show_settings(self) -> None:
        settings = self._session.settings
        metric = METRICS[settings.metric]
        self._showing = True
        self.k.setValue(settings.k)
        self.k_slider.setValue(settings.k)
        self.metric_box.setCurrentIndex(self.metric_box.findData(settings.metric))
        self.metric_help.setText(metric.help)
        self.p.setValue(settings.p)
        self.smoothing.setValue(settings.smoothing)
        self._form.setRowVisible(self.p, metric.uses_p)
        self._form.setRowVisible(self.smoothing, metric.uses_smoothing)
        self.vote.setCurrentIndex(self.vote.findData(settings.vote))
        self.taught.setChecked(settings.taught)
        for preset, preset_button in self.presets.items():
            preset_button.setChecked(preset == settings)
        self._showing = False
