"""Start `digitpad` as a user does, and draw at once. Prints when ink and answer first appear."""

import json
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from digitpad_app.cli import main
from digitpad_app.window import launch
from timing.probes.hand import Hand

open_window = launch.open_window


def draw_on(window):
    hand, inked = Hand(window), []

    def answered():
        assert not hand.session.drawing.is_empty
        inked.append(time.time())
        return hand.answer_waits

    stall = hand.scribble_until(answered)
    print(json.dumps({"ink": inked[0], "answer": time.time(), "longest_stall": stall}))
    QApplication.quit()


def open_and_draw():
    window = open_window()
    QTimer.singleShot(0, lambda: draw_on(window))
    return window


launch.open_window = open_and_draw
main([])
