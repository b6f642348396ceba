"""A file's bytes become upright Pillow images, whatever the file is called."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Protocol

from PIL import Image, UnidentifiedImageError

from digitpad.errors import InputError, import_cause
from digitpad.ink.pixels import upright
from digitpad.ink.text_bitmap import holds_rows, parse_bitmap

MAX_PHOTO_PIXELS = 260_000_000
MAX_PIXELS = 175_000_000
"""Just under the size at which Pillow refuses, so that its guard can stay as it is."""
MAX_PAGES = 10_000
MAX_TEXT_BYTES = 64 * 1024

_DRAFT_PIXELS = 12_000_000
_PILLOWS_LIMIT = threading.Lock()
_REDUCTION = "digitpad.reduction"
_PHOTO_FORMATS = ("JPEG", "HEIF")
# A fixed list, because some of Pillow's other readers start outside programs.
_OTHER_FORMATS = ("PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF")
_SIGNATURES = (b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*", b"BM")
_NEW_SUBFILE_TYPE, _SUBFILE_TYPE = 254, 255
_NOT_IMAGES = {
    b"<svg": "an SVG drawing, not an image of pixels; export it as PNG",
    b"<html": "a web page, not an image; save the picture itself from the browser",
    b"<!doctype html": "a web page, not an image; save the picture itself from the browser",
    b"pk\x03\x04": "a zip archive or an office document, not an image",
}

# The limits above take this warning's place.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Of a picture's metadata only the orientation is used, so faults in the rest do not matter.
warnings.filterwarnings("ignore", "Corrupt EXIF|Possibly corrupt EXIF|Metadata Warning")


def decode(data: bytes, name: str) -> Image.Image:
    """The first page of an image file, or a 32x32 text bitmap in mode "1" with its ink white."""
    with closing(Pages(io.BytesIO(data), name)) as pages:
        return pages.load(0)


class _Document(Protocol):
    def __len__(self) -> int: ...
    def load(self, page: int) -> Image.Image: ...
    def close(self) -> None: ...


class Pages:
    """The pages of a PDF or a TIFF, or another format's one picture. The file must stay open."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._name = name
        self._document: _Document
        with _explained(name):
            head = file.read(1024)
            file.seek(0)
            if is_pdf(head):
                from digitpad.ink.pdf import PdfPages

                self._document = PdfPages(file, name, MAX_PHOTO_PIXELS)
            else:
                self._document = _Frames(file, name)
        if len(self) > MAX_PAGES:
            self.close()
            raise InputError(f"{name}: past the limit of {MAX_PAGES:,} pages; split the file")

    def __len__(self) -> int:
        return len(self._document)

    def load(self, page: int) -> Image.Image:
        """The page, counted from 0, upright. It is valid until another is asked for."""
        if not 0 <= page < len(self):
            raise InputError(f"{self._name}: there is no page {page + 1}")
        with _explained(self._name):
            return self._document.load(page)

    def close(self) -> None:
        self._document.close()


def is_pdf(head: bytes) -> bool:
    """As in other readers, a few lines of text may precede the header."""
    before, header, _ = head[:1024].partition(b"%PDF-")
    return bool(header) and b"\0" not in before


class _Frames:
    """What Pillow opens, or a text bitmap."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._name = name
        try:
            self._image = _open(file)
        except UnidentifiedImageError:
            file.seek(0)
            self._image = _text_bitmap(file.read(MAX_TEXT_BYTES + 1), name)
        self._frames = _tiff_pages(self._image) if self._image.format == "TIFF" else []

    def __len__(self) -> int:
        return len(self._frames) or 1

    def load(self, page: int) -> Image.Image:
        if self._image.format == "TIFF":
            frame = self._frames[page] if self._frames else 0
            if frame is None:
                raise _damaged(self._name)
            self._image.seek(frame)
        return _load(self._image, self._name)

    def close(self) -> None:
        del self._image  # not `close`, since the caller may still hold the loaded page


def _tiff_pages(tiff: Image.Image) -> list[int | None]:
    """The frames that are pages, not thumbnails or masks. None stands for a damaged rest."""
    frames: list[int | None] = []
    for frame in range(3 * MAX_PAGES + 1):
        try:
            tiff.seek(frame)
            tags = tiff.tag_v2  # type: ignore[attr-defined]
            # TIFF 6.0, section 8: bit 0 marks a reduced copy of another image, and bit 2 a mask.
            if not tags.get(_NEW_SUBFILE_TYPE, 0) & 0b101 and tags.get(_SUBFILE_TYPE) != 2:
                frames.append(frame)
        except EOFError:
            break
        except Exception:  # the pages before the damage can still be read
            return [*frames, None]
    return frames


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_large(name, MAX_PIXELS) from None
    except ImportError as error:
        raise InputError(f"{name}: {import_cause(error)}") from error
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

        class Jpeg(JpegImageFile):
            def _read_dpi_from_exif(self) -> None:
                """Skipped, since Pillow would refuse the photo over a mistyped resolution."""

        with _PILLOWS_LIMIT:  # lifted for the header alone; `_load` applies ours
            limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
            try:
                return Jpeg(file)
            finally:
                Image.MAX_IMAGE_PIXELS = limit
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
    width = image.width
    if image.format == "JPEG" and pixels > _DRAFT_PIXELS:
        scale = (_DRAFT_PIXELS / pixels) ** 0.5
        image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
    factor = width / image.width
    page = upright(image)
    page.info[_REDUCTION] = factor
    return page


def reduction(page: Image.Image) -> float:
    """How many of the file's own pixels one of a loaded page's is wide."""
    return float(page.info.get(_REDUCTION, 1.0))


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
            "(PNG, JPEG, BMP, GIF, TIFF, WebP, HEIC, PDF, or 32 lines of 32 characters 0 or 1)"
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
