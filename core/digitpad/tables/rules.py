"""Candidate rules in a flat view, each followed from one side of it to the other."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from digitpad.arrays import Array
from digitpad.tables.ridges import MAX_THICKNESS, Pixels, find_ridges

# Lengths are in pixels of the reduced picture.
MIN_STROKE = 9
MIN_SEED = 30
"""A ridge this long starts a path even if it touches nothing."""
SAME_RULE = 5
"""Ridges that line up to within this are pieces of one rule."""
ON_PATH = 2
SAMPLES = 48
STEPS = np.arange(0.5, SAMPLES) * 0.618034 % 1
MAX_SLOPE = 0.12
REACH = 5
"""A rule that ends this near to another meets it."""
BLANK = 0.15
"""Paper is bare where it varies by less than this share of a rule's usual contrast."""
FADE = 0.25
"""Where a rule has less than this share of its usual contrast, it has ended."""


@dataclass(frozen=True)
class Rules:
    """Level rules from top to bottom, or upright ones in the transposed view."""

    paths: Array
    """Shape (n, length): where each rule lies, or would lie if it went on."""
    contrast: Array
    """Shape (n, length): how dark it is there; 0 where it is missing."""
    blank: Array
    """Shape (n, length): True on bare paper, where not even a shadow's edge could hide it."""
    residue: Array
    """Shape (n, length): the ink on the path that is no part of any level stroke."""

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, chosen: Array) -> "Rules":
        return Rules(
            self.paths[chosen], self.contrast[chosen], self.blank[chosen], self.residue[chosen]
        )

    @cached_property
    def drawn(self) -> Array:
        """Shape (n, length): True where the rule has ink."""
        return self.contrast > 0

    @cached_property
    def _drawn_totals(self) -> Array:
        return _totals(self.drawn)

    def coverage(self, start: Array, stop: Array) -> Array:
        """The share that is drawn of each stretch; `start` and `stop` have a row for each rule."""
        return _mean(self._drawn_totals, start, stop)

    def blankness(self, start: Array, stop: Array) -> Array:
        """The share of each stretch that is bare paper."""
        return _mean(_totals(self.blank), start, stop)

    def strength(self, start: Array, stop: Array) -> Array:
        """The median contrast of what is drawn of each stretch."""
        return self._median(self.contrast, start, stop)

    def evenness(self, start: Array, stop: Array) -> Array:
        """The share of each stretch that has about the same contrast, as a printed rule has."""
        samples, usual = _sample(self.contrast, start, stop), self.strength(start, stop)[..., None]
        return np.asarray(((samples > usual / 1.5) & (samples < usual * 1.5)).mean(axis=-1))

    def roughness(self, start: Array, stop: Array) -> Array:
        """The median residue of what is drawn: nearly 0 on a rule, and high through writing."""
        return self._median(self.residue, start, stop)

    def _median(self, values: Array, start: Array, stop: Array) -> Array:
        drawn = _sample(self.drawn, start, stop)
        samples = np.sort(_sample(values, start, stop).clip(0) * drawn)
        middle = SAMPLES - 1 - drawn.sum(axis=-1, keepdims=True) // 2
        return np.take_along_axis(samples, middle, -1)[..., 0]

    def purity(self, start: Array, stop: Array) -> Array:
        """The share of each stretch that is drawn and has next to no residue."""
        return _mean(_totals(self.drawn & (self.residue < FADE * self.contrast)), start, stop)

    def contrast_at(self, at: Array) -> Array:
        """The contrast at some places on each rule; `at` has shape (n, ...)."""
        return _at(self.contrast, at)

    def blank_at(self, at: Array) -> Array:
        """Whether each of some places is bare paper."""
        return _at(self.blank, at)

    def run_lengths(self, at: Array) -> Array:
        """How long the unbroken piece is that each place lies on, or nearly on."""
        near = cv2.dilate(self.drawn.view(np.uint8), np.ones((1, REACH), np.uint8))
        near[:, [0, -1]] = 0
        bounds = np.concatenate([[0], np.flatnonzero(np.diff(near.ravel())) + 1, [near.size]])
        places = np.arange(len(self))[:, None] * near.shape[1] + at.astype(int)
        run = np.searchsorted(bounds, places, side="right") - 1
        return np.asarray(np.diff(bounds)[run] * (run % 2))

    def reaches(self, at: Array, within: int = REACH) -> Array:
        """Whether each rule has ink near each of its places."""
        return self.coverage(at - within, at + within + 1) > 0


def _at(values: Array, at: Array) -> Array:
    count, length = values.shape
    starts = np.arange(0, count * length, length).reshape(-1, *[1] * (at.ndim - 1))
    return np.asarray(values.take(starts + np.minimum(np.maximum(at.astype(int), 0), length - 1)))


def _sample(values: Array, start: Array, stop: Array) -> Array:
    """Values spread over each stretch by the golden ratio, so as not to alias with the cells."""
    return _at(values, start[..., None] + (stop - start)[..., None] * STEPS)


def _totals(values: Array) -> Array:
    """Prefix sums along each row, which give the share of any stretch in one step."""
    return np.diff(cv2.integral(values.view(np.uint8)), axis=0)


def _mean(totals: Array, start: Array, stop: Array) -> Array:
    rule, last = np.arange(len(totals))[:, None], totals.shape[1] - 1
    start, stop = (np.minimum(np.maximum(end, 0), last).astype(int) for end in (start, stop))
    return np.asarray((totals[rule, stop] - totals[rule, start]) / np.maximum(stop - start, 1))


