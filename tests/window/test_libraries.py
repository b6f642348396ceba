import subprocess
import sys
from pathlib import Path

from digitpad_app.window.frame.pages import PAGES

# In a new process, where nothing is loaded yet.
EVERY_TAB_AT_ONCE = """
import sys, threading
from PySide6.QtWidgets import QApplication
from digitpad_app.window.frame.pages import PAGES
from digitpad_app.window.launch import open_window

class Watch:
    def find_spec(self, name, *_):
        large = name in ("numba", "scipy", "sklearn", "pyqtgraph")
        if large and threading.current_thread() is threading.main_thread():
            print("the UI thread imports", name)

sys.meta_path.insert(0, Watch())
application = QApplication([])
window = open_window()
window.session.warned.connect(print)
for page in PAGES:
    window.pages.turn_to(page)
    application.processEvents()
from support.window import settle
for page in PAGES:
    window.pages.turn_to(page)
    settle(window)
print(len(window.pages.widgets))
window.close()
"""


def test_tabs_that_are_opened_during_the_launch_load_without_holding_up_the_window():
    command = [sys.executable, "-c", EVERY_TAB_AT_ONCE]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert (done.returncode, done.stdout) == (0, f"{len(PAGES)}\n")
    assert "Traceback" not in done.stderr
