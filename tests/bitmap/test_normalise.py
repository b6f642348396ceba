import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from digitpad.bitmap.bits import pack, unpack
from digitpad.bitmap.normalise import normalise, normalise_many
from support.handwriting import digit_strokes, ink_of

inks = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=40))


def strokes_of(digit):
    return digit_strokes(digit, np.random.default_rng(int(digit)))


def stray_share(first, second):
    """The share of either bitmap's ink that is more than a pixel from the other's."""
    near = [ndimage.maximum_filter(each, 3) for each in (first, second)]
    return ((first & ~near[1]).sum() + (second & ~near[0]).sum()) / (first.sum() + second.sum())


@pytest.mark.parametrize("digit", "0123456789")
def test_position_hardly_changes_a_pixel(digit):
    ink = ink_of(strokes_of(digit))
    moved = np.pad(ink, ((3, 211), (500, 17)))
    assert (normalise(ink) ^ normalise(moved)).sum() <= 2


@pytest.mark.parametrize("digit", "0123456789")
@pytest.mark.parametrize(("height", "pen"), [(24, 2), (900, 2), (900, 60), (100, 1), (100, 18)])
def test_size_and_pen_width_give_the_same_shape(digit, height, pen):
    usual = normalise(ink_of(strokes_of(digit)))
    other = normalise(ink_of(strokes_of(digit), height, pen))
    assert stray_share(usual, other) < 0.08
    assert 0.65 < other.sum() / usual.sum() < 1.5


def test_a_bare_line_stays_thin_and_a_minus_stays_flat():
    line = np.full((200, 9), 255, np.uint8)
    assert normalise(line).any(axis=0).sum() <= 4
    assert normalise(line.T).any(axis=1).sum() <= 4


def test_a_fat_marker_leaves_no_specks():
    bitmap = normalise(ink_of(strokes_of("7"), 100, 24))
    assert ndimage.label(bitmap, np.ones((3, 3)))[1] == 1


@given(inks)
def test_a_bitmap_is_blank_exactly_when_there_is_no_ink(ink):
    assert not normalise(ink // 2).any()
    assert normalise(np.where(ink > 0, 255, 0)).any() == ink.any()


@given(st.lists(inks, max_size=4))
def test_many_are_normalised_as_one_is_and_survive_packing(several):
    bitmaps = normalise_many(several)
    assert [each.tolist() for each in bitmaps] == [normalise(ink).tolist() for ink in several]
    np.testing.assert_array_equal(unpack(pack(bitmaps)), bitmaps)
