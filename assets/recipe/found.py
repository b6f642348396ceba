"""The finder's own output on generated pictures, matched with the truth about them."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Ink
from digitpad.finder import maps
from digitpad.finder.grouping import group
from digitpad.finder.maps import Kind
from digitpad.finder.segment import Segment, upright_ink
from digitpad.networks import Network
from recipe.corpus import Corpus
from recipe.pages.scenes import ROOMS, Scene, TrueMark, new_scene

Match = tuple[Segment, TrueMark | None, float]
"""A candidate, the mark that it is if any, and how much their inks overlap, from 0 to 1."""

_SIZES = (18, 50)  # the survey seldom leaves digits of other heights


def legible_scenes(corpus: Corpus, rng: Generator) -> Iterator[Scene]:
    while True:
        scene = new_scene(
            ROOMS[rng.choice(len(ROOMS), p=(0.4, 0.3, 0.12, 0.14, 0.04))], corpus, rng
        )
        if all(_SIZES[0] < each.patch.item.size < _SIZES[1] for each in scene.marks):
            yield scene


def matches(scene: Scene, network: Network) -> list[Match]:
    """Each true mark goes to the candidate that overlaps it most."""
    segments = group(*maps.predict_maps(scene.grey, network))
    shape = scene.grey.shape
    found, true = (
        np.zeros((len(segments), *shape), bool),
        np.zeros((len(scene.marks), *shape), bool),
    )
    for pixels, segment in zip(found, segments, strict=True):
        left, top, right, bottom = map(int, segment.box)
        pixels[top:bottom, left:right] = segment.ink > 100
    for pixels, mark in zip(true, scene.marks, strict=True):
        pixels[mark.patch.place] = mark.patch.pixels[0] > 0.4
    first, second = (each.reshape(-1, scene.grey.size).astype(np.float32) for each in (found, true))
    overlaps = 2 * first @ second.T / (first.sum(axis=1)[:, None] + second.sum(axis=1) + 1)  # Dice
    result: list[Match] = [(segment, None, 0.0) for segment in segments]
    for mark, column in zip(scene.marks, overlaps.T, strict=True):
        best = int(column.argmax()) if segments else 0
        if segments and column[best] > max(0.3, result[best][2]) and mark.kind != Kind.FRAGMENT:
            result[best] = segments[best], mark, float(column[best])
    return result


def found_by(finder: Path) -> Callable[[Corpus, Generator], tuple[Ink, int]]:
    """A source of digits and symbols in the ink that this finder gives them."""
    network = maps.open_finder(finder)
    waiting: list[tuple[Ink, int]] = []

    def source(corpus: Corpus, rng: Generator) -> tuple[Ink, int]:
        scenes = legible_scenes(corpus, rng)
        while not waiting:
            waiting.extend(
                (upright_ink(segment), mark.patch.item.label)
                for segment, mark, overlap in matches(next(scenes), network)
                if mark and mark.patch.item.label >= 0 and overlap > 0.6
            )
        return waiting.pop()

    return source
