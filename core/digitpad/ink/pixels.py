"""Any Pillow image or array becomes plain 8-bit pixels, grey or RGB."""

import math

import numpy as np
from PIL import Image

from digitpad.arrays import Array
from digitpad.errors import InputError

_SMALLEST_FLAT_SIDE = 8  # scikit-learn's digits
_USUAL_ROW_LENGTHS = (8 * 8, 16 * 16, 28 * 28, 32 * 32)
_ORIENTATION = 0x0112
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def upright(image: Image.Image) -> Image.Image:
    """Apply the EXIF orientation.

    `ImageOps.exif_transpose` also writes the other tags back, and fails if any is mistyped.
    """
    image.load()  # Pillow turns a TIFF by itself, on loading
    try:
        turn = _TURNS[int(image.getexif().get(_ORIENTATION, 1))]
    except Exception:  # no turn, or metadata too damaged to name one
        return image
    turned = image.transpose(turn)
    turned.format = image.format
    # Without the metadata, so that it is never turned twice.
    turned.info = {key: value for key, value in image.info.items() if key == "transparency"}
    return turned


def plain_image(pixels: Image.Image | Array) -> Image.Image:
    """An upright image in mode L or RGB, with a transparent ground turned into paper."""
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(plain_array(pixels))
    if not image.width or not image.height:
        raise InputError("the image has no pixels")
    image = upright(image)
    if image.mode[0] in "IF":
        return Image.fromarray(plain_array(np.asarray(image)))
    if image.mode == "LAB":
        return image.getchannel("L")
    if image.has_transparency_data:
        return _on_paper(image.convert("LA") if image.mode == "La" else image)
    mode = "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def plain_array(pixels: Array) -> Array:
    """Bytes of shape (height, width) or (height, width, 2 to 4), from numbers on any scale."""
    array = _shaped(pixels)
    if array.dtype == np.bool_:
        return array * np.uint8(255)
    if array.dtype == np.uint8 and array.max() > 16:
        return array
    low, high = float(array.min()), float(array.max())
    if not np.isfinite(high - low):
        raise InputError("the image holds NaN or infinite values")
    low = min(low, 0.0)
    # The usual full scales keep faint grain faint; any other range is stretched.
    span = high - low
    full = 1.0 if 0 <= span <= 1 else 255.0 if 16 < span <= 255 else span
    scaled = array.astype(np.float32)
    scaled -= low - 0.5 * full / 255
    scaled *= 255 / full
    return scaled.astype(np.uint8)


def _shaped(pixels: Array) -> Array:
    try:
        array = np.asarray(pixels)
    except ValueError:
        raise InputError("the image's rows differ in length") from None
    if array.dtype.kind not in "buif":
        kind = f"an array of {array.dtype}" if array.ndim else type(pixels).__name__
        raise InputError(f"expected a path, a Pillow image or an array of numbers, not {kind}")
    given = array.shape
    while array.ndim > 2 and array.shape[-1] == 1:  # one channel
        array = array[..., 0]
    while array.ndim > 2 and len(array) == 1 and (array.ndim > 3 or array.shape[2] > 4):
        array = array[0]  # a batch of one
    side = math.isqrt(array.size)
    if array.size in array.shape and side * side == array.size and side >= _SMALLEST_FLAT_SIDE:
        return array.reshape(side, side)
    if not array.size or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)):
        raise InputError(
            f"an image array has shape (height, width) or (height, width, 3 or 4), not {given}"
        )
    if array.ndim == 2 and array.shape[1] in _USUAL_ROW_LENGTHS and _rows_are_images(array):
        raise InputError(
            f"an array of shape {given} holds {len(array):,} flat images; use `predict_many`"
        )
    return array


def _rows_are_images(array: Array) -> bool:
    """Flattened images repeat at the lag of their side, and differ from row to row."""
    rows, side = array[:32].astype(np.float32), math.isqrt(array.shape[1])
    if len(rows) < 2:
        return False

    def difference(one: Array, other: Array) -> float:
        return float(np.median(np.abs(one - other).mean(axis=1)))

    with np.errstate(all="ignore"):
        at_side, at_half = (difference(rows[:, n:], rows[:, :-n]) for n in (side, side // 2))
        return 0 < at_side < 0.65 * at_half and difference(rows[1:], rows[:-1]) > 0.7 * at_side


def _on_paper(image: Image.Image) -> Image.Image:
    """Either the opaque part is the writing, or it is a sheet with writing on it."""
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    alpha = image.getchannel("A")
    opacity = np.array(alpha.histogram())
    least, most = np.flatnonzero(opacity)[[0, -1]]
    if least == most:
        return image.convert("RGB") if most else alpha
    solid = alpha.point(lambda value: 255 * (value > (least + most) / 2))
    tones = np.cumsum(image.convert("L").histogram(solid))
    darkest, usual, lightest = np.searchsorted(tones, tones[-1] * np.array([0.0005, 0.5, 0.9995]))
    left, top, right, bottom = solid.getbbox() or (0, 0, 0, 0)
    is_sheet = tones[-1] > 0.7 * (right - left) * (bottom - top) and lightest - darkest > 24
    if not is_sheet:
        return alpha
    sheet = Image.new("RGB", image.size, (int(usual),) * 3)
    sheet.paste(image, mask=alpha)
    return sheet
