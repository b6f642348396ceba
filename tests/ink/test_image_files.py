import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, TiffImagePlugin

from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from digitpad.ink.decode import decode
from digitpad.ink.sources import load_page, page_count
from digitpad.recognition.recognizer import Recognizer
from support.handwriting import digit_strokes, ink_of
from support.likeness import assert_same_writing

CASES = sorted((Path(__file__).parent / "cases").iterdir())
INKS = {digit: ink_of(digit_strokes(digit, np.random.default_rng(1))) for digit in "247"}
INK = INKS["2"]
PAPER = Image.fromarray(255 - INK)
FORMATS = ["PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "HEIF"]


def encoded(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("path", CASES, ids=lambda path: ascii(path.name))
def test_each_case_gives_the_answer_in_its_name(path):
    if path.name.startswith("broken"):
        cause = {"empty": "empty", "truncated": "truncated", "web-page": "web page"}[path.stem[7:]]
        with pytest.raises(InputError, match=f"{path.name}: .*{cause}"):
            to_ink(path)
    elif path.name.startswith("blank"):
        assert not to_ink(path).any()
    else:
        assert Recognizer().read(path).text == Recognizer().predict(path).digit == path.name[0]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_format_is_judged_by_content(tmp_path, kind):
    (tmp_path / "two.txt").write_bytes(encoded(PAPER.convert("RGB"), kind))
    assert_same_writing(to_ink(tmp_path / "two.txt"), INK)


@pytest.mark.parametrize("mode", Image.MODES)
def test_every_mode(mode):
    grey = np.asarray(PAPER)
    if mode.startswith("I;16"):
        order = ">" if mode.endswith("B") else "<"
        image = Image.frombytes(mode, PAPER.size, (grey * 200.0 + 900).astype(f"{order}u2").data)
    elif mode in ("La", "RGBa"):
        image = PAPER.convert(mode.upper()).convert(mode)
    elif mode == "LAB":
        image = Image.merge(mode, [PAPER, *[Image.new("L", PAPER.size, 128)] * 2])
    else:
        image = PAPER.convert("RGB").convert(mode)
    assert_same_writing(to_ink(image), INK)


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("1", "TIFF")])
def test_print_and_fax_files(mode, kind):
    options = {"compression": "group4"} if mode == "1" else {}
    assert_same_writing(to_ink(decode(encoded(PAPER.convert(mode), kind, **options), "")), INK)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, "FLIP_LEFT_RIGHT"),
        (3, "ROTATE_180"),
        (4, "FLIP_TOP_BOTTOM"),
        (5, "TRANSPOSE"),
        (6, "ROTATE_90"),
        (7, "TRANSVERSE"),
        (8, "ROTATE_270"),
    ],
)
def test_exif_rotation(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = encoded(PAPER.transpose(Image.Transpose[stored]), kind, exif=exif.tobytes())
    assert_same_writing(to_ink(decode(data, "two")), INK)
    if kind != "HEIF":
        assert_same_writing(to_ink(Image.open(io.BytesIO(data))), INK)


def test_every_page_of_a_tiff(tmp_path):
    first, *rest = (Image.fromarray(255 - ink) for ink in INKS.values())
    path = tmp_path / "pages.tif"
    first.save(path, save_all=True, append_images=rest)
    for page, wanted in enumerate(INKS.values()):
        assert_same_writing(to_ink(load_page(path, page)), wanted)
    assert page_count(path) == 3
    with pytest.raises(InputError, match="no page 4"):
        to_ink(load_page(path, 3))


@pytest.mark.parametrize("tags", [{254: 1}, {254: 4}, {255: 2}])
@pytest.mark.parametrize("previews", [[0], [1], [1, 3]])
def test_a_tiffs_thumbnails_are_not_pages(tags, previews, tmp_path):
    frames = [(Image.fromarray(255 - INKS[digit]), {}) for digit in "47"]
    for place in previews:
        frames.insert(place, (PAPER.reduce(4), tags))
    data = io.BytesIO()  # the writer seeks in its file even when it is collected
    with TiffImagePlugin.AppendingTiffWriter(data) as file:
        for image, info in frames:
            image.save(file, "TIFF", tiffinfo=info)
            file.newFrame()
    (tmp_path / "a.tif").write_bytes(data.getvalue())
    assert page_count(tmp_path / "a.tif") == 2
    for page, digit in enumerate("47"):
        assert_same_writing(to_ink(load_page(tmp_path / "a.tif", page)), INKS[digit])


def exif_block(*entries):
    body = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
    return b"Exif\0\0II*\0\x08\0\0\0" + struct.pack("<H", len(entries)) + body + bytes(4)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "fault",
    [
        (0x011A, 2, 3, b"72"),
        (0x011A, 2, 1, b""),
        (0x011A, 2, 2, b"7"),
        (0x011A, 7, 1, b"a"),
        (0x0132, 3, 1, b"\1"),
        (0x8769, 2, 2, b"x"),
        (0x8825, 4, 1, b"\xff\xff"),
    ],
)
def test_of_exif_only_the_orientation_matters(kind, fault):
    exif = exif_block((0x0112, 3, 1, b"\6"), (0x0128, 3, 1, b"\2"), fault)
    data = encoded(PAPER.transpose(Image.Transpose.ROTATE_90), kind, exif=exif)
    assert_same_writing(to_ink(decode(data, "two")), INK)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_unreadable_exif_is_ignored(kind):
    data = encoded(PAPER, kind, exif=b"Exif\0\0rubbish!")
    assert_same_writing(to_ink(decode(data, "")), INK)


