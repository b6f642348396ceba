"""Real paper on one thread, beside RapidOCR. Times are the processor's, from a file's bytes on."""

import io
import time

import cv2
from PIL import Image

from digitpad import Recognizer
from quality.ocr import Ocr
from quality.paper import Picture, pictures
from timing.harness import RACE_HEADER, race_row, table

_PHONE_PIXELS = 12_000_000


def _as_from_a_phone(picture):
    """Most of the set's photos were reduced, so they are enlarged to a phone's size again."""
    image = picture.open().convert("RGB")
    scale = (_PHONE_PIXELS / (image.width * image.height)) ** 0.5
    file = io.BytesIO()
    large = image.resize([round(side * scale) for side in image.size], Image.Resampling.BICUBIC)
    large.save(file, "JPEG", quality=90, exif=image.getexif())
    return Picture(picture.name, file.getvalue())


def _seconds(contenders, files):
    """Each contender's mean time for a file. They take turns, so both meet the same load."""
    totals = [0.0] * len(contenders)
    for contender in contenders:
        contender(files[0])
    for file in files:
        for place, contender in enumerate(contenders):
            started = time.process_time()
            contender(file)
            totals[place] += time.process_time() - started
    return [total / len(files) for total in totals]


def against_ocr(options):
    cv2.setNumThreads(1)
    recognizer, ocr = Recognizer(taught=False), Ocr()
    cheques = pictures(options.data, "cheques")[::3]
    grids = [each for each in pictures(options.data, "grids") if "phone" in each.name][::7]
    digits = [each for each in pictures(options.data, "field") if "digit-photo" in each.name][2::6]
    races = (
        ("a cheque amount", cheques, "RapidOCR's recogniser", ocr.line, 3),
        (
            "a 12-megapixel photo of a table",
            list(map(_as_from_a_phone, grids)),
            "RapidOCR",
            ocr.page,
            5,
        ),
        (
            "a 12-megapixel photo of a digit",
            list(map(_as_from_a_phone, digits)),
            "RapidOCR",
            ocr.page,
            5,
        ),
    )

    def row(work, files, peer, theirs, target):
        ours, other = _seconds([lambda file: recognizer.read(file.open()), theirs], files)
        return race_row(work, ours, peer, other, target)

    table("Paper, on one thread", RACE_HEADER, (row(*race) for race in races))
