"""A blocked layout: byte vectors interleaved 32 to a panel, so that SIMD measures 32 at once.

    |x - q|^2 = |x|^2 + x.(-2q) + |q|^2

The sum is taken a run of features at a time and only grows, so a panel is left as soon as all of
its vectors are too far (early abandoning).
"""

import numpy as np

from digitpad.arrays import Array
from digitpad.jit import inlined_step, step
from digitpad.search.simd import Lanes, below, fill, load, pair_sums, total, view, widen

PANEL = 32
RUN = 32
MAX_WIDTH = 16384
"""Squared distances between wider vectors could overflow int32."""

FAR = 2**31 - 1

_PAIRS = 2 * PANEL


def runs_in(width: int) -> int:
    return -(-width // RUN)


def interleave(points: Array) -> tuple[Array, Array]:
    """(n, d) uint8 to panels (p, feature pairs, 32, 2) and squared norms (p, runs, 32)."""
    count, runs = -(-len(points) // PANEL), runs_in(points.shape[1])
    filled = np.zeros((count * PANEL, runs * RUN), np.uint8)
    filled[: len(points), : points.shape[1]] = points
    filled[len(points) :] = filled[len(points) - 1]  # spare places must not keep a panel in play
    pairs = filled.view(np.int16).reshape(count, PANEL, -1).transpose(0, 2, 1)
    in_runs = filled.reshape(count, PANEL, runs, RUN).astype(np.float32)  # exact at this size
    norms = np.einsum("pnrf,pnrf->prn", in_runs, in_runs).astype(np.int32)
    return np.ascontiguousarray(pairs).view(np.uint8).reshape(count, -1, PANEL, 2), norms


@step
def prepare_query(point: Array, doubled: Array, norms: Array) -> None:
    """Write -2q as int16, and |q|^2 up to the end of each run. `doubled` starts as zeros."""
    so_far = 0
    for at in range(len(point)):
        doubled[at] = -2 * point[at]
        so_far += np.int32(point[at]) * point[at]
        norms[at // RUN] = so_far


@inlined_step
def _products(pairs: Lanes, doubled: Array, at: int) -> Lanes:
    """Each vector's pair of features times the query's, summed."""
    both = total(view(load(doubled, at, 2), np.int32))
    return pair_sums(widen(pairs, np.int32) * widen(view(fill(both, PANEL), np.int16), np.int32))


@inlined_step
def measure(
    panels: Array, norms: Array, panel: int, doubled: Array, query_norms: Array, bound: int
) -> tuple[int, Lanes]:
    """A mask of the vectors whose squared distance is below `bound` and, if any are, all 32."""
    runs = len(query_norms)
    sums = fill(np.int32(0), PANEL)
    near = 0
    for run in range(runs):
        first = panel * runs + run
        sums = sums + load(norms, first * PANEL, PANEL)
        for pair in range(RUN // 2):
            x = load(panels, (first * RUN + 2 * pair) * PANEL, _PAIRS)
            sums = sums + _products(x, doubled, run * RUN + 2 * pair)
        near = below(sums, fill(np.int32(bound - query_norms[run]), PANEL))
        if not near:
            break
    return near, sums + fill(query_norms[runs - 1], PANEL)


@inlined_step
def screen_for_two(
    panels: Array,
    norms: Array,
    panel: int,
    doubled: Array,
    query_norms: Array,
    queries: tuple[int, int],
    bounds: tuple[int, int],
) -> tuple[int, int]:
    """The masks of `measure` for two queries, which share the cost of widening the bytes."""
    runs, (a, b) = query_norms.shape[1], queries
    sums_a = sums_b = fill(np.int32(0), PANEL)
    near_a = near_b = 0
    for run in range(runs):
        first = panel * runs + run
        own = load(norms, first * PANEL, PANEL)
        sums_a, sums_b = sums_a + own, sums_b + own
        for pair in range(RUN // 2):
            x = load(panels, (first * RUN + 2 * pair) * PANEL, _PAIRS)
            sums_a = sums_a + _products(x, doubled, (a * runs + run) * RUN + 2 * pair)
            sums_b = sums_b + _products(x, doubled, (b * runs + run) * RUN + 2 * pair)
        near_a = below(sums_a, fill(np.int32(bounds[0] - query_norms[a, run]), PANEL))
        near_b = below(sums_b, fill(np.int32(bounds[1] - query_norms[b, run]), PANEL))
        if not near_a | near_b:
            break
    return near_a, near_b
