"""Start `digitpad` as a user does, and draw at once. Prints when ink and answer first appear."""

import time

from digitpad_app.cli import display, main

start_qt = display._start_qt


def draw():
    import json

    from PySide6.QtWidgets import QApplication

    from timing.probes.hand import Hand

    (window,) = (widget for widget in QApplication.topLevelWidgets() if widget.isVisible())
    hand, inked = Hand(window), []

    def answered():
        assert not hand.session.drawing.is_empty
        inked.append(time.time())
        return hand.answer_waits

    stall = hand.scribble_until(answered)
    print(json.dumps({"ink": inked[0], "answer": time.time(), "longest_stall": stall}))
    QApplication.quit()


def start_qt_and_draw():
    """Nothing is imported sooner than the command itself would import it."""
    start_qt()
    from PySide6.QtCore import QTimer

    QTimer.singleShot(0, draw)


display._start_qt = start_qt_and_draw
main()
