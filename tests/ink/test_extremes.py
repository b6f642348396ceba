import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from digitpad.ink import extremes

pictures = arrays(
    st.sampled_from([bool, np.uint8]), array_shapes(min_dims=2, max_dims=2, max_side=20)
)


@pytest.mark.parametrize(
    ("ours", "definition"),
    [
        (extremes.highest, ndimage.maximum_filter),
        (extremes.lowest, ndimage.minimum_filter),
        (extremes.opened, ndimage.grey_opening),
        (extremes.closed, ndimage.grey_closing),
    ],
)
@given(pictures, st.integers(1, 45))
def test_each_filter_is_scipys(ours, definition, picture, size):
    before = picture.copy()
    assert np.array_equal(ours(picture, size), definition(picture, size, mode="nearest"))
    assert np.array_equal(picture, before)


@pytest.mark.parametrize("size", [1, 3, 9])
def test_contrasts_are_the_morphological_gradient(size):
    picture = np.random.default_rng(size).random((30, 17), np.float32)
    expected = ndimage.morphological_gradient(picture, size)
    assert np.array_equal(extremes.contrasts(picture, size), expected)
