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

_PICTURES = 3500


def candidates(corpus: Corpus, rng: Generator) -> list[Match]:
    scenes = islice(legible_scenes(corpus, rng), _PICTURES)
    found = [match for scene in scenes for match in matches(scene, maps.SHIPPED)]
    return [match for match in found if without_ghosts([match[0]])]


def fit_presence(found: list[Match]) -> Models:
    columns = presence_evidence([segment for segment, _, _ in found])
    return {"present": logistic(columns, np.array([mark is not None for _, mark, _ in found]))}


def fit_digits(found: list[Match], recognizer: Recognizer) -> Models:
    """The chance that a mark's winning digit is right. It rests on `fit_presence`'s result."""
    segments = with_presence([segment for segment, _, _ in found])
    read = [
        (segment, mark.patch.item.label if mark else -1)
        for segment, (_, mark, _) in zip(segments, found, strict=True)
        if segment.presence >= 0.5 and segment.kind in LETTERLIKE
    ]
    predictions = recognizer.predict_inks([segment.ink for segment, _ in read])
    right = [each.digit == str(label) for each, (_, label) in zip(predictions, read, strict=True)]
    columns = digit_evidence([segment for segment, _ in read], predictions)
    return {"right": logistic(columns, np.array(right))}
