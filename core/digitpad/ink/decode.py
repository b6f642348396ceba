"""A file's bytes become upright Pillow images, whatever the file is called."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from PIL import Image, ImageOps, UnidentifiedImageError

from digitpad.errors import InputError
from digitpad.ink.text_bitmap import holds_rows, parse_bitmap

MAX_PHOTO_PIXELS = 260_000_000
MAX_PIXELS = 175_000_000
"""Just under the size at which Pillow refuses, so that its guard can stay as it is."""
MAX_TEXT_BYTES = 64 * 1024

_DRAFT_PIXELS = 12_000_000
_PHOTO_FORMATS = ("JPEG", "HEIF")
# A fixed list, because some of Pillow's other readers start outside programs.
_OTHER_FORMATS = ("PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF")
_SIGNATURES = (b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*", b"BM")
_NOT_IMAGES = {
    b"%pdf": "a PDF, not an image; turn its pages into images with "
    "`pdftoppm -png -r 200 FILE.pdf page`, or export them as PNG from a PDF viewer",
    b"<svg": "an SVG drawing, not an image of pixels; export it as PNG",
    b"<html": "a web page, not an image; save the picture itself from the browser",
    b"<!doctype html": "a web page, not an image; save the picture itself from the browser",
    b"pk\x03\x04": "a zip archive or an office document, not an image",
}

# The limits above take this warning's place.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def decode(data: bytes, name: str) -> Image.Image:
    """The first page of an image file, or a 32x32 text bitmap in mode "1" with its ink white."""
    return Pages(io.BytesIO(data), name).load(0)


class Pages:
    """A TIFF's pages, or the one picture of another format. The file must stay open."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._name = name
        with _explained(name):
            try:
                self._image = _open(file)
            except UnidentifiedImageError:
                file.seek(0)
                self._image = _text_bitmap(file.read(MAX_TEXT_BYTES + 1), name)

    def has(self, page: int) -> bool:
        """Whether there is such a page, counted from 0."""
        if self._image.format != "TIFF" or page < 0:
            return page == 0
        with _explained(self._name):
            try:
                self._image.seek(page)
            except EOFError:
                return False
        return True

    def load(self, page: int) -> Image.Image:
        """The page, upright. It is valid until another is asked for."""
        if not self.has(page):
            raise InputError(f"{self._name}: there is no page {page + 1}")
        with _explained(self._name):
            return _load(self._image, self._name)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_large(name, MAX_PIXELS) from None
    except MemoryError:
        raise InputError(f"{name}: there is not enough memory to open this image") from None
    except Exception as error:  # decoders raise many kinds of error on damaged data
        raise _damaged(name) from error


def _open(file: IO[bytes]) -> Image.Image:
    """Phone photos go straight to their readers: `Image.open` refuses 200 megapixels."""
    head = file.read(1024)
    file.seek(0)
    if head.startswith(b"\xff\xd8\xff"):
        from PIL.JpegImagePlugin import JpegImageFile

        return JpegImageFile(file)
    if head[4:8] == b"ftyp" and head[8:10] in (b"he", b"mi", b"ms") and b"avif" not in head[:32]:
        from pillow_heif import HeifImageFile

        photo: Image.Image = HeifImageFile(file)
        return photo
    if b"\0" not in head and not head.startswith(b"P"):
        # Text. Asking Pillow would import every reader that it has.
        raise UnidentifiedImageError
    return Image.open(file, formats=_OTHER_FORMATS)


def _load(image: Image.Image, name: str) -> Image.Image:
    limit = MAX_PHOTO_PIXELS if image.format in _PHOTO_FORMATS else MAX_PIXELS
    pixels = image.width * image.height
    if pixels > limit:
        raise _too_large(name, limit)
    if image.format == "JPEG" and pixels > _DRAFT_PIXELS:
        scale = (_DRAFT_PIXELS / pixels) ** 0.5
        image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _text_bitmap(data: bytes, name: str) -> Image.Image:
    if not data:
        raise InputError(f"{name}: the file is empty")
    if (data.startswith(_SIGNATURES) and b"\0" in data) or data[8:12] == b"WEBP":
        raise _damaged(name)
    for sign, cause in _NOT_IMAGES.items():
        if sign in data[:1024].lower():
            raise InputError(f"{name}: this is {cause}")
    text = data.decode("ascii", errors="ignore")
    if not holds_rows(text):
        raise InputError(
            f"{name}: this is not an image "
            "(PNG, JPEG, BMP, GIF, TIFF, WebP, HEIC, or 32 lines of 32 characters 0 or 1)"
        )
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"{name}: past the limit of {MAX_TEXT_BYTES // 1024} KB for one text bitmap; "
            "open a file of many as a data set"
        )
    return Image.fromarray(parse_bitmap(text, name))


def _too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name}: the image is past the limit of {limit // 10**6} megapixels")


def _damaged(name: str) -> InputError:
    return InputError(f"{name}: the image is truncated or damaged")
