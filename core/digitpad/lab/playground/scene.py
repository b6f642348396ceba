"""Everything that the playground draws for some points under one rule."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from digitpad.arrays import Array
from digitpad.lab.playground.geometry import ball, borders, from_polar, mesh, to_polar
from digitpad.lab.playground.layers import Layers
from digitpad.lab.playground.points import Place, Points, View
from digitpad.lab.playground.rule import Rule
from digitpad.progress import Progress, in_batches, silent
from digitpad.recognition.settings import MAX_K
from digitpad.search.knn import KNN
from digitpad.search.neighbours import Neighbours

REGION_CELLS = 160
VORONOI_CELLS = 560
WARP_CELLS = 100
_PLACES_AT_ONCE = 8192


@dataclass(frozen=True)
class Regions:
    """A grid over a view, row by row from the bottom."""

    view: View
    classes: Array
    shares: Array
    """The winner's share of the vote, or its probability."""

    def paint(self, colours: Array) -> Array:
        """RGBA pixels from a colour per class: the surer, the less transparent."""
        opacity = (110 * self.shares**2).astype(np.uint8)
        return np.dstack([colours.astype(np.uint8)[self.classes], opacity])


@dataclass(frozen=True)
class Warp:
    """The plane as the classifier is given it, after the polar transform or the hidden layer."""

    axes: tuple[str, str]
    xy: Array
    mesh: Array
    """Where straight lines went: (lines, steps, 2), with NaN where a line is cut."""
    regions: Regions


@dataclass(frozen=True)
class Scene:
    regions: Regions
    accuracy: float
    """On the points themselves."""
    warp: Warp | None


@dataclass(frozen=True)
class PointAnswer:
    label: int
    share: float
    neighbours: Array
    """The rows of the points that voted."""
    ball: Array
    """The outline of the smallest Lp ball that holds them."""


def _coordinates(xy: Array, points: Points, polar: bool) -> Array:
    return to_polar(xy, points.view.centre) if polar else xy


@lru_cache(maxsize=3)
def _fit_knn(points: Points, p: float, polar: bool) -> KNN:
    return KNN(metric="minkowski", p=p).fit(_coordinates(points.xy, points, polar), points.labels)


def _nearest(coordinates: Array, points: Points, p: float, polar: bool, k: int) -> Neighbours:
    return _fit_knn(points, p, polar).search(coordinates, min(k, len(points)))


@lru_cache(maxsize=1)
def _survey(points: Points, p: float, polar: bool) -> Neighbours:
    """The neighbours of the grid and then of the points, so that a new k needs only a vote.

    Only what a vote reads is kept, which is a third of it.
    """
    places = np.vstack([points.view.grid(REGION_CELLS), points.xy])
    found = _nearest(_coordinates(places, points, polar), points, p, polar, MAX_K)
    return replace(found, rows=found.rows[:, :0].copy(), codes=found.codes.astype(np.uint8))


def voronoi(points: Points, p: float, polar: bool, progress: Progress = silent) -> Array:
    """A fine grid that is True on the borders between the points' cells. Slower than `draw`."""
    places = _coordinates(points.view.grid(VORONOI_CELLS), points, polar)
    batches = in_batches(len(places), _PLACES_AT_ONCE, progress)
    owners = np.vstack([_nearest(places[rows], points, p, polar, 1).rows for rows in batches])
    return borders(owners.reshape(VORONOI_CELLS, -1))


@lru_cache(maxsize=8)
def _fit_layers(points: Points, width: int, relu: bool, polar: bool) -> Layers:
    return Layers(_coordinates(points.xy, points, polar), points.labels, width, relu)


def _layers(points: Points, rule: Rule) -> Layers:
    return _fit_layers(points, rule.width if rule.model == "network" else 0, rule.relu, rule.polar)


def _lift(xy: Array, points: Points, rule: Rule) -> Array:
    coordinates = _coordinates(xy, points, rule.polar)
    return coordinates if rule.model == "knn" else _layers(points, rule).lift(coordinates)


def _decide(lifted: Array, points: Points, rule: Rule) -> tuple[Array, Array]:
    if rule.model == "knn":
        winners = _nearest(lifted, points, rule.p, rule.polar, rule.k).vote(rule.vote)
        return winners.labels, winners.shares
    return _layers(points, rule).decide(lifted)


def _warp(points: Points, rule: Rule) -> Warp | None:
    """None where the plane is used as it is, or goes to more than two dimensions."""
    hidden = rule.model == "network"
    if not (rule.width == 2 if hidden else rule.polar):
        return None
    xy = _lift(points.xy, points, rule)
    lines = mesh(points.view)
    warped = _lift(lines.reshape(-1, 2), points, rule).reshape(lines.shape)
    if rule.polar:  # the angle jumps by a whole turn where a line crosses the negative x axis
        angles = to_polar(lines.reshape(-1, 2), points.view.centre)[:, 1].reshape(len(lines), -1)
        warped[:, 1:][np.abs(np.diff(angles)) > np.pi / 2] = np.nan
    view = View.around(xy)
    classes, shares = _decide(view.grid(WARP_CELLS), points, rule)
    regions = Regions(view, classes.reshape(WARP_CELLS, -1), shares.reshape(WARP_CELLS, -1))
    axes = ("hidden unit 1", "hidden unit 2") if hidden else ("radius", "angle, radians")
    return Warp(axes, xy, warped, regions)


@lru_cache(maxsize=1)
def draw(points: Points, rule: Rule) -> Scene:
    """There must be at least one point."""
    if rule.model == "knn":
        classes, _, shares = _survey(points, rule.p, rule.polar).first(rule.k).vote(rule.vote)
    else:
        places = np.vstack([points.view.grid(REGION_CELLS), points.xy])
        classes, shares = _decide(_lift(places, points, rule), points, rule)
    cells, square = REGION_CELLS**2, (REGION_CELLS, REGION_CELLS)
    return Scene(
        Regions(points.view, classes[:cells].reshape(square), shares[:cells].reshape(square)),
        float(np.mean(classes[cells:] == points.labels)),
        _warp(points, rule),
    )


def ask(points: Points, rule: Rule, star: Place) -> PointAnswer:
    """Classify one place. There must be at least one point."""
    lifted = _lift(np.array([star], float), points, rule)
    (label,), (share,) = _decide(lifted, points, rule)
    if rule.model != "knn":
        return PointAnswer(int(label), float(share), np.empty(0, int), np.empty((0, 2)))
    found = _nearest(lifted, points, rule.p, rule.polar, rule.k)
    outline = ball(lifted[0], found.distances[0, -1], rule.p)
    if rule.polar:
        outline = from_polar(outline, points.view.centre)
    return PointAnswer(int(label), float(share), found.rows[0], outline)
