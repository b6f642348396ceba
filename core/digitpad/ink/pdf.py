"""A PDF's pages become pictures, one at a time, through PDFium."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import IO, NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from PIL import Image

from digitpad.errors import InputError

MAX_PAGE_PIXELS = 36_000_000
"""A4 at 600 dpi. A page that would be larger is rendered at a lower resolution."""
MAX_PAGE_SIDE = 20_000

_DEFAULT_SCALE = 200 / 72  # pixels a point, for a page that is not a scan
_SMALLEST_PICTURE = 0.01  # of the page; a logo must not decide the resolution
_PAGES_AN_OPENING = 8
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
# PDFium is not thread-safe, even across documents. Everything is closed under this lock, too,
# so that the garbage collector never calls into it from another thread.
_PDFIUM = threading.RLock()


class _Picture(NamedTuple):
    """An image as it is placed on a page."""

    image: pdfium.PdfImage
    pixels: int
    area: float
    """In square points."""
    scale: float
    """Pixels a point, in the finer direction."""


class PdfPages:
    def __init__(self, file: IO[bytes], name: str, max_picture_pixels: int) -> None:
        self._file, self._name, self._max_picture_pixels = file, name, max_picture_pixels
        self._loaded = 0
        with _PDFIUM:
            self._document = self._open()
            self._count = len(self._document)

    def __len__(self) -> int:
        return self._count

    def load(self, page: int) -> Image.Image:
        """The page as a viewer shows it: turned, cropped, with annotations, on white."""
        with _PDFIUM:
            self._loaded += 1
            if self._loaded % _PAGES_AN_OPENING == 0:
                # A document keeps every stream that it has parsed until it is closed.
                self._document.close()
                self._document = self._open()
            try:
                with closing(self._document[page]) as sheet:
                    return self._render(sheet)
            except pdfium.PdfiumError as error:
                raise InputError(f"{self._name}: this page of the PDF is damaged") from error

    def close(self) -> None:
        with _PDFIUM:
            self._document.close()

    def _open(self) -> pdfium.PdfDocument:
        try:
            return pdfium.PdfDocument(self._file)
        except pdfium.PdfiumError as error:
            cause = (
                "protected by a password; save a copy without one from a PDF viewer"
                if error.err_code in _LOCKED
                else "truncated, damaged or without pages"
            )
            raise InputError(f"{self._name}: the PDF is {cause}") from error

    def _render(self, page: pdfium.PdfPage) -> Image.Image:
        pictures = list(_pictures(page))
        if any(picture.pixels > self._max_picture_pixels for picture in pictures):
            raise InputError(
                f"{self._name}: a picture in the PDF is past the limit of "
                f"{self._max_picture_pixels // 10**6} megapixels"
            )
        width, height = page.get_size()
        with closing(page.render(_scale(width, height, pictures))) as bitmap:
            image: Image.Image = bitmap.to_pil().convert("RGB")
        if image.getcolors(1):
            # PDFium skips a picture that it cannot decode. Asking for it alone raises the error.
            for picture in pictures:
                picture.image.get_bitmap().close()
        return image


def _pictures(page: pdfium.PdfPage) -> Iterator[_Picture]:
    for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        matrix, container = image.get_matrix(), image.container
        while container is not None:  # an image inside a form is placed relative to it
            matrix, container = matrix.multiply(container.get_matrix()), container.container
        width, height = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
        columns, rows = image.get_px_size()
        if width and height:
            scale = max(columns / width, rows / height)
            yield _Picture(image, columns * rows, width * height, scale)


def _scale(width: float, height: float, pictures: list[_Picture]) -> float:
    """Pixels a point. A scan keeps its own: resampling would blur it or waste time."""
    area, side = width * height, max(width, height)
    large = [picture for picture in pictures if picture.area > _SMALLEST_PICTURE * area]
    scale = max((picture.scale for picture in large), default=0.0)
    if sum(picture.area for picture in large) < area / 2:
        scale = max(scale, _DEFAULT_SCALE)
    scale = min(scale, math.sqrt(MAX_PAGE_PIXELS / area), MAX_PAGE_SIDE / side)
    return scale * (1 - 1e-5)  # sizes are rounded up, and a rounding error must not add a pixel
