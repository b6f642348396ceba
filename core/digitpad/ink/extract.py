"""Pixels become ink: the writing is kept, and the paper and all else is dropped."""

import numpy as np
from PIL import Image

from digitpad.arrays import Array, Ink
from digitpad.ink.pixels import plain_image


def extract_ink(pixels: Image.Image | Array) -> Ink:
    """The writing in an image; all zeros if it is blank. In a bool array, True is ink."""
    if isinstance(pixels, np.ndarray) and pixels.dtype == np.bool_ and pixels.ndim == 2:
        return pixels * np.uint8(255)
    grey = np.asarray(plain_image(pixels).convert("L")).astype(np.float32)
    paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    contrast = grey - paper if grey.max() - paper > paper - grey.min() else paper - grey
    ink: Ink = np.clip(contrast * (255 / max(contrast.max(), 24)), 0, 255).astype(np.uint8)
    return ink
