"""The tabs. Each is built, and its module imported, when it is first shown."""

from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QTabWidget, QWidget

from digitpad_app.window.kit.widgets import column, label, panel
from digitpad_app.window.model import libraries
from digitpad_app.window.model.history import History
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

_TABS = "digitpad_app.window"


@dataclass(frozen=True)
class Page:
    title: str
    widget: str
    """As `module:class`, under `_TABS`."""
    help: str
    has_pad: bool = False
    has_settings: bool = True
    takes_actions: bool = False
    needs: libraries.Modules = ()


DRAW = Page(
    "Draw",
    "draw.tab:DrawTab",
    "Draw a digit and see why it is read so.",
    has_pad=True,
    takes_actions=True,
)
FOLDER = Page("Folder", "folder.tab:FolderTab", "The answers for the folder that you opened.")
PAGES = (
    DRAW,
    Page(
        "Exemplars",
        "exemplars.tab:ExemplarsTab",
        "Browse the stored examples, your own among them.",
        has_settings=False,
        takes_actions=True,
    ),
    Page(
        "Evaluate",
        "lab.evaluate_tab:EvaluateTab",
        "Measure errors, and choose k and a metric.",
        needs=libraries.LAB,
    ),
    Page(
        "Map",
        "lab.map_tab:MapTab",
        "See the exemplars, and your drawing, in a plane.",
        has_pad=True,
        needs=libraries.LAB,
    ),
    Page(
        "Playground",
        "lab.playground_tab:PlaygroundTab",
        "Try nearest neighbours on points in a plane.",
        has_settings=False,
        needs=libraries.LAB,
    ),
    FOLDER,
)


class Pages(QTabWidget):
    state_changed = Signal()
    """Another tab is in front, or its history has changed."""
    built = Signal(object)
    _sizes: tuple[QSize, ...] = ()

    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("pages")
        self.tabBar().setAccessibleName("Tabs")
        self.tabBar().setDrawBase(False)
        self._session, self._actions = session, actions
        self.widgets: dict[Page, Any] = {}
        self._holders = {page: panel(column(_notice())) for page in PAGES}
        self._loader = Worker(self)
        self._no_history = History(self)
        for place, page in enumerate(PAGES):
            self.addTab(self._holders[page], page.title)
            self.setTabToolTip(place, f"{page.help} (Ctrl+{place + 1})")
            shortcut = QShortcut(QKeySequence(f"Ctrl+{place + 1}"), self)
            shortcut.activated.connect(partial(self._turn_if_there, page))
        self.setTabVisible(PAGES.index(FOLDER), False)
        self.currentChanged.connect(self._show_current)
        session.history.changed.connect(self.state_changed)

    def minimumSizeHint(self) -> QSize:
        """Only the tab in view limits how small the window can be."""
        return self._holders[self.current].minimumSizeHint() + QSize(0, self.tabBar().height())

    def event(self, event: QEvent) -> bool:
        """Qt would lay out and repaint the whole tab whenever a label in it changes its text."""
        if event.type() == QEvent.Type.LayoutRequest:
            sizes = self.minimumSizeHint(), self.tabBar().sizeHint()
            if sizes == self._sizes:
                return True
            self._sizes = sizes
        return super().event(event)

    @property
    def current(self) -> Page:
        return PAGES[self.currentIndex()]

    @property
    def history(self) -> History:
        """Undo acts on what is in view."""
        if self.current.has_pad:
            return self._session.history
        return getattr(self.widgets.get(self.current), "history", self._no_history)

    def page_widget(self, page: Page) -> Any:
        if page not in self.widgets:
            extras = (self._actions,) if page.takes_actions else ()
            widget: QWidget = resolve_name(f"{_TABS}.{page.widget}")(self._session, *extras)
            layout, notice = self._holders[page].layout(), self._holders[page].findChild(QLabel)
            assert layout is not None and notice is not None
            notice.hide()
            layout.addWidget(widget)
            if isinstance(history := getattr(widget, "history", None), History):
                history.changed.connect(self.state_changed)
            self.widgets[page] = widget
            self.built.emit(page)
        return self.widgets[page]

    def turn_to(self, page: Page) -> Any:
        """The page's widget, or None while its libraries are still loading."""
        self.setTabVisible(PAGES.index(page), True)
        self.setCurrentIndex(PAGES.index(page))
        self.widgets.get(page, self).setFocus()
        return self.widgets.get(page)

    def _turn_if_there(self, page: Page) -> None:
        if self.isTabVisible(PAGES.index(page)):
            self.turn_to(page)

    def _show_current(self) -> None:
        page = self.current
        if libraries.are_loaded(page.needs):
            self.page_widget(page)
        else:
            self._loader.run(lambda _: libraries.load(page.needs), lambda _: self._show_current())
        self.updateGeometry()
        self.state_changed.emit()


def _notice() -> QLabel:
    notice = label("Getting ready…", muted=True)
    notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return notice
