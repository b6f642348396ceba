import numpy as np
import pytest
from PIL import Image, ImageDraw

from digitpad import Recognizer
from digitpad.finder.writing import to_ink
from support import scenes
from support.handwriting import coverage, digit_strokes, ink_of, number_strokes
from support.likeness import assert_same_writing

# As drawn with a mouse and the shift key: every stroke could pass for a rule or a frame.
SQUARE = {
    "0": [[(0, 0), (0.6, 0), (0.6, 1), (0, 1), (0, 0)]],
    "slashed 0": [[(0.6, 0), (0.6, 1), (0, 1), (0, 0), (0.6, 0), (0, 1)]],
    "1": [[(0, 0), (0, 1)]],
    "footed 1": [[(0.1, 0.2), (0.3, 0), (0.3, 1)], [(0, 1), (0.6, 1)]],
    "2": [[(0, 0), (0.6, 0), (0.6, 0.5), (0, 0.5), (0, 1), (0.6, 1)]],
    "3": [[(0, 0), (0.6, 0), (0.6, 1), (0, 1)], [(0, 0.5), (0.6, 0.5)]],
    "4": [[(0, 0), (0, 0.6), (0.8, 0.6)], [(0.5, 0), (0.5, 1)]],
    "closed 4": [[(0.6, 1), (0.6, 0), (0, 0.7), (0.9, 0.7)]],
    "7": [[(0, 0), (0.6, 0), (0.6, 1)]],
    "barred 7": [[(0, 0), (0.7, 0), (0.3, 1)], [(0.1, 0.5), (0.9, 0.5)]],
    "8": [[(0, 0), (0.6, 0), (0.6, 1), (0, 1), (0, 0)], [(0, 0.5), (0.6, 0.5)]],
    "9": [[(0.6, 0.5), (0, 0.5), (0, 0), (0.6, 0), (0.6, 1), (0, 1)]],
}


@pytest.mark.parametrize("kind", scenes.SCENES)
@pytest.mark.parametrize("digit", "14578")
def test_each_kind_of_picture_gives_its_digit(kind, digit):
    rng = np.random.default_rng(int(digit))
    strokes = digit_strokes(digit, rng)
    assert Recognizer().predict(scenes.SCENES[kind](strokes, rng)).digit == digit


@pytest.mark.parametrize("kind", [*scenes.BLANK_SCENES, "screenshot", "form_box"])
@pytest.mark.parametrize("seed", range(2))
def test_a_picture_without_writing_is_blank(kind, seed):
    assert not to_ink(scenes.SCENES[kind]([], np.random.default_rng(seed))).any()


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        ("shadow", 9),
        ("shadow", 515),
        ("shadow", 545),
        *(("table_in_view", seed) for seed in (518, 526, 542)),
    ],
)
def test_a_narrow_shadow_or_a_patterned_table_is_never_a_sure_digit(kind, seed):
    picture = scenes.SCENES[kind]([], np.random.default_rng(seed))
    assert Recognizer().predict(picture).verdict != "sure"


@pytest.mark.parametrize("seed", [2, 9, 10, 22])
def test_the_grain_of_dotted_paper_is_no_writing(seed):
    assert not to_ink(scenes.SCENES["dotted_paper"]([], np.random.default_rng(seed))).any()


@pytest.mark.parametrize("form", SQUARE)
@pytest.mark.parametrize(("height", "pen"), [(26, 2), (200, 3), (200, 24)])
@pytest.mark.parametrize("margin", [0, 0.1])
def test_straight_strokes_are_not_taken_for_print(form, height, pen, margin):
    ink = ink_of([np.array(stroke, float) for stroke in SQUARE[form]], height, pen)
    tight = ink[(ink > 127).any(axis=1)][:, (ink > 127).any(axis=0)]
    assert_same_writing(to_ink(255 - np.pad(tight, int(margin * height))), ink)


def test_a_fading_stroke_stays_whole():
    ink = ink_of(digit_strokes("0", np.random.default_rng(0)))
    faded = ink * np.linspace(1, 0.4, len(ink))[:, None]
    assert_same_writing(to_ink(np.uint8(255 - faded)), ink)


def test_edges_stay_soft_and_in_place():
    ink = ink_of(digit_strokes("3", np.random.default_rng(0)))
    found = to_ink(np.uint8(200 - 0.4 * ink))
    assert np.abs(found.astype(int) - ink).mean() < 0.02 * ink.mean()


def test_a_blot_stays_filled():
    image = Image.new("L", (200, 200), 255)
    ImageDraw.Draw(image).circle((100, 100), 85, 0)
    np.testing.assert_array_equal(to_ink(image), 255 - np.asarray(image))


def test_small_writing_on_a_large_page_is_read_at_full_size():
    strokes = digit_strokes("8", np.random.default_rng(0))
    page = Image.new("L", (2480, 3508), 255)
    page.paste(Image.fromarray(255 - ink_of(strokes, 30, 2)), (2000, 300))
    assert np.count_nonzero((to_ink(page) > 127).any(axis=1)) >= 27


@pytest.mark.parametrize("pen", [2, 6])
def test_a_row_of_boxes_is_removed(pen):
    digits = [digit_strokes(digit, np.random.default_rng(0)) for digit in "2107"]
    strokes = [
        np.add(stroke, (1.1 * box, 0)) for box, digit in enumerate(digits) for stroke in digit
    ]
    ink = np.uint8(255 * coverage(strokes, (520, 200), 70, pen))
    image = Image.fromarray(255 - ink)
    for box in range(4):
        ImageDraw.Draw(image).rectangle((106 + 77 * box, 48, 184 + 77 * box, 152), None, 0, 2)
    assert Recognizer().read(image).text == "2107"


def test_punched_holes_are_not_writing():
    ink = np.pad(ink_of(digit_strokes("2", np.random.default_rng(0)), pen=5), 130)
    holes = Image.new("L", ink.shape[::-1], 240)
    for y in (90, 310):
        ImageDraw.Draw(holes).circle((50, y), 14, 30)
    assert not to_ink(holes).any()
    assert_same_writing(to_ink(np.minimum(holes, 255 - ink)), ink)


@pytest.mark.parametrize("inset", [0, 10, 22, 40])
def test_a_frame_is_removed_at_any_inset(inset):
    ink = np.uint8(
        255 * coverage(digit_strokes("3", np.random.default_rng(0)), (360, 320), 215, 14)
    )
    image = Image.fromarray(255 - ink)
    ImageDraw.Draw(image).rectangle((inset, inset, 359 - inset, 319 - inset), None, 90, 6)
    assert_same_writing(to_ink(image), ink)


def test_a_thick_frame_is_removed():
    ink = ink_of(digit_strokes("4", np.random.default_rng(0)))
    framed = np.pad(np.pad(255 - ink, 35, constant_values=60), 10, constant_values=255)
    assert_same_writing(to_ink(framed), ink)


def test_a_line_to_write_on_is_removed():
    ink = np.pad(ink_of(number_strokes("25", np.random.default_rng(0)), pen=4), ((0, 0), (90, 90)))
    image = Image.fromarray(255 - ink)
    ImageDraw.Draw(image).line((20, 112, image.width - 20, 114), 0, 4)
    assert Recognizer().read(image).text == "25"


@pytest.mark.parametrize("box", [(0, 13, 27, 15), (1, 8, 26, 20)], ids=["dash", "blot"])
def test_a_sample_that_the_finder_does_not_know_is_not_blank(box):
    image = Image.new("L", (28, 28), 255)
    ImageDraw.Draw(image).rounded_rectangle(box, 6, 0)
    assert Recognizer().predict(image).verdict == "not a digit"
