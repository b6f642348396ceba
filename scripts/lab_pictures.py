"""Picture the tutorial's steps in the real window.

python scripts/lab_pictures.py            the two in docs/images
python scripts/lab_pictures.py FOLDER     every step, to look them over
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from digitpad_app.window.frame.tutorial import Tutorial
from digitpad_app.window.launch import open_window

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.window import settle  # noqa: E402

IN_THE_MANUAL = {1: "lab-playground.png", 7: "lab-tune.png"}


def perform(folder):
    window = open_window()
    window.resize(1280, 800)
    window.menus.actions["tutorial"].trigger()
    tutorial = window.findChild(Tutorial)
    every = {place: f"step-{place + 1}.png" for place in range(tutorial.step.count())}
    for place, name in (every if folder else IN_THE_MANUAL).items():
        tutorial.step.setCurrentIndex(place)
        tutorial.set_up()
        settle(window)
        window.grab().save(str((folder or ROOT / "docs" / "images") / name))
    window.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        perform(Path(sys.argv[1]) if sys.argv[1:] else None)
    application.quit()


if __name__ == "__main__":
    main()
