"""The least that a window with a plot can be. Prints when it has been painted."""

import json
import time

import pyqtgraph
from PySide6.QtWidgets import QApplication, QMainWindow

application = QApplication([])
window, plot = QMainWindow(), pyqtgraph.PlotWidget()
plot.plot([0, 1, 4])
window.setCentralWidget(plot)
window.show()
application.processEvents()
print(json.dumps({"shown": time.time()}))
