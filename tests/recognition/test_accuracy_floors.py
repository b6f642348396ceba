"""The default answers on real handwriting must not get worse.

Each ceiling leaves room for the chance variation of rebuilding the exemplars, and is below the
error of the Textbook preset on that set, wherever that preset errs.
"""

import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.datasets.open import open_dataset

MOST_ERRORS = {
    "mnist/t10k-images-idx3-ubyte.gz": 0.009,
    "scans.zip": 0.022,
    "photos.zip": 0.018,
    "drawn.zip": 0.005,
    "pendigits/pendigits-orig.tes": 0.021,
    "optdigits/optdigits-orig.windep": 0.012,
}


@pytest.mark.parametrize("name", MOST_ERRORS)
def test_default_answers_are_right_and_mostly_sure(name, public_data):
    samples = open_dataset(public_data / name)
    answers = Recognizer(taught=False).predict_bitmaps(samples.bitmaps())
    wrong = np.array([answer.digit for answer in answers]) != samples.labels
    sure = np.array([answer.verdict == "sure" for answer in answers])

    assert wrong.mean() <= MOST_ERRORS[name]
    assert sure.mean() >= 0.78
    assert wrong[sure].mean() <= 0.008
