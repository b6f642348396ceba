"""What a round of teaching has gained."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad.bitmap.bits import pack
from digitpad.datasets.dataset import Dataset
from digitpad.recognition.answers import answer
from digitpad.recognition.feature_index import with_vectors
from digitpad.recognition.personal_index import PersonalIndex
from digitpad.recognition.recognizer import Recognizer
from digitpad.store.samples import Sample


def leave_one_out(recognizer: Recognizer, samples: Sequence[Sample]) -> tuple[float, float]:
    """The share of the samples read right without teaching, and with all the others taught."""
    untaught, settings = PersonalIndex(recognizer.index), recognizer.settings
    unlabelled = Dataset.of_bitmaps(pack(np.array([sample.bitmap for sample in samples])))
    labels = np.array([sample.label for sample in samples])
    taught = with_vectors(replace(unlabelled, labels=labels), settings)
    right_without = right_with = 0
    for left_out, sample in enumerate(samples):
        others = np.arange(len(samples)) != left_out
        informed = PersonalIndex(untaught.base, taught.take(others))
        bitmaps = sample.bitmap[np.newaxis]
        right_without += answer(bitmaps, untaught, settings)[0].digit == sample.label
        right_with += answer(bitmaps, informed, settings)[0].digit == sample.label
    return right_without / len(samples), right_with / len(samples)
