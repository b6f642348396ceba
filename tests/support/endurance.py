"""Seeded random use of the window, with a check after every few actions."""

import gc
import random
import shutil
import sys
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad_app.window.frame.main_window import MainWindow
from digitpad_app.window.frame.pages import DRAW, FOLDER, PAGES
from digitpad_app.window.kit.tiles import TileView
from digitpad_app.window.kit.widgets import ProgressRow
from digitpad_app.window.model.engine import Answer
from digitpad_app.window.model.tasks import Worker, wait_for_threads
from support.window import drag, open_dialog, picture_of, settle, wait_until, write

KEYS = (
    *("Ctrl+Z",) * 5,
    *("Ctrl+Y", "Delete", "Delete", "E", "P", "P", "[", "]", "Left", "Right", "Down", "Return"),
    *("PgDown", "PgUp", "Ctrl+C", "Ctrl+V", "Ctrl+,", "Tab", "F2"),
    *("Space", "Insert", "Backspace", "Ctrl+R", "Ctrl+T", "Ctrl+E", "Ctrl+Return", "Esc"),
)
COMMANDS = (
    *("round", "teach_as", "forget_all", "export", "save", "save_bitmap", "open", "one_digit"),
    *("shortcuts", "about", "import_file", "theme_dark", "theme_light"),
)
WEIGHTS = {
    "write": 14, "scribble": 10, "key": 24, "teach": 8, "set": 9, "turn": 7, "open": 7,
    "select": 6, "command": 4, "cancel": 2, "resize": 1, "check": 7, "reopen": 0.3,
}  # fmt: skip


class User:
    def __init__(self, folder, seed, metrics=tuple(METRICS), pages=PAGES):
        self.random, self.folder = random.Random(seed), folder
        self.metrics, self.pages = metrics, pages
        self.done = Counter()
        self.files = self._make_files()
        self.strangers = set(QApplication.topLevelWidgets())
        self.window, self.windows = None, 0

    def _make_files(self):
        scans = self.folder / "scans"
        for serial, text in enumerate(["7", "3", "0"] * 20):
            (scans / text).mkdir(parents=True, exist_ok=True)
            picture_of(text).resize((160, 120)).save(scans / text / f"{serial}.png")
        picture_of("2027").save(self.folder / "number.jpg")
        picture_of("1").save(
            self.folder / "two.tif", save_all=True, append_images=[picture_of("2")]
        )
        (self.folder / "empty.png").write_bytes(b"")
        (self.folder / "cut.jpg").write_bytes((self.folder / "number.jpg").read_bytes()[:900])
        (self.folder / "bad.zip").write_bytes(b"PK\x03\x04 no more")
        set_file = shutil.make_archive(str(self.folder / "set"), "zip", scans)
        return [
            *sorted(self.folder.iterdir()),
            scans / "7/0.png",
            self.folder / "gone",
            Path(set_file),
        ]

    def _open_window(self):
        window = MainWindow()
        self.windows += 1
        window.show()
        window.activateWindow()
        return window

    def run(self, actions):
        self.window = self.window or self._open_window()
        errors, hook = [], sys.excepthook
        sys.excepthook = lambda _, error, __: errors.append(error)
        try:
            for name in self.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=actions):
                self._deal_with_dialog()
                getattr(self, name)()
                self.done[name] += 1
                QApplication.processEvents()
                QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                if errors:
                    raise errors[0]
        finally:
            sys.excepthook = hook

    def _deal_with_dialog(self):
        while dialog := open_dialog(self.window):
            if isinstance(dialog, QFileDialog):
                saves = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
                target = self.folder / f"saved.{dialog.defaultSuffix()}"
                dialog.fileSelected.emit(str(target if saves else self.random.choice(self.files)))
                dialog.reject()
            else:
                if field := dialog.findChild(QLineEdit):
                    field.setText(self.random.choice(["", "5", "<b>x", "=1+1"]))
                dialog.accept() if self.random.random() < 0.5 else dialog.reject()
            self.window.activateWindow()

    def write(self):
        self.window.pages.turn_to(DRAW)
        self.window.session.clear()
        text = self.random.choice(["1", "4", "7", "0", "8", "31", "-2.5"])
        write(self.window.draw.pad, text, self.random.randrange(1000))

    def scribble(self):
        uniform = self.random.uniform
        path = [(uniform(-20, 660), uniform(-20, 500)) for _ in range(self.random.randint(1, 6))]
        drag(self.window.draw.pad, path)

    def key(self, keys=KEYS):
        QTest.keySequence(self.window.windowHandle(), QKeySequence(self.random.choice(keys)))

    def teach(self):
        self.key("0123456789")

    def set(self):
        panel, choice = self.window.settings_panel, self.random.choice
        metric = panel.metric_box.findData(choice(self.metrics))
        changes = [
            (lambda: panel.k.setValue(self.random.randint(1, 50)), 5),
            (lambda: panel.vote.setCurrentIndex(choice([0, 1])), 2),
            (panel.taught.click, 2),
            (panel.reset.click, 3),
            (lambda: panel.metric_box.setCurrentIndex(metric), 1),
            (lambda: panel.smoothing.setValue(choice([0, 1, 2.5])), 0.5),
        ]
        self.random.choices(*zip(*changes, strict=True))[0]()

    def turn(self):
        page = self.random.choice(self.pages)
        if page is not FOLDER or page in self.window.pages.widgets:
            self.window.pages.turn_to(page)

    def open(self):
        self.window.opener.open([self.random.choice(self.files)])

    def select(self):
        for view in self.window.findChildren(TileView):
            if view.isVisible() and view.count():
                view.select_row(self.random.randrange(min(view.count(), 8)))
                view.setFocus()

    def command(self):
        self.window.menus.actions[self.random.choice(COMMANDS)].trigger()

    def cancel(self):
        for each in self.window.findChildren(ProgressRow):
            if each.isVisible():
                each.cancel_button.click()

    def resize(self):
        self.window.resize(self.random.randint(900, 1500), self.random.randint(560, 900))

    def check(self):
        """What is on screen is what the engine says of this drawing, with these settings."""
        session = self.window.session
        settle(session)
        try:
            expected = session.setup.read(session.drawing, session.one_digit)
        except InputError:  # k is larger than the data set
            expected = Answer(session.drawing, session.setup)
        shown = [[each.prediction for each in one.symbols] for one in (session.answer, expected)]
        assert shown[0] == shown[1], "a stale answer"
        assert self.window.draw.view.answer.text == expected.text, "a stale answer on screen"

    def reopen(self):
        self.close()
        self.window = self._open_window()

    def close(self):
        """In the middle of whatever is running."""
        window, self.window = self.window, None

        def closed():
            if dialog := open_dialog(window):
                dialog.accept() if dialog.windowTitle() == "Quit?" else dialog.reject()
            return not window.isVisible()

        window.close()
        wait_until(closed)
        busy = [worker.parent() for worker in window.findChildren(Worker) if worker.busy]
        assert not busy, f"at work after the window closed: {busy}"
        wait_for_threads()
        window.deleteLater()

        for _ in range(2):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            QApplication.processEvents()
            gc.collect()
        leaked = set(QApplication.topLevelWidgets()) - self.strangers
        assert not leaked, f"leaked widgets: {leaked}"
