"""Change to a metric while drawing, then write real digits. Prints every wait, in seconds."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from digitpad.bitmap.normalise import normalise
from digitpad.datasets.open import open_dataset
from digitpad.recognition.settings import MAX_K, Settings
from digitpad.store.samples import Store
from digitpad_app.window.launch import open_window
from digitpad_app.window.model.tasks import wait_for_threads
from timing.probes.hand import Hand

DIGITS = 20
TAUGHT = 30


def pen_paths(traces):
    """Digits from a real tablet, each as its strokes in the middle of the pad."""
    for number in range(DIGITS):
        strokes = traces[number].strokes
        low, high = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
        scale = 280 / (high - low).max()
        yield [((stroke - (low + high) / 2) * scale + (320, 240)).tolist() for stroke in strokes]


def teach(part):
    """As a guided round would have."""
    for row in range(DIGITS, DIGITS + TAUGHT):
        Store().add(str(part.labels[row]), normalise(part.pictures[row].ink()))


part = open_dataset(Path(sys.argv[2]) / "pendigits" / "pendigits-orig.tra").whole
digits = list(pen_paths(part.pictures))
teach(part)
del part
application = QApplication([])
window = open_window()
window.resize(1280, 700)  # the off-screen platform's screen is smaller than any real one
hand, session = Hand(window), window.session
hand.scribble_until(lambda: hand.answer_waits and window.draw.view.votes)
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
