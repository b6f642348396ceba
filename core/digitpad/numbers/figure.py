"""A reading as a figure: the picture, with a box round each number."""

from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from digitpad.arrays import Array
from digitpad.ink.pixels import plain_image
from digitpad.ink.raster import rasterise
from digitpad.ink.sources import to_pixels
from digitpad.ink.strokes import Drawing
from digitpad.plots.plot import Layer, Names, Path, Plot, Raster

if TYPE_CHECKING:
    from digitpad.numbers.reading import Reading

_LONGEST_SIDE = 1600
_MOST_NAMES = 200
_SURE, _UNSURE = "#1a7345", "#d8291c"


def page_plot(reading: "Reading") -> Plot:
    width, height = reading.size
    extent = (0, height, width, 0)  # y points down
    layers: list[Layer] = [Raster(_picture(reading)[::-1], extent)]
    for unsure, colour in ((False, _SURE), (True, _UNSURE)):
        numbers = [number for number in reading.numbers if number.unsure == unsure]
        boxes = np.reshape([number.box for number in numbers], (-1, 4))
        outlines = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 5, 2)
        layers.append(Path.of(outlines, width=2, colour=colour))
        if len(reading.numbers) <= _MOST_NAMES:
            size = 1.0 if len(reading.numbers) <= 20 else 0.55
            texts = [number.text for number in numbers]
            layers.append(Names(boxes[:, :2], texts, (0, 1), colour, size))
    doubts = sum(number.unsure for number in reading.numbers)
    caption = f"Numbers read: {len(reading.numbers):,}. Unsure, and boxed in red: {doubts:,}."
    return Plot("", "", "", layers=layers, limits=extent, equal=True, caption=caption)


def _picture(reading: "Reading") -> Array:
    """Upright RGBA pixels; blank paper if the source is not known."""
    source = reading.source
    if source is None:
        image = Image.new("L", (1, 1), 255)
    elif isinstance(source, Drawing):
        image = Image.fromarray(255 - rasterise(source))
    else:
        image = plain_image(to_pixels(source)).copy()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return np.rot90(np.asarray(image.convert("RGBA")), -reading.turned // 90)
