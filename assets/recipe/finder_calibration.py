"""Fit the finder's two logistic models, on generated pictures that it was not trained on."""

from itertools import islice

import numpy as np
from numpy.random import Generator

from digitpad import Recognizer
from digitpad.finder import maps
from digitpad.finder.presence import presence_evidence, with_presence, without_ghosts
from digitpad.finder.segment import LETTERLIKE
from digitpad.numbers.doubt import digit_evidence
from recipe.calibration import Models, logistic
from recipe.corpus import Corpus
from recipe.found import Match, legible_scenes, matches

_PICTURES = 5000
_OTHER_WEIGHT = 0.2  # people bring far fewer letters and signs than the generator makes
_SPECK_WEIGHT = 0.4  # and their paper is cleaner
_ERROR_WEIGHT = 0.45  # a prior shift: generated pictures are harder than real ones that look alike


def candidates(corpus: Corpus, rng: Generator) -> list[Match]:
    scenes = islice(legible_scenes(corpus, rng), _PICTURES)
    found = [match for scene in scenes for match in matches(scene, maps.SHIPPED)]
    return [match for match in found if without_ghosts([match.segment])]


def fit_presence(found: list[Match]) -> Models:
    segments, present = [each.segment for each in found], np.array([bool(m.mark) for m in found])
    is_speck = ~present & [each.kind not in LETTERLIKE for each in segments]
    weights = np.where(is_speck, _SPECK_WEIGHT, 1)
    return {"present": logistic(presence_evidence(segments), present, weights)}


def fit_digits(found: list[Match], recognizer: Recognizer) -> Models:
    """The chance that a mark's winning digit is right. It rests on `fit_presence`'s result."""
    segments = with_presence([each.segment for each in found])
    pairs = [
        (segment, None if match.hides else match.mark)
        for segment, match in zip(segments, found, strict=True)
        if segment.is_taken and segment.kind in LETTERLIKE
    ]
    read, marks = [segment for segment, _ in pairs], [mark for _, mark in pairs]
    predictions = recognizer.predict_inks([segment.ink for segment in read])
    labels = [str(mark.patch.item.label) if mark else "" for mark in marks]
    right = np.array([each.digit for each in predictions]) == labels
    weights = np.array([_OTHER_WEIGHT if m and m.kind != maps.Kind.DIGIT else 1 for m in marks])
    weights = weights * np.where(right, 1, _ERROR_WEIGHT)
    return {"right": logistic(digit_evidence(read, predictions), right, weights)}
