"""Where a picture has straight lines, and the smooth warp that makes them level and upright."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.arrays import Array
from digitpad.tables.ridges import Pixels, find_ridges

SEGMENT_LENGTH = 24
MIN_RULE_LENGTH = 45
MIN_EVIDENCE = 3.5
MAX_SLOPE = 0.85
BLOCK = 8
MARGIN = 24
MESH_STEP = 16

# Powers of the distance along and across a rule: tilt, then perspective, then curl.
POWERS = np.array([(1, 0), (1, 1), (2, 0), (2, 1), (1, 2), (3, 0), (3, 1), (4, 0)])
PENALTIES = np.array([1e-4, 1e-3, 1e-2, 3e-2, 3e-2, 3e-2, 1e-1, 1e-1])


@dataclass(frozen=True)
class Segments:
    """Short straight pieces of ridges."""

    centres: Array
    """Shape (n, 2): along the ridge and across it, so x and y for a level one."""
    slopes: Array
    reach: Array
    """The length of the whole ridge that each is a piece of."""

    def __getitem__(self, chosen: Array) -> "Segments":
        return Segments(self.centres[chosen], self.slopes[chosen], self.reach[chosen])


def find_segments(density: Array) -> Segments:
    """Cut ridges into pieces, fit a line to each by least squares, and keep the straight ones."""
    pixels = Pixels.of(find_ridges(cv2.GaussianBlur(density, (9, 5), 2.0, sigmaY=1.0)))
    reach = np.bincount(pixels.label)[pixels.label]
    long = reach >= SEGMENT_LENGTH // 2
    x, y = pixels.x[long].astype(float), pixels.y[long].astype(float)
    keys = pixels.label[long] * np.int64(density.shape[1]) + pixels.x[long] // SEGMENT_LENGTH
    _, piece, count = np.unique(keys, return_inverse=True, return_counts=True)

    def mean(values: Array) -> Array:
        return np.bincount(piece, values) / count

    centres = np.column_stack([mean(x), mean(y)])
    x, y = x - centres[piece, 0], y - centres[piece, 1]
    slopes = mean(x * y) / (mean(x * x) + 1e-9)
    straight = mean((y - slopes[piece] * x) ** 2) < 0.25
    kept = straight & (count >= SEGMENT_LENGTH // 2) & (np.abs(slopes) < MAX_SLOPE)
    return Segments(centres, slopes, mean(reach[long]))[kept]


@dataclass(frozen=True)
class Warp:
    """A flat view of part of a picture, in which the rules are level and upright."""

    mesh: Array
    """Shape (height, width, 2): the picture's x and y for each pixel of the flat view."""

    def flatten(self, density: Array) -> Array:
        """The flat view of a picture."""
        x, y = cv2.split(self.mesh)
        return cv2.remap(density, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def inside(self, shape: tuple[int, ...]) -> Array:
        """Which pixels of the flat view lie in a picture of this shape."""
        return cv2.inRange(self.mesh, np.array([-1.0, -1.0]), np.array(shape[::-1], float)) > 0

    def to_picture(self, points: Array) -> Array:
        """Map x and y in the flat view, shape (..., 2), to the picture."""
        nearest = np.rint(points).clip(0, np.array(self.mesh.shape[1::-1]) - 1).astype(int)
        return np.asarray(self.mesh[nearest[..., 1], nearest[..., 0]] + (points - nearest))


class Cluster(NamedTuple):
    """Straight lines that lie close together."""

    level: Segments
    upright: Segments
    points: Array
    """Shape (n, 2): the x and y of all their segments."""

    def surrounds(self, points: Array) -> Array:
        low, high = self.points.min(axis=0) - MARGIN, self.points.max(axis=0) + MARGIN
        return np.asarray(((points > low) & (points < high)).all(axis=1))


def find_clusters(density: Array) -> list[Cluster]:
    """Those that could hold a table. The smallest is first, so a desk comes after what is on it."""
    level = find_segments(density)
    # A long line counts in full, and the top of a small box in part.
    evidence = np.interp(level.reach, (MIN_RULE_LENGTH / 3, MIN_RULE_LENGTH), (0, 1))
    if evidence.sum() < MIN_EVIDENCE:
        return []
    upright = find_segments(cv2.transpose(density))
    points = np.concatenate([level.centres, upright.centres[:, ::-1]])
    column, row = (points // BLOCK).astype(int).T
    blocks = np.zeros(np.array(density.shape) // BLOCK + 1, np.uint8)
    blocks[row, column] = 1
    clusters = cv2.connectedComponents(cv2.dilate(blocks, np.ones((5, 7), np.uint8)))[1]
    cluster = clusters[row, column]
    of_level, of_upright = np.split(cluster, [len(level.slopes)])
    found = (
        Cluster(level[of_level == label], upright[of_upright == label], points[cluster == label])
        for label in np.flatnonzero(np.bincount(of_level, evidence) >= MIN_EVIDENCE)
    )
    return sorted(found, key=lambda each: np.ptp(each.points, axis=0).prod())


def fit_warp(cluster: Cluster) -> Warp:
    """Fit flat coordinates as polynomials that are constant along the segments, and invert them."""
    level, upright, points = cluster
    low, high = points.min(axis=0), points.max(axis=0)
    centre, scale = (low + high) / 2, max((high - low).max() / 2, 100)
    limit = (high - low) / 2 / scale + 0.5
    order = np.argsort(level.slopes)
    weights = np.cumsum(_weights(level)[order])
    tilt = level.slopes[order[np.searchsorted(weights, weights[-1] / 2)]]
    down = _fit_field((level.centres - centre) / scale, level, tilt)
    across = _fit_field((upright.centres - centre[::-1]) / scale, upright, -tilt)

    def shift(at: Array) -> Array:
        at = at.clip(-limit, limit)
        return np.stack([_terms(at[..., ::-1]) @ across, _terms(at) @ down], axis=-1)

    own = (points - centre) / scale
    flat = (own - shift(own)) * scale
    margin = MARGIN + SEGMENT_LENGTH / 2
    u, v = (np.arange(a.min() - margin, a.max() + margin + MESH_STEP, MESH_STEP) for a in flat.T)
    target = np.stack(np.meshgrid(u, v), axis=-1) / scale
    found = target
    for _ in range(8):  # Fixed-point iteration, damped so that it converges at a steep tilt.
        found = 0.25 * found + 0.75 * (target + shift(found))
    mesh = (found * scale + centre).astype(np.float32)
    half = MESH_STEP // 2
    return Warp(cv2.resize(mesh, None, fx=MESH_STEP, fy=MESH_STEP)[half:-half, half:-half].copy())


def _weights(segments: Segments) -> Array:
    """Long ridges are rules; short ones are as often strokes of writing."""
    return np.asarray(np.minimum(segments.reach / 100, 1) ** 2)


def _terms(at: Array) -> Array:
    along, across = [np.ones(at.shape[:-1])], [np.ones(at.shape[:-1])]
    for _ in range(POWERS.max()):
        along.append(along[-1] * at[..., 0])
        across.append(across[-1] * at[..., 1])
    return np.stack([along[i] * across[j] for i, j in POWERS], axis=-1)


def _fit_field(at: Array, segments: Segments, tilt: float) -> Array:
    """Ridge regression of the slopes, reweighted (IRLS, Tukey's biweight) to ignore writing."""
    step = 1e-3 * np.column_stack([np.ones(len(at)), segments.slopes])
    design = (_terms(at + step) - _terms(at - step)) / 2e-3
    prior = tilt * np.eye(len(POWERS))[0]
    fitted, penalties = prior, np.diag(10 * PENALTIES)
    for cutoff in (0.3, 0.2, 0.15, 0.1, 0.08):
        residuals = (segments.slopes - design @ fitted) / cutoff
        weighted = design.T * (_weights(segments) * (1 - residuals**2).clip(0) ** 2)
        fitted = np.linalg.solve(
            weighted @ design + penalties, weighted @ segments.slopes + penalties @ prior
        )
    return np.asarray(fitted)
