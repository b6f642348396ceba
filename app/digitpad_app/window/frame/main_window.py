"""The frame around the tabs: menus, settings, notices, and what is remembered."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from digitpad import InputError
from digitpad_app.window.draw.tab import DrawTab
from digitpad_app.window.exemplars.collections import Collections
from digitpad_app.window.exemplars.exchange import Exchange
from digitpad_app.window.frame.about import ICON
from digitpad_app.window.frame.appearance import Appearance
from digitpad_app.window.frame.commands import command_table
from digitpad_app.window.frame.label_keys import LabelKeys
from digitpad_app.window.frame.menus import Menus
from digitpad_app.window.frame.opener import Opener
from digitpad_app.window.frame.pages import DRAW, EXEMPLARS, FOLDER, Pages
from digitpad_app.window.frame.preferences import Preferences
from digitpad_app.window.frame.settings_panel import SettingsPanel
from digitpad_app.window.kit import theme
from digitpad_app.window.kit.dialogs import confirm
from digitpad_app.window.kit.notices import Banner, announce
from digitpad_app.window.kit.widgets import ProgressRow, panel, row, tool_button
from digitpad_app.window.model.labels import DIGITS
from digitpad_app.window.model.session import Session
from digitpad_app.window.model.tasks import Worker

_STATUS_MS = 8000
_SAVE_AFTER_MS = 1000
_LONGEST_TITLE = 40
_FRAME = QSize(2, 26)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        self.appearance = Appearance(self, self.preferences)
        self.session = Session(self, self.preferences.settings, self.preferences.collection)
        self.session.set_pen(self.preferences.pen_width, erasing=False)
        self.pages = Pages(self.session)
        self.draw: DrawTab = self.pages.page_widget(DRAW)
        self.exchange = Exchange(self, self.session)
        self.collections = Collections(self, self.session, self.exchange.importer)
        self.settings_panel = SettingsPanel(self.session, self.collections.box)
        body = row(self.pages, self.settings_panel)
        body.setSpacing(0)
        self.setCentralWidget(panel(body))
        self.banner = Banner(self)
        self.opener = Opener(self.pages, self.session, self.preferences)
        table = command_table(
            self.session, self.pages, self.opener, self.exchange, self.collections, self.appearance
        )
        self.menus = Menus(self, table)
        self.label_keys = LabelKeys(self, self._label_of_key, self.press_digit)
        self._save_timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._painted = self._closing = False
        self._lay_out()
        self._connect()
        self._show_page()
        self._follow_answer()
        self.draw.setFocus()

    def _lay_out(self) -> None:
        self.setWindowIcon(QIcon(str(ICON)))
        self.setAcceptDrops(True)
        self.draw.lay_out(self.menus.actions)
        corner = panel(row(tool_button(self.menus.actions["settings"])))
        corner.setContentsMargins(0, 2, theme.SPACING, 3)
        self.pages.setCornerWidget(corner)
        self.statusBar().setSizeGripEnabled(False)
        for worker in (self.draw.documents.loader, self.exchange.importer):
            self.statusBar().addPermanentWidget(ProgressRow(worker))
        self.resize(QSize(1280, 700).boundedTo(self.screen().availableSize() - _FRAME))
        self.restoreGeometry(QByteArray.fromHex(self.preferences.geometry.encode(errors="ignore")))

    def _connect(self) -> None:
        session, histories = self.session, self.pages.histories
        for signal in (session.pen_changed, self.draw.round.changed):
            signal.connect(self.menus.refresh)
        for signal in (histories.indexChanged, histories.activeStackChanged):
            signal.connect(self._name_undo_steps)
        for signal in (self.pages.currentChanged, self.appearance.changed):
            signal.connect(self._show_page)
        for signal in (session.settings_changed, session.pen_changed, self.appearance.changed):
            signal.connect(self._save_timer.start)
        # A warning is about the last thing tried, so it goes when the user tries something else.
        for signal in (
            histories.indexChanged,
            session.settings_changed,
            session.train_changed,
            session.told,
            session.recovered,
            self.opener.started,
        ):
            signal.connect(self._withdraw_warning)
        session.train_changed.connect(self._remember_train)
        session.answer_changed.connect(self._follow_answer)
        session.told.connect(self._tell)
        session.warned.connect(self.banner.warn)
        session.store_writer.busy_changed.connect(self._close_if_saved)
        self.pages.built.connect(self._add_buttons)
        self.draw.teacher.noted.connect(self._tell_unless_drawing)
        self.opener.recent_changed.connect(self._save_timer.start)
        for signal in (self.exchange.forgot_all, session.store_changed):
            signal.connect(self._forget_histories)
        session.samples_changed.connect(self._remember_collection)
        self.settings_panel.hard.loaded.connect(self._show_pad)
        session.store_changed.connect(self._focus_pad)
        self.settings_panel.exemplars.activated.connect(self._focus_pad)
        self._save_timer.timeout.connect(self._save_preferences)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The pad is on screen before any thread competes with it."""
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self._start)

    def _start(self) -> None:
        if not self.isVisible():  # closed already
            return
        if self.preferences.train:
            self.session.set_train(Path(self.preferences.train))
        self.session.start()

    def _label_of_key(self, key: str) -> str | None:
        if self.pages.current is EXEMPLARS or (
            self.pages.current.has_pad and not self.draw.round.wanted
        ):
            return self.session.labels.of_key(key)
        return key if key in DIGITS else None

    def _show_pad(self) -> None:
        self.pages.turn_to(self.pages.current if self.pages.current.has_pad else DRAW)

    def _focus_pad(self) -> None:
        """Or the next key would go to the settings."""
        if self.pages.current is DRAW:
            self.draw.setFocus()

    def press_digit(self, digit: str) -> None:
        widget = self.pages.widgets.get(self.pages.current)
        if self.pages.current.has_pad and not self.draw.round.wanted:
            self.draw.teacher.teach(digit)
        elif widget and hasattr(widget, "press_digit"):
            widget.press_digit(digit)

    def _add_buttons(self, page: object) -> None:
        if page is EXEMPLARS:
            self.pages.widgets[EXEMPLARS].lay_out(self.menus.actions)

    def _name_undo_steps(self) -> None:
        self.menus.actions["undo"].setText(f"&Undo {self.pages.histories.undoText()}")
        self.menus.actions["redo"].setText(f"&Redo {self.pages.histories.redoText()}")
        self.menus.refresh()

    def _withdraw_warning(self) -> None:
        if self.banner.message.text() != self.session.store_problem:
            self.banner.hide()

    def _show_page(self) -> None:
        self.statusBar().setFixedHeight(theme.scaled(30))
        shown = self.preferences.settings_shown and self.pages.current.has_settings
        self.settings_panel.setVisible(shown)
        self.menus.refresh()

    def _follow_answer(self) -> None:
        if not self.session.answer.provisional:  # the pen is moving, so no menu is open
            self.menus.refresh()
        text = self.session.answer.text.replace("\n", " ").replace("[*]", "[*][*]")
        self.setWindowTitle(f"{text[:_LONGEST_TITLE]} - digitpad" if text else "digitpad")

    def _tell(self, text: str) -> None:
        self.statusBar().showMessage(text, _STATUS_MS)
        announce(self, text)

    def _tell_unless_drawing(self, text: str) -> None:
        if self.pages.current is not DRAW:
            self._tell(text)

    def _forget_histories(self) -> None:
        """No undo or redo may bring back what was to be forgotten, or change another collection."""
        self.session.history.clear()
        self.draw.teacher.forget()
        for page in (EXEMPLARS, FOLDER):
            if tab := self.pages.widgets.get(page):
                tab.history.clear()

    def _remember_collection(self) -> None:
        name = self.session.snapshot.collection.name
        if name != self.preferences.collection and not self.session.store_problem:
            self.preferences.collection = name
            self._save_timer.start()

    def _remember_train(self) -> None:
        self.preferences.train = str(self.session.train_path or "")
        self._save_timer.start()

    def _save_preferences(self) -> None:
        preferences = self.preferences
        preferences.settings, preferences.pen_width = self.session.settings, self.session.pen_width
        preferences.geometry = bytes(self.saveGeometry().data()).hex()
        try:
            preferences.save()
        except InputError as error:
            self._tell(f"The settings are not remembered: {error}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banner.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            self._accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._accept_as_copy(event)
        self.opener.take(event.mimeData())

    def _accept_as_copy(self, event: QDropEvent) -> None:
        """After a move, the file manager would delete the original."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        folder = self.pages.widgets.get(FOLDER)
        if folder and folder.unsaved and not self._closing:
            event.ignore()
            question = "Some corrections could not be saved. Quit and lose them?"
            confirm(self, "Quit", question, self._close_anyway)
        elif self.session.store_writer.busy:
            event.ignore()
            self._closing = True
            self._tell("Saving your work…")
        else:
            self._save_preferences()
            self.session.stop()
            self.pages.histories.blockSignals(True)  # a stack signals as it is destroyed
            for worker in self.findChildren(Worker):
                if worker is not self.session.store_writer:
                    worker.shut_down()

    def _close_anyway(self) -> None:
        self._closing = True
        self._close_if_saved()

    def _close_if_saved(self) -> None:
        if self._closing and not self.session.store_writer.busy:
            QTimer.singleShot(0, self, self.close)
