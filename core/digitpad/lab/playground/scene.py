"""Everything that the playground draws for some points under one rule."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from digitpad.arrays import Array
from digitpad.lab.playground.classifier import Classifier, fitted
from digitpad.lab.playground.geometry import ball, borders, mesh, outlines
from digitpad.lab.playground.points import Place, Points, View
from digitpad.lab.playground.rule import Rule
from digitpad.plots.colours import rgb
from digitpad.plots.plot import Layer, Line, Path, Plot, Raster, Scatter
from digitpad.progress import Progress, in_batches, silent
from digitpad.recognition.settings import MAX_K

REGION_CELLS = 160
DRAFT_CELLS = 40
VORONOI_CELLS = 560
WARP_CELLS = 100
_DRAFT_KS = (1, 3, 7, 19, MAX_K)
_DRAFT_POINTS = 90
_PLACES_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class Scene:
    classes: Array
    """The winner in each cell of a grid over the view, row by row from the bottom."""
    regions: Raster
    borders: Path
    errors: list[float]
    """On the training points and then, if there are any, on the test points."""
    against_k: Plot | None
    warp: Plot | None
    """The plane as the classifier is given it, after the polar transform or the hidden layer."""
    is_draft: bool


@dataclass(frozen=True)
class PointAnswer:
    label: int
    share: float
    neighbours: Array
    """The rows of the points that voted."""
    ball: Array
    """The outline of the smallest Lp ball that holds them."""


def draw(points: Points, rule: Rule, view: View | None = None, hurry: bool = False) -> Scene:
    """There must be at least one point. In a `hurry`, a new search uses a coarse grid."""
    classifier, view = fitted(points, rule), view or points.view
    is_draft = hurry and rule.model == "knn" and not classifier.has_surveyed(view)
    return _draw(classifier, rule, view, is_draft)


@lru_cache(maxsize=1)  # dragging the star changes nothing here
def _draw(classifier: Classifier, rule: Rule, view: View, is_draft: bool) -> Scene:
    points, is_knn = classifier.points, rule.model == "knn"
    if is_knn and not is_draft:
        classes, _, shares = classifier.survey(view, REGION_CELLS).first(rule.k).vote(rule.vote)
    else:
        grid = view.grid(DRAFT_CELLS if is_draft else REGION_CELLS)
        classes, shares = classifier.decide(classifier.lift(grid), rule)
    regions = _regions(points, classes, shares, view)
    classes, k = classes.reshape(regions.pixels.shape[:2]), min(rule.k, len(points))
    lines = _error_lines(classifier, rule.vote, is_draft) if is_knn else []
    errors = (
        [line.y[k - 1] for line in lines] if is_knn and not is_draft else classifier.errors(rule)
    )
    against_k = None
    if is_knn:
        mark = (k, errors[-1], f"k = {rule.k}")
        against_k = Plot("Error against k", "k", "error", lines, log_x=True, mark=mark)
    border = Path(outlines(classes, view), width=2)
    warp = _warp(classifier, rule, DRAFT_CELLS if is_draft else WARP_CELLS)
    return Scene(classes, regions, border, errors, against_k, warp, is_draft)


def ask(points: Points, rule: Rule, star: Place) -> PointAnswer:
    """Classify one place. There must be at least one point."""
    classifier = fitted(points, rule)
    lifted = classifier.lift(np.array([star], float))
    if rule.model != "knn":
        (label,), (share,) = classifier.decide(lifted, rule)
        return PointAnswer(int(label), float(share), np.empty(0, int), np.empty((0, 2)))
    found = classifier.nearest(lifted, rule.k)
    (label,), _, (share,) = found.vote(rule.vote)
    outline = classifier.places(ball(lifted[0], found.distances[0, -1], rule.p))
    return PointAnswer(int(label), float(share), found.rows[0], outline)


def voronoi(points: Points, rule: Rule, view: View, progress: Progress = silent) -> Raster:
    """The borders between the points' cells, on a fine grid. Slower than `draw`."""
    classifier = fitted(points, rule)
    places = classifier.lift(view.grid(VORONOI_CELLS))
    batches = in_batches(len(places), _PLACES_AT_ONCE, progress)
    owners = np.vstack([classifier.nearest(places[rows], 1).rows for rows in batches])
    return Raster(borders(owners.reshape(VORONOI_CELLS, -1)), view)


