"""Write the icon in each system's format, in the current folder."""

import shutil

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from digitpad_assets import FOLDER

shutil.copy(FOLDER / "icon.svg", "digitpad.svg")
reader = QImageReader("digitpad.svg")
reader.setScaledSize(QSize(512, 512))
assert reader.read().save("digitpad.png"), reader.errorString()
for suffix in ("ico", "icns"):
    Image.open("digitpad.png").save(f"digitpad.{suffix}")