def test_a_transparent_palette_entry_is_paper():
    image = Image.fromarray((INK > 127).astype(np.uint8)).convert("P")
    image.putpalette([0, 0, 0, 1, 1, 1])
    assert_same_writing(to_ink(decode(encoded(image, "GIF", transparency=0), "")), INK)


def test_an_opaque_sheet_with_a_transparent_margin():
    image = Image.new("RGBA", (PAPER.width + 80, PAPER.height + 80))
    image.paste(PAPER, (40, 40))
    assert_same_writing(to_ink(image), INK)


def test_a_jpeg_past_pillows_own_limit_is_decoded_reduced():
    data = bytearray(encoded(PAPER, "JPEG"))
    size = data.index(b"\xff\xc0") + 5
    data[size : size + 4] = struct.pack(">HH", 12240, 16320)
    assert decode(bytes(data), "phone.jpg").size == (4080, 3060)
    data[size : size + 4] = struct.pack(">HH", 30000, 30000)
    with pytest.raises(InputError, match="limit of 260 megapixels"):
        decode(bytes(data), "phone.jpg")


@pytest.mark.parametrize("side", [13300, 100_000])
def test_other_formats_are_refused_by_their_header(side):
    data = bytearray(encoded(PAPER, "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match=r"big\.png: .*limit of 175 megapixels"):
        decode(bytes(data), "big.png")


@pytest.mark.parametrize("kind", FORMATS)
def test_a_truncated_file_is_never_read_in_part(kind):
    data = encoded(PAPER, kind)
    with pytest.raises(InputError, match="half: the image is truncated"):
        decode(data[: len(data) // 2], "half")


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(FORMATS[:6]), st.integers(0, 400), st.binary(min_size=1, max_size=2))
def test_a_damaged_file_is_decoded_or_refused_by_name(kind, place, damage):
    data = encoded(PAPER.reduce(4), kind)
    try:
        assert decode(data[:place] + damage + data[place + len(damage) :], "bad").width
    except InputError as error:
        assert str(error).startswith("bad: ")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n%\xe2\xe3\0", "PDF is truncated"),
        (b'<?xml version="1.0"?><svg/>', "SVG"),
        (b"PK\x03\x04\0\0", "zip"),
        (b"Please find the scan attached.", "not an image"),
        (b"BMW 320, 2011", "not an image"),
        (bytes(range(256)) * 900, "not an image"),
        (b"0" * 32 + (b"\n" + b"01" * 16) * 3000, "limit of 64 KB"),
    ],
    ids=["pdf", "svg", "zip", "letter", "like a BMP", "binary", "many bitmaps"],
)
def test_what_is_not_an_image_is_named(data, cause):
    with pytest.raises(InputError, match=f"^file: .*{cause}"):
        decode(data, "file")


def test_a_missing_file_or_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"gone\.png: cannot be read: no such file"):
        to_ink(tmp_path / "gone.png")
    with pytest.raises(InputError, match="cannot be read"):
        to_ink(tmp_path)
