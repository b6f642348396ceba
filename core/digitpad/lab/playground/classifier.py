"""Points under one rule: the change of coordinates, and the classifier that follows it."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import KDTree

from digitpad.arrays import Array
from digitpad.lab.playground.geometry import from_polar, to_polar
from digitpad.lab.playground.layers import Layers
from digitpad.lab.playground.points import Points, View
from digitpad.lab.playground.rule import Rule
from digitpad.recognition.settings import MAX_K
from digitpad.search.neighbours import Neighbours

_JITTER = 1e-12


class Classifier:
    """Neither k nor the vote is fitted, so one of these serves them all."""

    def __init__(self, points: Points, rule: Rule) -> None:
        self.points, self._rule = points, rule
        spreads = points.xy.std(axis=0)
        self._scale = np.where(spreads > 0, spreads, 1) if rule.standardise else np.ones(2)
        coordinates = self.coordinates(points.xy)
        self._layers = None
        if rule.model == "knn":
            # A k-d tree suits two dimensions. Unseen jitter breaks its ties the same way for all k.
            jitter = np.random.default_rng(0).normal(0, _JITTER, coordinates.shape)
            self._tree = KDTree(coordinates + jitter * np.abs(coordinates).max())
        else:
            width = rule.width if rule.model == "network" else 0
            self._layers = Layers(coordinates, points.labels, width, rule.relu)
        self._survey: tuple[View, Neighbours] | None = None

    def coordinates(self, xy: Array) -> Array:
        if not (self._rule.standardise or self._rule.polar):
            return xy
        centred: Array = (xy - self.points.view.centre) / self._scale
        return to_polar(centred, (0, 0)) if self._rule.polar else centred

    def places(self, coordinates: Array) -> Array:
        """The way back from `coordinates`."""
        if not (self._rule.standardise or self._rule.polar):
            return coordinates
        centred = from_polar(coordinates, (0, 0)) if self._rule.polar else coordinates
        places: Array = centred * self._scale + self.points.view.centre
        return places

    def lift(self, xy: Array) -> Array:
        """What the last step is given: the coordinates, after any hidden layer."""
        coordinates = self.coordinates(xy)
        return self._layers.lift(coordinates) if self._layers else coordinates

    def nearest(self, lifted: Array, k: int) -> Neighbours:
        ranks = range(1, min(k, len(self.points)) + 1)
        distances, rows = self._tree.query(lifted, ranks, p=self._rule.p)
        classes = np.arange(len(self.points.classes))
        return Neighbours(distances, rows, self.points.labels[rows], classes)

    def decide(self, lifted: Array, rule: Rule) -> tuple[Array, Array]:
        """Each place's class, and its share of the vote or its probability."""
        if self._layers:
            return self._layers.decide(lifted)
        winners = self.nearest(lifted, rule.k).vote(rule.vote)
        return winners.labels, winners.shares

    def survey(self, view: View, cells: int) -> Neighbours:
        """The neighbours of a grid. The latest are kept, so that a new k needs only a vote."""
        if self._survey is None or self._survey[0] != view:
            found = self.nearest(self.lift(view.grid(cells)), MAX_K)
            rows, codes = found.rows[:, :0].copy(), found.codes.astype(np.uint8)  # all a vote reads
            self._survey = view, replace(found, rows=rows, codes=codes)
        return self._survey[1]

    def has_surveyed(self, view: View) -> bool:
        return self._survey is not None and self._survey[0] == view

    @cached_property
    def _scored(self) -> list[tuple[Array, Array]]:
        points = self.points
        parts = (points.xy, points.labels), (points.test_xy, points.test_labels)
        return [(self.lift(xy), labels) for xy, labels in parts if len(labels)]

    def errors(self, rule: Rule) -> list[float]:
        """On the training points and then, if there are any, on the test points."""
        return [float(np.mean(self.decide(xy, rule)[0] != own)) for xy, own in self._scored]

    def errors_against_k(self, ks: list[int], vote: str, most: int | None) -> list[list[float]]:
        """`errors` for every k from one search, on all of each part or on `most` of it."""
        picks = [np.random.default_rng(0).permutation(len(own))[:most] for _, own in self._scored]
        pairs = zip(self._scored, picks, strict=True)
        parts = [(self.nearest(xy[rows], max(ks)), own[rows]) for (xy, own), rows in pairs]
        return [[found.first(k).error_rate(own, vote) for k in ks] for found, own in parts]


def fitted(points: Points, rule: Rule) -> Classifier:
    """There must be at least one point."""
    return _fitted(points, replace(rule, k=Rule.k, vote=Rule.vote))


_fitted = lru_cache(maxsize=3)(Classifier)
