"""The strongest general OCR that runs offline: PP-OCRv6, through RapidOCR, on one thread."""

import re

import numpy as np
from PIL import ImageOps
from rapidocr import RapidOCR

from quality.paper import is_right, text_sets
from quality.sets import header, percent, row

# It cannot be told that there are only digits, so letters that look like digits count as those.
_LOOK_ALIKES = str.maketrans("OoDQIl|iZzSsbBgq", "0000111122556899")


class Ocr:
    def __init__(self):
        threads = {
            f"EngineConfig.onnxruntime.{each}_op_num_threads": 1 for each in ("intra", "inter")
        }
        self._engine = RapidOCR(params={"Global.log_level": "error", **threads})

    def line(self, picture):
        """Its recogniser alone, for a crop."""
        return self._text(picture, use_det=False, use_cls=False)

    def page(self, picture):
        """Its whole pipeline, which first looks for the lines."""
        return self._text(picture, use_det=True, use_cls=True)

    def _text(self, picture, **steps):
        pixels = np.asarray(ImageOps.exif_transpose(picture.open()).convert("RGB"))[..., ::-1]
        texts = getattr(self._engine(pixels.copy(), **steps), "txts", None) or ()
        return re.sub(r"[^\d\n.,/:-]", "", "\n".join(texts).translate(_LOOK_ALIKES))


def ocr(sets):
    """On the field set it gets the better of its two ways for each picture."""
    engine = Ocr()

    def right(picture):
        ways = (engine.line, engine.page) if picture.name.startswith("field") else (engine.line,)
        return any(is_right(way(picture), False, picture.text, picture.name) for way in ways)

    found = text_sets(sets.data)
    header("right, %", *found)
    row("PP-OCRv6", *(percent(list(map(right, each))) for each in found.values()))
