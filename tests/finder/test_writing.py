import cv2
import numpy as np
import pytest
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from digitpad import InputError, Recognizer
from digitpad.finder.opened import to_drawing
from digitpad.finder.writing import find_writing, to_ink
from support import scenes
from support.handwriting import ink_of, number_strokes
from support.tables import printed_page

LINES = "2347\n5273\n4752"


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(taught=False)


def on_paper(text, height=40, pen=3.5):
    ink = ink_of(number_strokes(text, np.random.default_rng(0)), height, pen)
    return np.uint8(225 - 0.75 * ink + np.random.default_rng(0).normal(0, 2, ink.shape))


@pytest.mark.parametrize("height", [12, 20, 45, 130, 700])
def test_digits_of_any_size(recognizer, height):
    assert recognizer.read(on_paper("2537", height, max(height / 12, 1.3))).text == "2537"


@pytest.mark.parametrize("quarters", range(4))
def test_a_page_is_turned_the_right_way_up(recognizer, quarters):
    page = on_paper(LINES)
    reading = recognizer.read(np.rot90(page, quarters))
    assert (reading.text, reading.turned) == (LINES, 90 * quarters)
    assert reading.size == page.shape[::-1]


@pytest.mark.parametrize("text", ["347", "1234", "2537", "34725"])
def test_one_number_upside_down_is_turned_or_flagged(recognizer, text):
    reading = recognizer.read(np.rot90(on_paper(text), 2))
    assert (reading.text, reading.turned) == (text, 180) or ("5" in text and reading.unsure)


def test_a_dash_at_the_edge_is_a_minus_in_a_crop_and_a_doubt_on_a_page(recognizer):
    number = on_paper("-253")
    crop = number[:, np.flatnonzero((number < 128).any(axis=0))[0] + 1 :]
    assert recognizer.read(crop).text == "-253"
    reading = recognizer.read(np.pad(crop, ((150, 150), (0, 100)), constant_values=225))
    assert (reading.text, reading.unsure) == ("253", True)


def test_a_turn_that_is_given_is_kept():
    assert find_writing(on_paper(LINES), turn=180).turned == 180
    with pytest.raises(InputError, match="not 45"):
        find_writing(on_paper(LINES), turn=45)


@pytest.mark.parametrize(("size", "suffix"), [((1500, 1000), "png"), ((9000, 6000), "jpg")])
def test_a_box_is_in_the_pictures_own_pixels(recognizer, tmp_path, size, suffix):
    ink = ink_of(number_strokes("3", np.random.default_rng(0)), size[1] // 8, size[1] // 90)
    page, place = Image.new("L", size, 230), (size[0] * 2 // 3, size[1] // 5)
    page.paste(20, place, Image.fromarray(ink))
    page.save(tmp_path / f"page.{suffix}")
    (mark,) = recognizer.read(tmp_path / f"page.{suffix}").marks
    wanted = np.add(Image.fromarray(ink).getbbox(), place * 2)
    np.testing.assert_allclose(mark.box, wanted, atol=size[1] / 60)


def test_tiny_writing_is_found_on_a_large_page(recognizer):
    page = Image.new("L", (4000, 3000), 225)
    page.paste(Image.fromarray(on_paper("2537", 13, 1.5)), (3100, 700))
    assert recognizer.read(page).text == "2537"


def test_a_page_of_many_digits_is_read_across_its_tiles(recognizer):
    text = "\n".join(["2345723457" * 6] * 3)
    assert recognizer.read(on_paper(text, 24, 2.4)).text == text


def test_printed_words_give_no_sure_number(recognizer):
    reading = recognizer.read(np.uint8(255 * printed_page(size=(600, 400), letter=26)))
    assert len(reading.marks) < 25  # of some 500 characters, a seventh of them digits
    assert not [number for number in reading.numbers if len(number.text) > 3 and not number.unsure]


@pytest.mark.parametrize("quarters", range(4))
def test_a_scanned_page_of_print_gives_next_to_nothing_any_way_up(recognizer, quarters):
    font = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/STIXGeneral.ttf", 46)
    words = ["the", "nearest", "neighbours", "vote", "on", "every", "digit", "that", "is", "drawn"]
    page, rng = Image.new("L", (2480, 3508), 245), np.random.default_rng(0)  # A4 at 300 dpi
    for y in range(200, 3300, 58):
        ImageDraw.Draw(page).text((200, y), " ".join(rng.choice(words, 18)), 20, font)
    reading = recognizer.read(np.rot90(page, quarters))
    assert len(reading.marks) < 40  # of over 4,000 letters
    assert reading.unsure or not reading.marks
    assert quarters or not reading.turned


@pytest.mark.parametrize("quarters", [1, 3])
def test_a_cropped_number_on_its_side_is_turned(recognizer, quarters):
    reading = recognizer.read(np.rot90(on_paper("34725"), quarters))
    assert (reading.text, reading.turned) == ("34725", 90 * quarters)


def test_a_region_keeps_the_marks_inside_it(recognizer):
    assert recognizer.read(on_paper(LINES), region=(0, 0.37, 1, 0.63)).text == "5273"
    with pytest.raises(InputError, match="fractions"):
        recognizer.read(on_paper(LINES), region=(0, 0, 100, 100))


def test_a_picture_on_the_pad_reads_as_its_file_does(recognizer):
    rng = np.random.default_rng(1)
    photo = scenes.SCENES["ruled_paper"](number_strokes("-3.14", rng), rng)
    of_file, on_pad = recognizer.read(photo), recognizer.read(to_drawing(find_writing(photo)))
    assert [(n.text, n.confidence) for n in on_pad.numbers] == [
        (n.text, pytest.approx(n.confidence)) for n in of_file.numbers
    ]


@pytest.mark.parametrize(
    "paths",
    [
        [[(50, 40), (48, 85)], [(52, 18), (52, 19)]],
        [[(30, 15), (28, 85)], [(66, 20), (37, 50), (68, 85)]],
        [[(10, 30), (12, 70), (20, 35), (42, 35), (45, 70), (52, 35), (76, 35), (80, 70)]],
    ],
    ids=["i", "K", "m"],
)
def test_a_clean_symbol_keeps_all_its_parts(paths):
    picture = np.full((100, 100), 255, np.uint8)
    cv2.polylines(picture, [np.array(path) for path in paths], False, 0, 3, cv2.LINE_AA)
    assert np.count_nonzero(to_ink(picture) > 127) >= 0.97 * np.count_nonzero(picture < 128)
    assert len(to_ink(picture)) == len(picture)


def test_pale_specks_beside_a_clean_digit_are_no_points(recognizer):
    picture = 255 - np.pad(ink_of(number_strokes("3", np.random.default_rng(0)), 60, 4), 20)
    picture[[70, 80, 85], [8, 14, 4]] = 215
    assert recognizer.read(picture).text == "3"


@pytest.mark.parametrize("letter", "BDGS")
def test_a_lone_printed_capital_is_no_digit(recognizer, letter):
    font = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", 40)
    picture = Image.new("L", (420, 90), 235)
    ImageDraw.Draw(picture).text((20, 20), f"Part {letter}", 30, font)
    assert recognizer.read(picture).text == ""