def crossings(level: Rules, upright: Rules) -> tuple[Array, Array]:
    """The x and y at which the paths cross, each of shape (level rules, upright rules)."""
    row, column = np.ogrid[: len(level), : len(upright)]
    y = level.paths[:, [level.paths.shape[1] // 2]]
    for _ in range(2):
        x = upright.paths[column, np.rint(y).astype(int)]
        y = level.paths[row, np.rint(x).astype(int)]
    return x, y


def find_rules(flat: Array, inside: Array) -> tuple[Rules, Rules]:
    """The level and the upright rules of a flat view of density, where it is `inside`."""
    views = [
        cv2.GaussianBlur(view, (5, 3), 1.1, sigmaY=0.8) for view in (flat, cv2.transpose(flat))
    ]
    opened = [_open(view) for view in views]
    level = find_ridges(opened[0]) * inside
    upright = find_ridges(opened[1]) * cv2.transpose(inside.view(np.uint8))
    return _trace(views[0], opened[0], level, upright), _trace(views[1], opened[1], upright, level)


def _open(view: Array) -> Array:
    """A morphological opening along the rules takes away writing and the rules that cross them."""
    opened = cv2.morphologyEx(view, cv2.MORPH_OPEN, np.ones((1, MIN_STROKE), np.uint8))
    return cv2.filter2D(opened, -1, np.full((1, 3), 1 / 3))  # four times as fast as `blur`


def _trace(view: Array, opened: Array, ridges: Array, crossing: Array) -> Rules:
    """Start a path at each ridge that is long or touches a crossing rule, and measure along it."""
    pixels = Pixels.of(ridges)
    count = np.bincount(pixels.label)
    x, y, contrast = (
        np.bincount(pixels.label, values) / count
        for values in (pixels.x, pixels.y, ridges[pixels.y, pixels.x])
    )
    longest = np.argsort(-count, kind="stable")
    paths, seeds = _link(pixels, longest[count[longest] >= MIN_SEED], ridges.shape[1])

    touches = np.bincount(pixels.label, _near_long_ridges(crossing)[pixels.x, pixels.y]) > 0
    short = longest[(touches & (count >= MIN_STROKE) & (count < MIN_SEED))[longest]]
    short = short[(np.abs(paths[:, x[short].astype(int)] - y[short]) > ON_PATH).all(axis=0)]
    short = short[np.unique(y[short] // (ON_PATH + 1), return_index=True)[1]]
    paths = np.vstack([paths, np.broadcast_to(y[short, None], (len(short), paths.shape[1]))])
    usual = contrast[np.append(seeds, short), None]

    at = np.rint(paths).astype(np.int32) * paths.shape[1] + np.arange(paths.shape[1])
    found = cv2.dilate(ridges, np.ones((2 * ON_PATH + 1, 1), np.uint8)).take(at)
    across = np.ones((2 * SAME_RULE - 1, 1), np.uint8)
    steepness = cv2.morphologyEx(opened, cv2.MORPH_GRADIENT, across).take(at)
    found *= found >= FADE * usual
    if len(paths):
        # A thick crossing rule hides the ridge: the path is as dark there, but flat across.
        along = np.ones((1, MAX_THICKNESS + 6), np.uint8)
        dark = cv2.morphologyEx(opened.take(at), cv2.MORPH_BLACKHAT, along) < BLANK * usual
        hidden = dark & (np.maximum(found, steepness) < usual / 2)
        found = np.where(hidden, cv2.morphologyEx(found, cv2.MORPH_CLOSE, along), found)
    blank = (steepness < BLANK * usual) & (found == 0)
    rules = Rules(paths, found, blank, view.take(at) - opened.take(at))
    return rules[np.argsort(paths.mean(axis=1))]


def _near_long_ridges(ridges: Array) -> Array:
    wide = cv2.dilate((ridges > 0).view(np.uint8), np.ones((2 * REACH + 1, 1), np.uint8))
    return cv2.morphologyEx(wide, cv2.MORPH_OPEN, np.ones((1, MIN_SEED + 1), np.uint8))


def _link(pixels: Pixels, labels: Array, length: int) -> tuple[Array, Array]:
    """Link level ridges that continue each other, in the order given, across gaps of any length.

    Returns the paths, and the ridge that each began with.
    """
    along = np.arange(length)
    paths, known = np.empty((len(labels), length)), np.zeros((len(labels), length), bool)
    seeds: list[int] = []
    order = np.argsort(pixels.label.astype(np.int64) * length + pixels.x)
    bounds = np.append(0, np.bincount(pixels.label).cumsum())
    for label in labels:
        # The last few pixels bend towards whatever the ridge runs into.
        own = order[bounds[label] + REACH : bounds[label + 1] - REACH]
        x, y = pixels.x[own], pixels.y[own]
        if np.ptp(y) > 1 + MAX_SLOPE * (x[-1] - x[0]):
            continue
        probes = [0, len(x) // 2, -1]
        distances = np.abs(paths[: len(seeds), x[probes]] - y[probes]).min(axis=1)
        rule = int(distances.argmin()) if seeds else 0
        if not seeds or distances[rule] > SAME_RULE:
            rule = len(seeds)
            seeds.append(label)
        new = ~known[rule, x]
        paths[rule, x[new]], known[rule, x] = y[new], True
        paths[rule] = np.interp(along, along[known[rule]], paths[rule, known[rule]])
    return paths[: len(seeds)], np.array(seeds, int)
