"""The image files that a user names, and their pages as a stream."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image

from digitpad.datasets.formats.image_files import holds_image
from digitpad.datasets.listing import file_member, walk
from digitpad.errors import InputError
from digitpad.ink.sources import load_page, open_pages
from digitpad.ink.suffixes import IMAGE_SUFFIXES
from digitpad.jit import CORES

_READ_AHEAD = min(CORES, 8)  # each holds a whole decoded page, and more would wait for the GIL
_BYTES_WORTH_A_THREAD = 40_000  # a smaller picture's time goes in Python, which threads only slow


@dataclass(frozen=True)
class Result[T]:
    """What became of one page: either `answer` or `error` is set."""

    file: str
    page: int | None = None
    """From 1, and only in a file of several pages."""
    answer: T | None = None
    error: str | None = None
    """One line that names the file and the cause."""

    def then[U](self, work: Callable[[T], U]) -> "Result[U]":
        """Apply `work` to the answer. Whatever it raises becomes this page's error."""
        if self.answer is None:
            return Result(self.file, self.page, error=self.error)
        try:
            return Result(self.file, self.page, work(self.answer))
        except ImportError:
            raise  # a broken installation is no file's fault
        except Exception as error:
            return _failure(self.file, self.page, error)


def find_images(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """Files as they are given, and the images in folders and their subfolders.

    A folder that cannot be listed, or has no image, is given itself and so gets an error later.
    """
    for given in paths:
        path, found = os.fspath(given), False
        if _is_folder(path):
            refused: list[OSError] = []
            for name in filter(_is_image, walk(path, refused.append)):
                found = True
                yield name
            yield from (error.filename for error in refused if error.filename != path)
        if not found:
            yield path


def load_pages[T](files: Iterable[str], prepare: Callable[[Image.Image], T]) -> Iterator[Result[T]]:
    """`prepare` of each upright page, in order. All cores work on the next few meanwhile."""
    ahead: deque[Future[Result[T]]] = deque()
    with ThreadPoolExecutor(_READ_AHEAD, thread_name_prefix="digitpad-files") as threads:
        for job in (job for file in files for job in _jobs(file, prepare)):
            if isinstance(job, Result):
                ahead.append(Future())
                ahead[-1].set_result(job)
            else:
                ahead.append(threads.submit(job))
            while ahead and (ahead[0].done() or len(ahead) > _READ_AHEAD):
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _jobs[T](
    file: str, prepare: Callable[[Image.Image], T]
) -> Iterator[Result[T] | Callable[[], Result[T]]]:
    """Each page's result, or the work for it if that is worth a thread. There is at least one."""
    try:
        if not file:
            raise InputError("a file's name is empty")
        if _is_folder(file) and os.access(file, os.R_OK):
            raise InputError(f"{file}: the folder holds no images")
        with open_pages(file) as pages:
            if len(pages) > 1:
                for index in range(len(pages)):  # a TIFF's pages share one buffer, hence the copy
                    page = Result(file, index + 1, index).then(pages.load).then(Image.Image.copy)
                    yield partial(page.then, prepare)
            elif _is_large(file):  # it is decoded on the thread too
                yield lambda: Result(file, None, 0).then(partial(load_page, file)).then(prepare)
            else:
                yield Result(file, None, 0).then(pages.load).then(prepare)
    except InputError as error:
        yield _failure(file, None, error)


def _failure[T](file: str, page: int | None, error: Exception) -> Result[T]:
    if isinstance(error, InputError):
        cause = str(error).removeprefix(f"{file}: ")
    elif isinstance(error, MemoryError):
        cause = "there is not enough memory for this picture"
    else:
        detail = str(error).partition("\n")[0]
        cause = f"digitpad failed on this picture ({type(error).__name__}: {detail})"
    where = f"{file}, page {page}" if page else file
    return Result(file, page, error=f"{where}: {cause}" if where else cause)


def _is_large(file: str) -> bool:
    try:
        return Path(file).stat().st_size > _BYTES_WORTH_A_THREAD
    except (OSError, ValueError):
        return False


def _is_folder(name: str) -> bool:
    # Path.is_dir raises for some bad names, and takes an empty one for the current folder.
    return os.path.isdir(name)  # noqa: PTH112


def _is_image(name: str) -> bool:
    path = Path(name)
    named = path.suffix.lower() in IMAGE_SUFFIXES
    try:
        if not path.is_file():
            return named and not path.exists()
        return named or holds_image(file_member(path, path.name))
    except OSError:
        return True
