"""Make the manual's pictures by using the real window.

python scripts/screenshot.py [FOLDER]      default: docs/images
"""

import os
import sys
import tempfile
from math import cos, radians, sin
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from digitpad_app.window.frame.pages import FOLDER
from digitpad_app.window.kit.pictures import pixels_of
from digitpad_app.window.kit.theme import label_colour
from digitpad_app.window.launch import open_window
from digitpad_app.window.model.tasks import wait_for_threads

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.tables import draw_table  # noqa: E402
from support.window import evenly, paths_of, press, send_mouse, settle, wait_until  # noqa: E402

SIZE = (1260, 680)
POINTS_A_FRAME = 9
FRAME_MS = 70
# A 9 whose loop is left open, as many people write it and as many others write a 4.
LOOP = [(318 + 64 * cos(radians(a)), 182 - 60 * sin(radians(a))) for a in range(118, 361, 11)]
ODD_NINE = [*LOOP, (386, 128), (378, 240), (366, 372)]


class Film:
    def __init__(self, window):
        self.window, self.frames, self.durations = window, [], []

    def picture(self):
        settle(self.window)
        return Image.fromarray(pixels_of(self.window.grab().toImage())).convert("RGB")

    def hold(self, milliseconds):
        self.frames.append(self.picture())
        self.durations.append(milliseconds)

    def draw(self, paths, points_a_frame=POINTS_A_FRAME):
        pad = self.window.draw.pad
        for path in paths:
            send_mouse(pad, QEvent.Type.MouseButtonPress, path[0])
            for count, point in enumerate(path[1:], 1):
                send_mouse(pad, QEvent.Type.MouseMove, point)
                if count % points_a_frame == 0:
                    self.hold(FRAME_MS)
            send_mouse(pad, QEvent.Type.MouseButtonRelease, path[-1])

    def save(self, path):
        """One palette for all frames, so that each stores only what has changed."""
        sheet = Image.new("RGB", (SIZE[0], SIZE[1] * 4))
        longest = sorted(range(len(self.frames)), key=lambda place: -self.durations[place])
        for row, place in enumerate(longest[:4]):
            sheet.paste(self.frames[place], (0, SIZE[1] * row))
        for digit in range(10):  # rare on screen, but each must keep its colour
            sheet.paste(label_colour(digit).name(), (100 * digit, 200, 100 * digit + 100, 300))
        palette = sheet.quantize(255, Image.Quantize.MEDIANCUT)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def perform(window, folder):
    film = Film(window)
    film.hold(900)
    film.draw(paths_of("7", seed=4))
    film.picture().save(folder / "window.png", optimize=True)
    film.hold(1600)
    window.draw.view.neighbours.select_row(0)
    film.hold(1600)

    press(window, "Delete")
    film.draw([evenly(ODD_NINE)])
    film.hold(1500)
    press(window, "9")
    film.hold(2400)

    press(window, "Delete")
    film.draw(paths_of("2027", seed=2), 2 * POINTS_A_FRAME)
    film.hold(2400)
    film.save(folder / "demo.gif")


def mark_sheet(seed):
    """A student number in boxes, above a table of marks with printed headings."""
    rng = np.random.default_rng(seed)
    boxes = draw_table(1, 8, seed, texts=lambda *_: str(rng.integers(10)), cell=(60, 64), noise=0)
    table = draw_table(
        8,
        4,
        seed,
        texts=lambda row, _: str(rng.integers(40)) if row else "",
        cell=(120, 64),
        noise=0,
    )
    page = Image.fromarray(np.vstack([boxes.grey[:-40], table.grey[30:]]))
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(21)
    draw.text((70, 14), "Student number", 30, font)
    for column, heading in enumerate(("Quiz", "Homework", "Project", "Exam")):
        draw.text((130 + 120 * column, 236), heading, 30, font, anchor="mm")
    return page


def check_sheets(window, folder, pdf):
    first, *rest = map(mark_sheet, range(3))
    first.save(pdf, save_all=True, append_images=rest)
    window.pages.turn_to(FOLDER).open([pdf])
    window.appearance.toggle_settings()
    settle(window)
    press(window, "Space")
    Film(window).picture().save(folder / "sheets.png", optimize=True)


def main():
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        window = open_window()
        window.appearance.set_theme("light")
        window.resize(*SIZE)
        window.activateWindow()
        wait_until(lambda: not window.session.waiting)
        perform(window, folder)
        check_sheets(window, folder, Path(home) / "marks.pdf")
        window.close()
        wait_for_threads()
    application.quit()


if __name__ == "__main__":
    main()
