"""Open each tab in turn. Prints how long it took to fill, and the memory."""

import json
import sys
import time

from PySide6.QtWidgets import QApplication

from digitpad.recognition.settings import Settings
from digitpad_app.window.frame.pages import FOLDER, PAGES
from digitpad_app.window.launch import open_window
from digitpad_app.window.model.tasks import Worker, wait_for_threads
from timing.probes.memory import peak_megabytes, resting_megabytes

application = QApplication([])
window = open_window()
window.session.set_settings(Settings(metric=sys.argv[1]))
for page in (page for page in PAGES if page is not FOLDER):
    started = time.perf_counter()
    window.pages.turn_to(page)
    application.processEvents()
    while window.session.waiting or any(each.busy for each in window.findChildren(Worker)):
        time.sleep(0.005)
        application.processEvents()
    seconds = time.perf_counter() - started
    memory = {"held": resting_megabytes(), "peak": peak_megabytes()}
    print(json.dumps({"tab": page.title, "seconds": seconds, **memory}))
window.close()
wait_for_threads()
