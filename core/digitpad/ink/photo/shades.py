"""Any ink on any paper becomes dark grey on light grey."""

from collections.abc import Iterator

import numpy as np
from PIL import Image
from scipy import ndimage

from digitpad.arrays import Array
from digitpad.ink.blobs import Blobs, border_contact, grown, pen_width, rim
from digitpad.ink.extremes import closed, contrasts, opened
from digitpad.ink.photo.paper import FAINTEST, is_flat, paper_under_strokes, shade_tips, shrunk

_THUMBNAIL = 160
_CHANNEL_ADVANTAGE = 2.0
_STRONG_COLOUR = 80
_FAT = 0.04


def shades(image: Image.Image) -> Iterator[Array]:
    """Grey pictures with dark ink, the likeliest first.

    Brightness is the sharpest and least noisy, but yellow on white or red on green shows far
    better in one colour channel.
    """
    views = [image.convert("L")]
    if image.mode == "RGB":
        small = image.reduce(max(1, round((image.width * image.height) ** 0.5 / _THUMBNAIL)))
        channels = np.asarray(small, np.int16).transpose(2, 0, 1)
        brightness = np.asarray(small.convert("L"), np.int16)
        details = [_detail(channel) for channel in channels]
        colourings = [_detail(channel - brightness) for channel in channels]
        if max(details) > _CHANNEL_ADVANTAGE * _detail(brightness):
            views.insert(0, image.getchannel(int(np.argmax(details))))
        elif max(colourings) > _STRONG_COLOUR:
            # A frame or a table's edge may outshine ink that differs from its paper only in hue.
            views.append(image.getchannel(int(np.argmax(colourings))))
    for view in views:
        grey = np.asarray(view)
        yield 255 - grey if _has_light_ink(grey) else grey


def _detail(values: Array) -> float:
    """The contrast of the sharpest edges."""
    steps = np.concatenate([values[2:] - values[:-2], values[:, 2:] - values[:, :-2]], axis=None)
    return float(np.abs(steps).max(initial=0))


def _has_light_ink(grey: Array) -> bool:
    """Paper is the tone of the border and of most of the picture, unless that is a table."""
    small = shrunk(grey, _THUMBNAIL)
    light = small > _split(small)
    corners = light[[0, 0, -1, -1], [0, -1, 0, -1]]
    light_ink = bool(light.mean() + rim(light).mean() + corners.mean() < 1.5)
    clean = is_flat(grey)
    marks = light if light_ink else ~light
    if clean and _is_boxed_in(marks):
        return not light_ink
    if marks.any() and not marks.all():
        is_fat = pen_width(marks) > _FAT * small.size**0.5
        if (clean or (is_fat and _are_two_tones(marks, small))) and not _is_scenery(marks):
            return light_ink
    detail = shrunk(grey, 2 * _THUMBNAIL)
    dark_strokes, light_strokes = _thin_strokes(detail), _thin_strokes(255 - detail)
    if max(dark_strokes, light_strokes) < FAINTEST:
        return light_ink and clean
    # Dark ink is the more common, and all the more on a bright ground.
    return light_strokes > dark_strokes * (2.5 if np.median(small) > 110 else 1.1)


def _split(grey: Array) -> int:
    """The level that best parts two tones (Otsu's method)."""
    counts = np.bincount(grey.ravel(), minlength=256)
    below, total = np.cumsum(counts), np.cumsum(counts * np.arange(256.0))
    spread = (total[-1] * below - total * below[-1]) ** 2 / (below * (below[-1] - below) + 1e-9)
    return int(spread.argmax())


def _is_boxed_in(patches: Array) -> bool:
    """Whether these are the spaces within a frame or a tightly cropped, square digit."""
    if (
        patches.mean() < 0.3
        or rim(patches).mean() > 0.45
        or pen_width(patches) < pen_width(~patches)
    ):
        return False
    areas = Blobs.of(patches).areas
    return bool(np.count_nonzero(areas > 0.3 * areas.max()) > 1 or _is_sheet(patches))


def _are_two_tones(marks: Array, grey: Array) -> bool:
    """False for grain, and for light that fades into shade."""
    contrast = abs(float(grey[marks].mean()) - float(grey[~marks].mean()))
    steps = contrasts(grey, 5)[marks & grown(~marks, 1)]
    explained = marks.mean() * (1 - marks.mean()) * contrast**2
    return bool(
        contrast > FAINTEST and explained > 0.8 * grey.var() and np.median(steps) > 0.4 * contrast
    )


def _is_scenery(marks: Array) -> bool:
    """Whether a tone's patches are a shadow, a table or a sheet, and not writing."""
    blobs = Blobs.of(marks)
    # Without the thin lines on it, which would lengthen its outline.
    largest = closed(blobs.labels == blobs.areas.argmax() + 1, len(marks) // 48 * 2 + 1)
    if len(blobs) > 60 or border_contact(largest) > 0.55:
        return True
    body = opened(ndimage.binary_fill_holes(largest), 7)
    # Large holes make it a loop of the pen.
    solid = largest if body.sum() > 1.1 * largest.sum() else body
    if pen_width(solid) > 0.33 * marks.size**0.5:
        return True
    return body.sum() > 0.7 * largest.sum() and _is_sheet(body)


def _is_sheet(patch: Array) -> bool:
    """Whether a patch nearly fills a rectangle at some angle."""
    rows, columns = np.nonzero(patch & ~ndimage.binary_erosion(patch))
    angles = np.radians(np.arange(0, 180, 3))
    spans = np.ptp(np.outer(np.cos(angles), columns) + np.outer(np.sin(angles), rows), axis=1) + 1
    return bool(patch.sum() > 0.85 * (spans[:30] * spans[30:]).min() and spans.min() > 12)


def _thin_strokes(grey: Array) -> float:
    """The depth of the deepest lines that are both narrow and darker than their surroundings."""
    coarse = ndimage.median_filter(shrunk(grey, 32), 7, mode="nearest")
    around = np.asarray(Image.fromarray(coarse).resize(grey.shape[::-1], Image.Resampling.BILINEAR))
    paper = shade_tips(grey, paper_under_strokes(grey))
    depth = np.minimum(paper, around).astype(np.int16) - grey
    count = max(1, round(0.25 * grey.size**0.5))
    return float(np.partition(depth.ravel(), -count)[-count:].mean())
