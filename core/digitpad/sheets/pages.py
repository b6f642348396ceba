"""The pages of many files: searched once, and read again whenever the way of reading changes.

The engine is imported inside the functions, so that the window opens without it.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from digitpad.bitmap.bits import pack
from digitpad.errors import InputError
from digitpad.ink.pixels import plain_image
from digitpad.ink.sources import load_page, page_count
from digitpad.ink.strokes import Box
from digitpad.numbers.reading import UNKNOWN, Mark, Number, Reading
from digitpad.prediction import Verdict
from digitpad.progress import Progress
from digitpad.sheets.sheet import Sheet, sheet_of
from digitpad.sheets.writing_cache import WritingCache
from digitpad.store.corrections import Corrections, Edits, PageKey, content_hash

if TYPE_CHECKING:
    from digitpad.finder.writing import Writing
    from digitpad.recognition.recognizer import Recognizer

_LONGEST_SHOWN_SIDE = 3000


@dataclass(frozen=True)
class Method:
    """How pages are read. `Recognizer.read` explains `region` and `expect`."""

    recognizer: "Recognizer"
    region: Box | None = None
    expect: str | None = None
    one_symbol: bool = False
    """Each page is one symbol, as it is for a collection without digits."""


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """Small, since there may be 100,000: the neighbours are found again when one is looked at."""

    file: str
    number: int | None
    """From 1, and only in a file of several pages."""
    name: str
    key: PageKey
    saved: Edits
    """As they were on the disk when the file was opened."""
    error: str = ""
    opens: bool = True
    """If not, reading it again cannot help."""
    sheet: Sheet = Sheet()  # noqa: RUF009 (it is frozen)
    turn: int | None = None
    """The user's turn, with which `sheet` was read."""
    packed: bytes = b""
    """The bitmap, if the page holds a single digit."""


class PageReader:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._writings = WritingCache()

    def search(
        self,
        paths: list[Path],
        progress: Progress,
        warn: Callable[[str], object],
        known: "Writing | None" = None,
    ) -> Iterator[Page]:
        """The slow step. `known` is the writing of a lone picture, if the caller has found it."""
        from digitpad.finder.writing import find_writing
        from digitpad.recognition.files import Result, find_images, load_pages

        files = []
        for file in find_images(paths):
            files.append(file)
            progress(0, 0)
        places = {file: place for place, file in enumerate(files)}
        folder = paths[0] if len(paths) == 1 and files != [str(paths[0])] else paths[0].parent
        look_up = lru_cache(1)(partial(_look_up, Corrections(), warn))  # once for a file's pages
        count = lru_cache(1)(_page_count)
        for result in [Result(files[0], None, known)] if known else load_pages(files, find_writing):
            file, number = result.file, result.page
            name = file.removeprefix(f"{folder}{os.sep}")
            if number:
                name = f"page {number}" if len(files) == 1 else f"{name}, page {number}"
            content, edits = look_up(file)
            key = PageKey(content, (number or 1) - 1)
            if result.answer:
                self._writings.put((key, None), result.answer)
            saved = edits.get(key.page, {})
            yield Page(file, number, name, key, saved, result.error or "", not result.error)
            share = number / max(count(file), number) if number else 1
            progress(round(1000 * (places[file] + share) / len(files)), 1000)

    def read(self, page: Page, method: Callable[[], Method], turn: int | None) -> Page:
        """Whatever goes wrong, in making the `method` too, becomes this page's error."""
        from digitpad.recognition.files import Result

        def with_sheet(page: Page) -> Page:
            reading = self.reading(page, how := method())
            lone = reading.marks[0].prediction if len(reading.marks) == 1 else None
            packed = pack(lone.bitmap).tobytes() if lone else b""
            return replace(page, error="", sheet=sheet_of(reading, how.region), packed=packed)

        page = replace(page, turn=turn)
        if not page.opens:
            return page
        result = Result(page.file, page.number, page).then(with_sheet)
        return result.answer or replace(page, error=str(result.error), sheet=Sheet(), packed=b"")

    def reading(self, page: Page, method: Method) -> Reading:
        from digitpad.finder.writing import find_writing
        from digitpad.numbers.region import within

        if not (writing := self._writings.get((page.key, page.turn))):
            writing = find_writing(load_page(page.file, page.key.page), turn=page.turn)
            self._writings.put((page.key, page.turn), writing)
        if method.one_symbol:
            return _read_one_symbol(method.recognizer, within(writing, method.region))
        return method.recognizer.read(writing, method.region, method.expect)


def on_all_cores(read: Callable[[int], None], count: int) -> None:
    """Call `read` with each page's place. The first goes alone, as it may build the index."""
    from digitpad.jit import parallel_map

    read(0)
    parallel_map(lambda rest: read(rest.start + 1), count - 1, 1)


def picture_of(page: Page) -> Image.Image:
    """Turned as its sheet is, in mode L or RGB, and no larger than a screen has use for."""
    picture = plain_image(load_page(page.file, page.key.page))
    picture = picture.reduce(-(-max(picture.size) // _LONGEST_SHOWN_SIDE))
    return picture.rotate(-page.sheet.turned, expand=True)


def is_sheet(reading: Reading) -> bool:
    """Whether a picture holds a table or several lines, and not just a number or a line of them."""
    return len(reading.numbers) > 1 and bool(reading.tables or reading.numbers[-1].line)


def _read_one_symbol(recognizer: "Recognizer", writing: "Writing") -> Reading:
    from digitpad.finder.writing import to_ink

    prediction, box = recognizer.predict(writing), (0, 0, *writing.size)
    if prediction.digit is None:
        return Reading("", (), turned=writing.turned, size=writing.size)
    text = UNKNOWN if prediction.verdict is Verdict.NOT_A_DIGIT else prediction.digit
    unsure, confidence = prediction.verdict is not Verdict.SURE, prediction.confidence
    marks = (Mark(text, box, 0, to_ink(writing), prediction, unsure, confidence),)
    number = Number(text, confidence, unsure, 0, box, marks)
    return Reading(text, marks, (number,), (), unsure, writing.turned, writing.size)


def _page_count(file: str) -> int:
    with suppress(InputError):
        return page_count(file)
    return 1


def _look_up(
    store: Corrections, warn: Callable[[str], object], file: str
) -> tuple[str, dict[int, Edits]]:
    """What identifies the file, and its saved edits. One without content has only its name."""
    content = Path(file).absolute().as_uri()
    with suppress(InputError, OSError):
        if Path(file).stat().st_size:
            content = content_hash(file)
    try:
        return content, store.of_file(content)
    except InputError as error:
        warn(str(error))
        return content, {}
