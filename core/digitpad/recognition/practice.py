"""What a round of teaching has gained."""

from collections.abc import Sequence

import numpy as np

from digitpad.recognition.answers import answer
from digitpad.recognition.exemplars import Exemplars
from digitpad.recognition.neighbourhood import Neighbourhood
from digitpad.recognition.recognizer import Recognizer
from digitpad.store.samples import Sample


def leave_one_out(recognizer: Recognizer, samples: Sequence[Sample]) -> tuple[float, float]:
    """The share of the samples read right without teaching, and with all the others taught."""
    space, settings = recognizer.space, recognizer.settings
    taught = Exemplars.of_samples(samples)
    untaught = Neighbourhood(space)
    right_without = right_with = 0
    for left_out, sample in enumerate(samples):
        others = np.arange(len(samples)) != left_out
        informed = Neighbourhood(space, taught.take(others))
        bitmaps = sample.bitmap[np.newaxis]
        right_without += answer(bitmaps, untaught, settings)[0].digit == sample.label
        right_with += answer(bitmaps, informed, settings)[0].digit == sample.label
    return right_without / len(samples), right_with / len(samples)
