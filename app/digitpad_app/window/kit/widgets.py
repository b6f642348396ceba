"""Small pieces that every tab uses. Text from a user's files always stays plain text."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QPalette, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from digitpad_app.window.model.tasks import Worker

type Index = QModelIndex | QPersistentModelIndex

STRETCH = None
"""In `row` and `column`: the place that takes up spare room."""


class _Label(QLabel):
    """Ends in an ellipsis where one line of plain text has too little room."""

    def minimumSizeHint(self) -> QSize:
        lines = self.property("lines")
        height = (lines or 0) * self.fontMetrics().lineSpacing() + 4
        return QSize(0, height) if lines else super().minimumSizeHint()

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint() if self.property("lines") else super().sizeHint()

    def heightForWidth(self, width: int) -> int:
        return self.sizeHint().height() if self.property("lines") else super().heightForWidth(width)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, plain = self.fontMetrics(), self.textFormat() == Qt.TextFormat.PlainText
        lines = self.wordWrap() or "\n" in self.text()
        if lines or not plain or metrics.horizontalAdvance(self.text()) <= self.width():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            text = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment(), text)


def label(text: str = "", *, wrap: bool = False, muted: bool = False) -> QLabel:
    made = _Label(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    if muted:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def heading(text: str) -> QLabel:
    made = label(text)
    made.setObjectName("heading")
    return made


def tooltip(text: str) -> str:
    """`text` as a tooltip that wraps, and in which markup means nothing."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>"


def describe(widget: QWidget, name: str, help_text: str = "") -> None:
    """Give a widget its name for screen readers, and the tooltip that explains it."""
    widget.setAccessibleName(name)
    if help_text:
        widget.setAccessibleDescription(help_text)
        widget.setToolTip(tooltip(help_text))


def button(text: str, pressed: Callable[[], object], help_text: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setAutoDefault(False)
    describe(made, text.replace("&", ""), help_text)
    made.clicked.connect(pressed)
    return made


def _filled(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...]) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for part in parts:
        if part is None:  # STRETCH
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: QWidget | QLayout | None) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts)


def column(*parts: QWidget | QLayout | None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts)


def form(fields: dict[str, QWidget]) -> QFormLayout:
    """Each field beside its title, which also names it for screen readers unless it has a name."""
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in fields.items():
        field.setAccessibleName(field.accessibleName() or title)
        layout.addRow(title, field)
    return layout


def panel(layout: QLayout, margin: int = 0) -> QWidget:
    made = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    made.setLayout(layout)
    return made


class ProgressRow(QWidget):
    """A worker's progress bar with its Cancel button, visible only while it is busy."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._bar = QProgressBar(textVisible=False)
        describe(self._bar, "Progress")
        self.cancel_button = button("Cancel", worker.cancel)
        self.setLayout(row(self._bar, self.cancel_button))
        worker.busy_changed.connect(self._show_busy)
        worker.progressed.connect(self._show_progress)
        self.hide()

    def _show_busy(self, busy: bool) -> None:
        self._bar.setRange(0, 0)
        self.setVisible(busy)

    def _show_progress(self, done: int, total: int) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)


def choice_box(name: str, choices: dict[str, str], help_text: str = "") -> QComboBox:
    """`choices` maps each value, which `currentData` gives, to its text. Long text is cut short."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(10)
    box.setMaxVisibleItems(16)
    box.setItemDelegate(QStyledItemDelegate(box))  # the usual one ignores the style sheet
    for value, text in choices.items():
        box.addItem(text, value)
    describe(box, name, help_text)
    return box


def tool_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, action.iconText(), action.whatsThis())
    return made


def flexible(text: QLabel, lines: int = 1) -> QLabel:
    """Make a label take the room that is left, so that changing its text moves nothing."""
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    policy.setHorizontalStretch(1)
    text.setWordWrap(lines > 1)
    text.setSizePolicy(policy)
    text.setProperty("lines", lines)
    if lines > 1:
        text.setAlignment(Qt.AlignmentFlag.AlignTop)
    return text


def bind_keys(widget: QWidget, action: Callable[[], object], *keys: str) -> None:
    """Keys that work only while `widget` itself has the focus."""
    shortcut = QShortcut(widget)
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
    shortcut.setKeys([QKeySequence(key) for key in keys])
    shortcut.activated.connect(action)
