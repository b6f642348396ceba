"""Read a folder in the window. Prints how many rows it gave."""

import json
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from digitpad_app.window.frame.pages import FOLDER
from digitpad_app.window.launch import open_window
from digitpad_app.window.model.tasks import wait_for_threads

application = QApplication([])
window = open_window()
window.opener.open([Path(sys.argv[1])])
tab = window.pages.widgets[FOLDER]
while tab.stack.busy:
    time.sleep(0.005)
    application.processEvents()
print(json.dumps({"rows": len(tab.stack.items)}))
window.close()
wait_for_threads()
