"""The tutorial, a step at a time under the tabs, with a button that sets each step up."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QTextBrowser, QWidget

from digitpad.datasets import BUILTIN
from digitpad.lab import InEvaluate, InPlayground, OnMap, Setup, steps
from digitpad_app.window.frame.pages import EVALUATE, MAP, PLAYGROUND, Pages
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.widgets import (
    STRETCH,
    button,
    choice_box,
    column,
    describe,
    panel,
    row,
)
from digitpad_app.window.model.session import Session

_PAGES = {InPlayground: PLAYGROUND, OnMap: MAP, InEvaluate: EVALUATE}
_SET_UP_HELP = "Open this step's tab with its data and settings. Your samples are left as they are."


class Tutorial(QDockWidget):
    def __init__(self, window: QMainWindow, session: Session, pages: Pages) -> None:
        super().__init__("Tutorial", window)
        self._session, self._pages = session, pages
        self._steps = steps()
        self._wanted: Setup | None = None
        titles = {str(at): f"{at + 1}. {step.title}" for at, step in enumerate(self._steps)}
        self.step = choice_box("Step of the tutorial", titles)
        self.step.setMinimumContentsLength(22)
        self.text = QTextBrowser(openLinks=False)
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        describe(self.text, "The step's text")
        self.set_up_button = button("Set up this step", self.set_up, _SET_UP_HELP)
        self._back = button("Back", lambda: self._turn(-1))
        self._next = button("Next", lambda: self._turn(1))
        turning = row(self._back, self._next, button("Close", self.hide))
        layout = row(column(self.step, self.set_up_button, turning, STRETCH))
        layout.addWidget(self.text, 1)
        layout.setSpacing(theme.SPACING)
        self.setWidget(panel(layout, 8))
        self.setTitleBarWidget(QFrame())  # the room is better spent on the text
        window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self)
        window.resizeDocks([self], [7 * self.fontMetrics().lineSpacing()], Qt.Orientation.Vertical)
        self.step.currentIndexChanged.connect(self._show_step)
        pages.built.connect(self._hand_over)
        self._show_step()

    def set_up(self) -> None:
        setup = self._wanted = self._steps[self.step.currentIndex()].setup
        if not isinstance(setup, InPlayground):
            settings = setup.settings if isinstance(setup, OnMap) else setup.options.settings
            self._session.set_settings(settings)
            self._session.set_per_label(None)
            if self._session.train_path:
                self._session.set_train(BUILTIN)
        self._pages.turn_to(_PAGES[type(setup)])
        self._hand_over()

    def _hand_over(self) -> None:
        """A tab of the lab is built only once its libraries have loaded."""
        if self._wanted and (tab := self._pages.widgets.get(_PAGES[type(self._wanted)])):
            setup, self._wanted = self._wanted, None
            tab.set_up(setup)

    def _turn(self, step: int) -> None:
        self.step.setCurrentIndex(self.step.currentIndex() + step)

    def _show_step(self) -> None:
        place = self.step.currentIndex()
        self.text.setMarkdown(self._steps[place].text)
        self._back.setEnabled(place > 0)
        self._next.setEnabled(place + 1 < len(self._steps))


def show_tutorial(window: QWidget, session: Session, pages: Pages) -> None:
    assert isinstance(window, QMainWindow)
    tutorial = window.findChild(Tutorial) or Tutorial(window, session, pages)
    tutorial.show()
    tutorial.set_up_button.setFocus()