def plane_plot(
    points: Points,
    view: View,
    star: Place,
    scene: Scene | None = None,
    answer: PointAnswer | None = None,
    cells: Raster | None = None,
    with_tests: bool = True,
) -> Plot:
    """The borders lie above the points, where a crowd of them hides nothing."""
    training, test, colours = _scatters(points)
    names = np.array(points.classes)
    layers: list[Layer | None] = [scene.regions if scene else None, cells, training]
    layers += [test if with_tests else None, scene.borders if scene else None]
    if answer:
        near = points.xy[answer.neighbours]
        layers += [Path.spokes(star, near), Path(answer.ball, width=1.5)]
        layers.append(Scatter(near, names[points.labels[answer.neighbours]], 11, rim=1))
    fill = names[[answer.label]] if answer else None
    layers.append(Scatter(np.array([star]), fill, 28, "*", rim=1))
    return Plot(
        "Decision regions",
        *points.axes,
        layers=[layer for layer in layers if layer],
        colours=colours,
        limits=view,
        equal=not points.from_table,
    )


@lru_cache(maxsize=1)  # a view skips the layers that it has drawn already
def _scatters(points: Points) -> tuple[Scatter, Scatter, dict[str, str]]:
    names = np.array(points.classes)

    def scatter(xy: Array, labels: Array, marker: str, part: str) -> Scatter:
        return Scatter(xy, names[labels], 8, marker, name=part, ids=np.full(len(xy), part))

    used = np.union1d(points.labels, points.test_labels)
    return (
        scatter(points.xy, points.labels, "o", "training"),
        scatter(points.test_xy, points.test_labels, "^", "test"),
        {points.classes[number]: points.colours[number] for number in used},
    )


def _regions(points: Points, classes: Array, shares: Array, view: View) -> Raster:
    """The surer the classifier, the less transparent."""
    pixels = np.array([(*rgb(colour), 0) for colour in points.colours], np.uint8)[classes]
    pixels[:, 3] = 110 * shares**2
    return Raster(pixels.reshape(round(len(classes) ** 0.5), -1, 4), view)


@lru_cache(maxsize=2)
def _error_lines(classifier: Classifier, vote: str, is_draft: bool) -> list[Line]:
    ks = [
        k for k in (_DRAFT_KS if is_draft else range(1, MAX_K + 1)) if k <= len(classifier.points)
    ]
    errors = classifier.errors_against_k(ks, vote, _DRAFT_POINTS if is_draft else None)
    return [Line(name, ks, each) for name, each in zip(("training", "test"), errors, strict=False)]


def _warp(classifier: Classifier, rule: Rule, cells: int) -> Plot | None:
    """None where the plane is used as it is, or goes to more than two dimensions."""
    points, hidden = classifier.points, rule.model == "network"
    if not (rule.width == 2 if hidden else rule.polar):
        return None
    lines = mesh(points.view)
    warped = classifier.lift(lines.reshape(-1, 2)).reshape(lines.shape)
    if rule.polar:  # the angle jumps by a whole turn where a line crosses the negative x axis
        angles = classifier.coordinates(lines.reshape(-1, 2))[:, 1].reshape(len(lines), -1)
        warped[:, 1:][np.abs(np.diff(angles)) > np.pi / 2] = np.nan
    training, _, colours = _scatters(points)
    lifted = replace(training, xy=classifier.lift(points.xy), size=5, name="")
    view = View.around(lifted.xy, square=False)
    regions = _regions(points, *classifier.decide(view.grid(cells), rule), view)
    return Plot(
        "What the classifier is given",
        *(("hidden unit 1", "hidden unit 2") if hidden else ("radius", "angle, radians")),
        layers=[regions, Path.of(warped, opacity=0.25), lifted],
        colours=colours,
        limits=view,
    )
