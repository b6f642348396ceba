"""Make the tutorial's pictures by following it in the real window.

python scripts/lab_pictures.py DIGITS_ZIP [FOLDER]      default: docs/images
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from digitpad_app.window.kit.theme import apply
from digitpad_app.window.lab.evaluate_tab import EvaluateTab
from digitpad_app.window.lab.map_tab import MapTab
from digitpad_app.window.lab.playground_tab import PlaygroundTab
from digitpad_app.window.model.session import Session

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.window import settle, write  # noqa: E402

SIZE = (1100, 600)


def perform(session, digits, folder):
    def opened(kind):
        tab = kind(session)
        tab.resize(*SIZE)
        tab.show()
        settle(session, tab)
        return tab

    def save(tab, name):
        settle(session, tab)
        tab.grab().save(str(folder / f"lab-{name}.png"))

    playground = opened(PlaygroundTab)
    playground.example.setCurrentText("Five blobs")
    playground.load_example()
    save(playground, "playground")

    atlas = opened(MapTab)
    write(atlas.pad, "3")
    save(atlas, "map")

    evaluate = opened(EvaluateTab)
    evaluate.open_set(digits)
    settle(evaluate)
    for name, page in (("tune", 0), ("compare", 1)):
        evaluate.experiment.setCurrentIndex(evaluate.experiment.findData(name))
        evaluate.run()
        settle(evaluate)
        evaluate.reports[name].pages.setCurrentIndex(page)
        save(evaluate, name)


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    apply("light")
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        perform(Session(), Path(sys.argv[1]), folder)
    application.quit()


if __name__ == "__main__":
    main()
