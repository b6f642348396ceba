"""Controls that the lab's tabs share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontMetrics, QGuiApplication
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QFrame,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QWidget,
)

from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import describe, panel, row, tooltip


def number_box(name: str, low: int, high: int, value: int, help_text: str = "") -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high)
    box.setValue(value)
    describe(box, name, help_text)
    return box


class SliderBox(QWidget):
    """A slider beside its number, `box`."""

    def __init__(self, name: str, low: int, high: int, value: int, help_text: str = "") -> None:
        super().__init__()
        self.box = number_box(name, low, high, value, help_text)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(low, high)
        self.slider.setValue(value)
        describe(self.slider, name, help_text)
        self.slider.valueChanged.connect(self.box.setValue)
        self.box.valueChanged.connect(self.slider.setValue)
        self.setLayout(row(self.slider, self.box))


def check_box(text: str, help_text: str) -> QCheckBox:
    box = QCheckBox(text)
    describe(box, text, help_text)
    return box


def form() -> QFormLayout:
    layout = QFormLayout()
    layout.setVerticalSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


class SidePanel(QScrollArea):
    """A column of controls that scrolls where the window is too low for it."""

    def fill(self, layout: QLayout) -> None:
        self.setWidget(panel(layout))
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._fit()
        theme.changed.connect(self._fit)

    def _fit(self) -> None:
        letters = QFontMetrics(QGuiApplication.font()).horizontalAdvance("n" * 28)
        self.setFixedWidth(letters + 2 * theme.SPACING)


class SeveralBox(QPushButton):
    """Choose any of a table's rows. `choices` maps each value to its label and its help."""

    def __init__(self, name: str, choices: dict[str, tuple[str, str]], help_text: str) -> None:
        super().__init__()
        describe(self, name, help_text)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        menu = QMenu(self)
        menu.setToolTipsVisible(True)
        self.choices: dict[str, QAction] = {}
        for value, (text, explanation) in choices.items():
            action = self.choices[value] = menu.addAction(text)
            action.setCheckable(True)
            action.setToolTip(tooltip(explanation))
            action.toggled.connect(self._show_chosen)
        self.setMenu(menu)
        self._show_chosen()

    def chosen(self) -> tuple[str, ...]:
        return tuple(value for value, action in self.choices.items() if action.isChecked())

    def choose(self, values: tuple[str, ...]) -> None:
        for value, action in self.choices.items():
            action.setChecked(value in values)

    def _show_chosen(self) -> None:
        labels = [self.choices[value].text() for value in self.chosen()]
        self.setText(f"{len(labels)} chosen" if len(labels) > 1 else "".join(labels) or "Automatic")
