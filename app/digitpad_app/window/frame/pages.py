"""The tabs. Each is imported and built when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QUndoGroup
from PySide6.QtWidgets import QLabel, QTabWidget, QWidget

from digitpad_app.window.draw.tab import DrawTab
from digitpad_app.window.kit.widgets import column, label, panel
from digitpad_app.window.model.libraries import import_lab
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker


@dataclass(frozen=True)
class Page:
    title: str
    help: str
    build: Callable[[Session], QWidget]
    has_pad: bool = False
    has_settings: bool = True
    in_lab: bool = False
    """It needs pyqtgraph and scikit-learn, so it is imported only after `import_lab`."""


def _exemplars(session: Session) -> QWidget:
    from digitpad_app.window.exemplars.tab import ExemplarsTab

    return ExemplarsTab(session)


def _folder(session: Session) -> QWidget:
    from digitpad_app.window.folder.tab import FolderTab

    return FolderTab(session)


def _evaluate(session: Session) -> QWidget:
    from digitpad_app.window.lab.evaluate_tab import EvaluateTab

    return EvaluateTab(session)


def _map(session: Session) -> QWidget:
    from digitpad_app.window.lab.map_tab import MapTab

    return MapTab(session)


def _playground(session: Session) -> QWidget:
    from digitpad_app.window.lab.playground_tab import PlaygroundTab

    return PlaygroundTab(session)


PAGES = DRAW, EXEMPLARS, EVALUATE, MAP, PLAYGROUND, FOLDER = (
    Page("Draw", "Draw a digit and see why it is read so.", DrawTab, has_pad=True),
    Page("Exemplars", "Browse the stored examples and your own.", _exemplars, has_settings=False),
    Page("Evaluate", "Measure errors, and choose k and a metric.", _evaluate, in_lab=True),
    Page("Map", "See the exemplars and your drawing in a plane.", _map, has_pad=True, in_lab=True),
    Page("Playground", "Try kNN on points.", _playground, has_settings=False, in_lab=True),
    Page("Folder", "The answers for the folder that you opened.", _folder),
)


class Pages(QTabWidget):
    built = Signal(object)
    _sizes: tuple[QSize, ...] = ()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("pages")
        self.tabBar().setAccessibleName("Tabs")
        self.tabBar().setDrawBase(False)
        self._session = session
        self.widgets: dict[Page, Any] = {}
        self.histories = QUndoGroup(self)
        """Its active stack is that of the tab in view."""
        self.histories.addStack(session.history)
        self.histories.setActiveStack(session.history)
        self._holders = {page: panel(column(_notice())) for page in PAGES}
        self._loader = Worker(self)
        self._lab_imported = False
        for place, page in enumerate(PAGES):
            self.addTab(self._holders[page], page.title)
            self.setTabToolTip(place, f"{page.help} (Ctrl+{place + 1})")
            shortcut = QShortcut(QKeySequence(f"Ctrl+{place + 1}"), self)
            shortcut.activated.connect(partial(self._turn_if_there, page))
        self.setTabVisible(PAGES.index(FOLDER), False)
        self.currentChanged.connect(self._show_current)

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

    def page_widget(self, page: Page) -> Any:
        if page not in self.widgets:
            widget = self.widgets[page] = page.build(self._session)
            layout, notice = self._holders[page].layout(), self._holders[page].findChild(QLabel)
            assert layout is not None and notice is not None
            notice.hide()
            layout.addWidget(widget)
            if history := getattr(widget, "history", None):
                self.histories.addStack(history)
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
        if page.in_lab and not self._lab_imported:
            self._loader.run(lambda _: import_lab(), self._show_lab)
        else:
            self.page_widget(page)
        own: Any = getattr(self.widgets.get(page), "history", None)
        self.histories.setActiveStack(self._session.history if page.has_pad else own)
        self.updateGeometry()

    def _show_lab(self, _: None) -> None:
        self._lab_imported = True
        self._show_current()


def _notice() -> QLabel:
    notice = label("Getting ready…", muted=True)
    notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return notice
