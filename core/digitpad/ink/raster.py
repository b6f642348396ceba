"""The one way that a drawing becomes ink, and the way from ink back to the pad."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from digitpad.arrays import Ink
from digitpad.ink.strokes import PAD_SIZE, Box, Drawing, Stroke, backdrop_box, bridge

_MOST_ZOOM = 2.0


def rasterise(drawing: Drawing) -> Ink:
    """An image that nobody has drawn on keeps its own pixels, so it reads as its file does."""
    if drawing.backdrop is not None and not drawing.strokes:
        return drawing.backdrop
    zoom = _zoom(drawing)
    return _traced(_ground(drawing.backdrop, zoom), drawing.strokes, zoom)


def rasterise_again(drawing: Drawing, earlier: Drawing, earlier_ink: Ink) -> Ink | None:
    """As `rasterise`, by tracing only the new ink. None if `earlier_ink` cannot be drawn on."""
    added = drawing.added_since(earlier)
    if added is None or (earlier.backdrop is not None and not earlier.strokes):
        return None
    return _traced(Image.fromarray(earlier_ink).copy(), added, _zoom(drawing))


def _ground(backdrop: Ink | None, zoom: float) -> Image.Image:
    image = Image.new("L", (round(PAD_SIZE[0] * zoom), round(PAD_SIZE[1] * zoom)))
    if backdrop is not None:
        left, top, right, bottom = (round(edge * zoom) for edge in backdrop_box(backdrop))
        size = (max(right - left, 1), max(bottom - top, 1))
        image.paste(Image.fromarray(backdrop).resize(size, Image.Resampling.BILINEAR), (left, top))
    return image


def _zoom(drawing: Drawing) -> float:
    """Pixels per pad unit: more than one where a large image would lose its thin lines."""
    if drawing.backdrop is None:
        return 1.0
    left, _, right, _ = backdrop_box(drawing.backdrop)
    return min(max(int(drawing.backdrop.shape[1]) / (right - left), 1.0), _MOST_ZOOM)


def _traced(image: Image.Image, strokes: Iterable[Stroke], zoom: float) -> Ink:
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        shade = 0 if stroke.erases else 255
        # Pillow fills both end pixels of a shape, which adds half a pixel to every radius.
        tips = [(x * zoom, y * zoom, max(r * zoom - 0.5, 0.0)) for x, y, r in stroke.discs()]
        for x, y, radius in tips:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), shade)
        for start, end in pairwise(tips):
            pen.polygon(bridge(start, end), shade)
    return np.asarray(image)


def drawing_of(ink: Ink) -> Drawing:
    """An image's ink on the pad, without the empty part of the page."""
    written = Image.fromarray(ink).getbbox()
    if written is None:
        return Drawing()
    left, top, right, bottom = written
    margin = max(right - left, bottom - top) // 16 + 1
    rows = slice(max(top - margin, 0), bottom + margin)
    columns = slice(max(left - margin, 0), right + margin)
    return Drawing(backdrop=ink[rows, columns].copy())


def box_on_pad(drawing: Drawing, box: Box) -> Box:
    """Turn a box in the pixels of `rasterise(drawing)` into pad units."""
    x, y, scale = 0.0, 0.0, 1 / _zoom(drawing)
    if drawing.backdrop is not None and not drawing.strokes:
        x, y, right, _ = backdrop_box(drawing.backdrop)
        scale = (right - x) / drawing.backdrop.shape[1]
    return x + box[0] * scale, y + box[1] * scale, x + box[2] * scale, y + box[3] * scale
