import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from sklearn.datasets import load_digits

from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from support.handwriting import coverage, digit_strokes
from support.likeness import assert_same_writing

STROKES = digit_strokes("5", np.random.default_rng(2))
FORMS = {
    "bool": lambda ink: ink > 127,
    "bool, True for paper": lambda ink: ink < 128,
    "bits": lambda ink: (ink > 127).astype(int),
    "bits in bytes": lambda ink: (ink > 127).astype(np.uint8),
    "0 to 1": lambda ink: ink / 255,
    "0 to 255": lambda ink: 255.0 - ink,
    "0 to 16": lambda ink: ink // 16,
    "0 to 16 in bytes, dark on light": lambda ink: 16 - ink // 16,
    "a batch of one": lambda ink: ink[None, None],
    "a batch of one, channel last": lambda ink: ink[None, ..., None],
    "a batch of one, RGB": lambda ink: np.dstack([ink] * 3)[None],
    "one row of a table": lambda ink: ink.reshape(1, -1),
    "one column": lambda ink: ink.reshape(-1, 1),
    "-1 to 1": lambda ink: np.float16(ink / 127.5 - 1),
    "standardised": lambda ink: (ink / 255 - 0.13) / 0.31,
    "uint16": lambda ink: (255 - ink).astype(np.uint16) * 257,
    "RGB": lambda ink: np.dstack([255 - ink, 255 - ink, np.full_like(ink, 255)]),
    "RGB floats": lambda ink: np.dstack([ink / 255] * 3),
    "RGBA": lambda ink: np.dstack([0 * ink, 0 * ink, 0 * ink, ink]),
    "one channel": lambda ink: ink[..., None],
    "channel first": lambda ink: ink[None],
    "lists": lambda ink: ink.tolist(),
    "column-major": np.asfortranarray,
}


def five(side):
    return np.uint8(255 * coverage(STROKES, (side, side), 0.7 * side, side / 12))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("side", [28, 120])
def test_arrays_as_users_hold_them(form, side):
    assert_same_writing(to_ink(FORMS[form](five(side))), five(side))


def test_a_clean_sample_passes_through_untouched():
    np.testing.assert_array_equal(to_ink(five(28)), five(28))
    np.testing.assert_array_equal(to_ink(255 - five(28)), five(28))
    np.testing.assert_array_equal(to_ink(five(28).ravel()), five(28))


def test_scikit_learns_digits_give_the_same_ink_in_any_type_and_shape():
    for image in load_digits().images[:20]:
        ink = to_ink(image)
        assert ink.max() > 200
        for dtype in (np.uint8, np.int8, np.uint16, np.int64, np.float32):
            for shape in ((8, 8), (64,), (1, 64)):
                np.testing.assert_array_equal(to_ink(image.astype(dtype).reshape(shape)), ink)


def test_a_table_of_flat_images_is_not_taken_for_one_picture():
    rng = np.random.default_rng(0)
    flat = [coverage(digit_strokes(d, rng), (28, 28), 20, 2.5).ravel() for d in "0123456789"]
    for table in (np.array(flat), np.array(flat[:2]), load_digits().data):
        with pytest.raises(InputError, match="predict_many"):
            to_ink(table)
    assert_same_writing(to_ink(five(784)), five(784))


def test_a_line_thinner_than_a_pixel_stays_whole():
    eight = digit_strokes("8", np.random.default_rng(0))
    faint = np.uint8(255 * coverage(eight, (224, 224), 160, 4))
    faint = np.asarray(Image.fromarray(faint).reduce(8))
    assert cv2.connectedComponents(np.uint8(faint > faint.max() / 2))[0] > 2
    assert cv2.connectedComponents(np.uint8(to_ink(faint) > 127))[0] == 2


@given(arrays(bool, (32, 32), fill=st.just(False)))
def test_a_bitmap_is_ink_already(bitmap):
    np.testing.assert_array_equal(to_ink(bitmap), bitmap * 255)


def test_a_bitmap_may_be_full_or_inverted():
    assert to_ink(np.ones((32, 32), bool)).all()
    np.testing.assert_array_equal(to_ink(five(32) < 128) > 0, five(32) >= 128)


def test_a_clean_sample_loads_no_scipy():
    program = (
        "import sys, numpy; from digitpad.finder.writing import to_ink;"
        "assert to_ink(numpy.pad(numpy.eye(20), 4)).any(); assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("pixels", "cause"),
    [
        (np.full((8, 8), np.nan), "NaN"),
        (np.full((8, 8), np.inf), "infinite"),
        (np.zeros(50), r"not \(50,\)"),
        (np.zeros((10, 28, 28)), r"not \(10, 28, 28\)"),
        (np.zeros((0, 5)), r"not \(0, 5\)"),
        (np.array([["a"]]), "array of numbers"),
        ([[1, 2], [3]], "differ in length"),
        (None, "not NoneType"),
    ],
)
def test_a_bad_array_is_refused(pixels, cause):
    with pytest.raises(InputError, match=cause):
        to_ink(pixels)


@pytest.mark.parametrize("shape", [(2, 300_000), (300_000, 2)])
def test_a_blank_sliver_of_a_picture_has_no_ink(shape):
    assert not to_ink(np.full(shape, 200, np.uint8)).any()


@pytest.mark.filterwarnings("error")
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=9)), st.integers(1, 14))
def test_any_picture_gives_ink_or_a_blank(blocks, zoom):
    pixels = blocks.repeat(zoom, axis=0).repeat(zoom, axis=1)
    ink = to_ink(pixels)
    assert (ink.ndim, ink.dtype) == (2, np.uint8)
    assert not ink.any() or pixels.min() < pixels.max()


def test_a_small_sample_loses_its_specks_but_not_its_dot():
    clean = np.pad(five(40), 8)
    dirty, dotted = clean.copy(), clean.copy()
    dirty[3:5, 3:5] = dirty[50:52, 48:50] = dotted[3:5, 27:29] = 255
    np.testing.assert_array_equal(to_ink(dirty), to_ink(clean))
    assert to_ink(dotted)[3:5, 27:29].all()
