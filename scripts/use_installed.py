"""Read a 7 with the installed command and in the installed window. `try-install` runs this."""

import json
import subprocess
import sys
import time
from pathlib import Path

from PIL import Image, ImageDraw
from PySide6.QtCore import QFile
from PySide6.QtWidgets import QApplication

from digitpad_app.window.frame.pages import PAGES
from digitpad_app.window.launch import open_window
from digitpad_app.window.model.tasks import Worker, wait_for_threads

image = Image.new("L", (200, 200), "white")
ImageDraw.Draw(image).line([(50, 40), (150, 40), (90, 170)], "black", 14, "curve")
image.save("seven.png")
command = [Path(sys.executable).with_name("digitpad"), "predict", "seven.png", "--json"]
assert json.loads(subprocess.check_output(command))["digit"] == "7"

application, problems = QApplication([]), []
sys.excepthook = lambda *error: (problems.append(error), sys.__excepthook__(*error))
window = open_window()
window.session.warned.connect(problems.append)


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not (problems or condition()) or any(each.busy for each in window.findChildren(Worker)):
        assert time.monotonic() < deadline, "the window hangs"
        application.processEvents()
        time.sleep(0.002)
    assert not problems, problems


window.opener.open([Path("seven.png")])
wait_until(lambda: window.windowTitle() == "7 - digitpad")
for page in PAGES:
    window.pages.turn_to(page)
    wait_until(lambda page=page: page in window.pages.widgets)
    window.grab()
assert QFile.exists("controls:tick.svg") and not window.windowIcon().pixmap(32).isNull()
assert not [name for name in sys.modules if name.startswith("PyQt")], "another Qt was loaded"
window.close()
wait_for_threads()
print(f"Python {sys.version.split()[0]}: the installed command and window read a 7.")
