"""Change to a metric while drawing, then write a file's digits. Prints every wait, in seconds."""

import json
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from digitpad.recognition.settings import MAX_K, Settings
from digitpad_app.window.launch import open_window
from digitpad_app.window.model.tasks import wait_for_threads
from timing.probes.hand import Hand

digits = json.loads(Path(sys.argv[2]).read_text())
application = QApplication([])
window = open_window()
window.resize(1280, 700)  # the off-screen platform's screen is smaller than any real one
hand, session = Hand(window), window.session
hand.scribble_until(lambda: hand.answer_waits)
hand.finish()

settings, changed = Settings(MAX_K, sys.argv[1]), time.perf_counter()
session.set_settings(settings)
stall = hand.scribble_until(
    lambda: session.answer.symbols and session.answer.setup.settings == settings
)
ready = time.perf_counter() - changed
hand.finish()

hand = Hand(window)
for strokes in digits:
    for stroke in strokes:
        hand.draw(stroke)
    hand.finish()
waits = {"answer": hand.answer_waits, "ink": hand.ink_waits}
print(json.dumps({**waits, "ready": ready, "longest_stall": stall}))
window.close()
wait_for_threads()
