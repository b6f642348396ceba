import threading

import numpy as np
import pytest
from PIL import Image

from digitpad.finder.writing import to_ink
from digitpad.recognition.batch import predict_files
from digitpad.recognition.files import load_pages
from digitpad.recognition.recognizer import Recognizer
from support import files

ODD_SIDE = 90


@pytest.fixture(params=[0, 10**9], ids=["read ahead", "in turn"])
def names(request, tmp_path, monkeypatch):
    """7, then a file with pages 1, odd and 0, then an odd picture, then 7."""
    monkeypatch.setattr("digitpad.recognition.files._BYTES_WORTH_A_THREAD", request.param)
    monkeypatch.chdir(files.write(tmp_path, {"7.png": files.photo("7")}))
    one, odd, zero = (
        Image.fromarray(255 - files.grey(digit, side=side))
        for digit, side in (("1", 96), ("7", ODD_SIDE), ("0", 96))
    )
    one.save("pages.tif", save_all=True, append_images=[odd, zero])
    odd.save("odd.png")
    return ["7.png", "pages.tif", "odd.png", "7.png"]


def failing_on_odd(work, error):
    def fail(picture):
        if len(np.asarray(picture)) == ODD_SIDE:
            raise error
        return work(picture)

    return fail


@pytest.mark.parametrize("error", [IndexError("index 9"), MemoryError()])
def test_any_error_in_preparing_or_reading_is_that_pages_own(names, error):
    for results in (
        list(load_pages(names, failing_on_odd(to_ink, error))),
        [page.then(failing_on_odd(np.sum, error)) for page in load_pages(names, np.array)],
    ):
        assert [result.page for result in results] == [None, 1, 2, 3, None, None]
        assert [result.error is None for result in results] == [1, 1, 0, 1, 0, 1]
        assert results[2].error.startswith("pages.tif, page 2: ")
        assert results[4].error.startswith("odd.png: ")


def test_an_error_in_a_shared_search_is_traced_to_its_picture(names, monkeypatch):
    recognizer = Recognizer()
    predict, check = recognizer.predict_many, failing_on_odd(lambda ink: ink, IndexError())

    def checked(writing):
        check(np.empty(writing.size[::-1]))
        return writing

    monkeypatch.setattr(recognizer, "predict_many", lambda pages: predict(map(checked, pages)))
    results = predict_files(recognizer, names)
    assert "".join(result.answer.digit if result.answer else "-" for result in results) == "71-0-7"


def test_a_files_pages_are_prepared_at_once_in_order_and_only_a_few_ahead(tmp_path, monkeypatch):
    monkeypatch.setattr("digitpad.recognition.files._READ_AHEAD", 2)
    first, *rest = (Image.new("L", (8, 8), shade) for shade in range(20))
    first.save(tmp_path / "pages.tif", save_all=True, append_images=rest)
    together, seen = threading.Barrier(2, timeout=60), []

    def shade(image):
        if image.getpixel((0, 0)) < 2:
            together.wait()
        seen.append(image.getpixel((0, 0)))
        return image.getpixel((0, 0))

    pages = load_pages([str(tmp_path / "pages.tif")], shade)
    assert [next(pages).answer for _ in range(4)] == [0, 1, 2, 3]
    pages.close()
    assert max(seen) <= 5
