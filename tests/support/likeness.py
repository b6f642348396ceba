"""Compare two inks by their bitmaps, so that a test of extraction does not depend on the model."""

import numpy as np
from scipy import ndimage

from digitpad.bitmap.normalise import normalise


def misplaced(ink, wanted):
    """How many pixels of either bitmap lie more than two pixels from the other's ink."""
    first, second = normalise(ink), normalise(wanted)
    near_first, near_second = (ndimage.maximum_filter(bitmap, 5) for bitmap in (first, second))
    return np.count_nonzero(first & ~near_second) + np.count_nonzero(second & ~near_first)


def assert_same_writing(ink, wanted):
    assert wanted.any()
    assert misplaced(ink, wanted) < 6
