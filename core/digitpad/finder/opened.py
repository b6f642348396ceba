"""A picture's writing as ink on the pad, where it can be drawn on."""

import numpy as np

from digitpad.finder.segment import resized_ink
from digitpad.finder.writing import OpenedPicture, Writing
from digitpad.ink.raster import drawing_of
from digitpad.ink.strokes import Drawing, union

_DIGIT_HEIGHT = 120  # in the backdrop's pixels, if the page is small enough
_LONGEST_SIDE = 2400


def to_drawing(writing: Writing) -> Drawing:
    """The marks alone, without paper, print or rules."""
    marks = writing.marks
    if writing.ink is not None or not marks:
        return Drawing() if writing.ink is None else drawing_of(writing.ink)
    left, top, right, bottom = union(mark.box for mark in marks)
    longest = max(right - left, bottom - top)
    scale = min(_DIGIT_HEIGHT / max(mark.size for mark in marks), _LONGEST_SIDE / longest)
    margin = longest * scale / 16 + 2
    x, y = margin - left * scale, margin - top * scale
    backdrop = np.zeros(
        (round(bottom * scale + y + margin), round(right * scale + x + margin)), np.uint8
    )
    for mark in marks:
        x0, y0, x1, y1 = map(round, mark.placed(x, y, scale).box)
        if (place := backdrop[y0:y1, x0:x1]).size:
            np.maximum(place, resized_ink(mark, place.shape), out=place)
    moved = writing.placed(x, y, scale, (backdrop.shape[1], backdrop.shape[0]))
    return OpenedPicture(backdrop=backdrop, writing=moved)
