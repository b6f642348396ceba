"""Arrays as Qt pictures and back, and the cards and badges that they lie on."""

from functools import cache

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPixmap

from digitpad.arrays import Array, Bitmap
from digitpad.ink import Box
from digitpad_app.window.kit import theme

_INDEXED = QImage.Format.Format_Indexed8


def _image(values: Array, form: QImage.Format) -> QImage:
    rows = np.ascontiguousarray(values, dtype=np.uint8)
    return QImage(rows.data, rows.shape[1], rows.shape[0], rows.strides[0], form).copy()


@cache
def _colour_table(colours: tuple[str, ...]) -> list[int]:
    return [QColor(colour).rgba() for colour in colours]


def coded_image(codes: Array, *colours: str) -> QImage:
    """Pixel values are positions in `colours`."""
    image = _image(codes, _INDEXED)
    image.setColorTable(_colour_table(colours))
    return image


def bitmap_image(bitmap: Bitmap) -> QImage:
    """A bitmap in the theme's ink and paper."""
    return coded_image(bitmap, theme.colours().paper, theme.colours().ink)


def ink_image(ink: Array, colour: QColor) -> QImage:
    """Ink, or shades from 0 to 1, in one colour on a transparent ground."""
    image = _image(ink * 255 if ink.dtype.kind == "f" else ink, _INDEXED)
    image.setColorTable([alpha << 24 | colour.rgb() & 0xFFFFFF for alpha in range(256)])
    return image


def pixels_image(pixels: Array) -> QImage:
    """Bool (h, w) as a bitmap; uint8 (h, w) as grey; uint8 (h, w, 3) as colour."""
    if pixels.dtype == np.bool_:
        return bitmap_image(pixels)
    grey = pixels.ndim == 2
    return _image(pixels, QImage.Format.Format_Grayscale8 if grey else QImage.Format.Format_RGB888)


def pixmap(pixels: Array, side: int, pixel_ratio: float = 1.0) -> QPixmap:
    """`pixels_image` fitted into a square, with crisp pixels. Pass `devicePixelRatioF()`."""
    real_side = round(side * pixel_ratio)
    shrinks = max(pixels.shape[:2]) > real_side
    modes = Qt.TransformationMode
    mode = modes.SmoothTransformation if shrinks else modes.FastTransformation
    fitted = pixels_image(pixels).scaled(
        real_side, real_side, Qt.AspectRatioMode.KeepAspectRatio, mode
    )
    fitted.setDevicePixelRatio(pixel_ratio)
    return QPixmap.fromImage(fitted)


def pixels_of(image: QImage) -> Array:
    """Shape (height, width, 4), RGBA."""
    rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(rgba.constBits(), np.uint8).reshape(rgba.height(), rgba.width(), 4).copy()


def png_of(image: QImage) -> bytes:
    file = QBuffer()
    QImageWriter(file, b"png").write(image)
    return bytes(file.data().data())


def rect_of(box: Box) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def draw_card(painter: QPainter, box: QRectF, edge: str | None = None, width: float = 1) -> None:
    """The rounded sheet of paper that every picture lies on."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    pen = painter.pen()
    pen.setColor(QColor(edge or theme.colours().line))
    pen.setWidthF(width)
    painter.setPen(pen)
    painter.setBrush(QColor(theme.colours().paper))
    painter.drawRoundedRect(box.adjusted(width / 2, width / 2, -width / 2, -width / 2), 8, 8)
    painter.restore()


def draw_badge(painter: QPainter, box: QRectF, label: str, text: str | None = None) -> None:
    """A label on its own colour; `text` is its shortened form."""
    fill = theme.label_colour(label)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(theme.text_colour_on(fill))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label if text is None else text)
