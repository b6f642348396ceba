"""The finder's own output on generated pictures, matched with the truth about them."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from digitpad.arrays import Ink
from digitpad.finder import maps
from digitpad.finder.grouping import group
from digitpad.finder.maps import Kind
from digitpad.finder.segment import LETTERLIKE, Segment, upright_ink
from digitpad.networks import Network
from recipe.corpus import Corpus
from recipe.pages.scenes import ROOMS, Scene, TrueMark, new_scene

_SIZES = (18, 50)  # the survey seldom leaves digits of other heights


class Match(NamedTuple):
    segment: Segment
    mark: TrueMark | None = None
    """The mark that the candidate is, if any."""
    overlap: float = 0.0
    """Of their inks, from 0 to 1."""
    hides: bool = False
    """Whether it has also taken the ink of a digit that no candidate is."""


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
    shared = first @ second.T
    overlaps = 2 * shared / (first.sum(axis=1)[:, None] + second.sum(axis=1) + 1)  # Dice
    for row, segment in enumerate(segments):  # a point has too few pixels for that to be fair
        for column, mark in enumerate(scene.marks):
            if mark.kind == Kind.POINT and segment.kind not in LETTERLIKE:
                off = math.dist(segment.centre, mark.centre) / mark.patch.item.size
                overlaps[row, column] = max(overlaps[row, column], 0.5 - off)
    result = [Match(segment) for segment in segments]
    whole = [n for n, mark in enumerate(scene.marks) if segments and mark.kind != Kind.FRAGMENT]
    for n in whole:
        best = int(overlaps[:, n].argmax())
        if overlaps[best, n] > max(0.3, result[best].overlap):
            result[best] = Match(segments[best], scene.marks[n], float(overlaps[best, n]))
    for n in whole:
        mark, taker = scene.marks[n], int(shared[:, n].argmax())
        is_lost = mark.kind == Kind.DIGIT and not any(each.mark is mark for each in result)
        if is_lost and shared[taker, n] > 0.4 * second[n].sum():
            result[taker] = result[taker]._replace(hides=True)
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
                for segment, mark, overlap, hides in matches(next(scenes), network)
                if mark and mark.patch.item.label >= 0 and overlap > 0.6 and not hides
            )
        return waiting.pop()

    return source
