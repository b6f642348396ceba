"""Ink of any colour becomes grey pixels."""

import numpy as np
from PIL import Image

from digitpad.arrays import Array

_THUMBNAIL = 200
_CHANNEL_ADVANTAGE = 1.6


def to_grey(image: Image.Image) -> Array:
    """Brightness, which is the sharpest and least noisy, unless one colour channel shows far more.

    That is so for yellow on white, or red on green.
    """
    if image.mode == "RGB":
        small = image.reduce(max(1, round((image.width * image.height) ** 0.5 / _THUMBNAIL)))
        brightness, *channels = map(_edge_contrast, (small.convert("L"), *small.split()))
        if max(channels) > _CHANNEL_ADVANTAGE * brightness:
            return np.asarray(image.getchannel(int(np.argmax(channels))))
    return np.asarray(image.convert("L"))


def _edge_contrast(band: Image.Image) -> int:
    values = np.asarray(band, np.int16)
    steps = values[2:] - values[:-2], values[:, 2:] - values[:, :-2]
    return max(int(np.abs(each).max(initial=0)) for each in steps)
