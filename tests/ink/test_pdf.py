import io
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from digitpad import Recognizer
from digitpad.datasets.open import open_dataset
from digitpad.errors import InputError
from digitpad.ink.decode import decode
from digitpad.ink.pdf import MAX_PAGE_PIXELS
from digitpad.ink.sources import page_count
from digitpad.recognition.batch import predict_files
from digitpad.recognition.files import find_images
from support import files

SCAN = 255 - files.grey("7", side=300)[:, 30:270]
FILLED = "144 0 0 180 0 0 cm /Scan Do"


def scanned(digits, resolution=200):
    first, *rest = (Image.fromarray(255 - files.grey(digit, side=96)) for digit in digits)
    file = io.BytesIO()
    first.save(file, "PDF", save_all=True, append_images=rest, resolution=resolution)
    return file.getvalue()


def pdf(content=FILLED, page="", box="144 180", scan=None, trailer=""):
    """One page that can show `SCAN` as /Scan, or at half size through the form /Form."""

    def stream(entries, data):
        return f"<<{entries}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream"

    scan = scan or "/Width 240/Height 300/Filter/FlateDecode"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {box}]/Contents 4 0 R{page}"
        "/Resources<</XObject<</Scan 5 0 R/Form 6 0 R>>>>>>".encode(),
        stream("", content.encode()),
        stream(
            f"/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8{scan}",
            zlib.compress(SCAN.tobytes()),
        ),
        stream("/Subtype/Form/BBox[0 0 144 180]/Matrix[.5 0 0 .5 0 0]", FILLED.encode()),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + f"trailer<</Root 1 0 R/Size 7{trailer}>>\n%%EOF".encode()


@pytest.mark.parametrize(
    ("data", "turns"),
    [
        (pdf(), 0),
        (b"Content-Type: application/pdf\n\n" + pdf(), 0),
        (pdf("72 0 0 90 0 0 cm /Scan Do", box="72 90"), 0),
        (pdf("8 0 0 8 0 0 cm /Form Do", box="576 720"), 0),
        (pdf(page="/Rotate 90"), -1),
    ],
    ids=["plain", "with a preamble", "240 dpi", "in a form", "turned"],
)
def test_a_scan_comes_back_pixel_for_pixel(data, turns):
    np.testing.assert_array_equal(decode(data, "a").convert("L"), np.rot90(SCAN, turns))


def test_pen_strokes_are_rendered_at_200_dpi_on_white():
    image = decode(pdf("8 w 35 150 m 110 150 l 60 30 l S"), "a")
    assert (image.size, image.getpixel((0, 0))) == ((400, 500), (255, 255, 255))
    assert Recognizer().predict(image).digit == "7"


def test_a_huge_page_is_rendered_reduced():
    image = decode(pdf("", box="14400 14400"), "a")
    assert 0.99 * MAX_PAGE_PIXELS < image.width * image.height <= MAX_PAGE_PIXELS


def test_every_page_is_answered_in_order_from_a_folder(tmp_path):
    digits = "701" * 7
    files.write(tmp_path, {"a.PDF": scanned(digits), "no-suffix": scanned("1")})
    results = predict_files(Recognizer(), find_images([tmp_path]))
    assert [(r.page, r.answer.digit) for r in results] == [*enumerate(digits, 1), (None, "1")]
    assert Recognizer().read(tmp_path / "a.PDF").text == "7"


def test_each_page_is_a_sample_of_a_data_set(tmp_path):
    pages = {"7/a.pdf": scanned("77"), "1/a.png": files.photo("1"), "7/b.png": files.photo("7")}
    part = open_dataset(files.write(tmp_path, pages | {"docs/paper.pdf": pdf()})).test
    assert (part.labels.tolist(), part.damaged) == (["1", "7", "7", "7"], ())


def test_many_threads_read_at_once():
    with ThreadPoolExecutor(8) as threads:
        for image in threads.map(lambda _: decode(pdf(), "a"), range(200)):
            assert image.convert("L").tobytes() == SCAN.tobytes()


PASSWORD = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"
REFUSED = {
    "protected by a password": pdf(trailer=PASSWORD),
    "truncated": scanned("7")[:300],
    "page of the PDF is damaged": pdf(scan="/Width 240/Height 300/Filter/DCTDecode"),
    "limit of 260 megapixels": pdf(scan="/Width 30000/Height 30000/Filter/FlateDecode"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(InputError, match=f"^a.pdf: .*{cause}"):
        decode(REFUSED[cause], "a.pdf")


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("digitpad.ink.decode.MAX_PAGES", 2)
    with pytest.raises(InputError, match="limit of 2 pages"):
        page_count(files.write(tmp_path, {"a.pdf": scanned("701")}) / "a.pdf")


@given(st.integers(0, len(pdf())), st.binary(min_size=1, max_size=3))
def test_a_damaged_pdf_is_rendered_or_refused_by_name(place, damage):
    data = pdf()
    try:
        assert decode(data[:place] + damage + data[place + len(damage) :], "bad").width
    except InputError as error:
        assert str(error).startswith("bad: ")
