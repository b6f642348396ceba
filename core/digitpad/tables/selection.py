"""Tell a table's rules from writing, creases and the paper's own lines."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from digitpad.arrays import Array
from digitpad.tables.lattice import MIN_CELL, Lattice
from digitpad.tables.rules import MIN_SEED, REACH, Rules

MAX_ROUGHNESS = 0.12
"""As a share of its contrast, a solid rule has up to 0.04, and a column of digits 0.15 or more."""
FAINTEST = 0.13
"""A line with less than this share of the rules' contrast is a crease or shows through."""
ARMS = np.outer((-1, 1), np.arange(3, 8))
"""Offsets along a rule to either side of a crossing."""


def choose_rules(candidates: Lattice, free: Array, columns: Array) -> Array:
    """The level rules that belong with these upright ones, from the top down."""
    if len(columns) < 2:
        return columns[:0]
    rules, x, joints = candidates.level, candidates.x[:, columns], free[:, columns]
    first, last, y = x[:, :1], x[:, -1:], candidates.y[:, columns].mean(axis=1)
    coverage = rules.coverage(first, last)[:, 0] * (joints.sum(axis=1) >= 2)
    strength, evenness = rules.strength(first, last)[:, 0], rules.evenness(first, last)[:, 0]

    # Writing that lines up from cell to cell stops short of the rules between the cells.
    arms = rules.contrast_at(x[..., None, None] + ARMS).min(axis=3) > 0.35 * strength[:, None, None]
    boxes = (arms.any(axis=2).mean(axis=1) > 0.9) & (evenness > 0.6)
    arms[:, 0, 0] = arms[:, -1, 1] = True
    through = np.where(boxes, 1, arms.all(axis=2).mean(axis=1))
    tied = (joints.mean(axis=1) >= 0.45) | (joints[:, 0] & joints[:, -1])
    spans = tied & (through >= max(0.4, 1.5 / len(columns))) & (coverage >= 0.5)
    if spans.sum() < 2:
        return columns[:0]

    # In tight rows it does not stop short, but it is rough, and less even than a dotted rule.
    roughness = rules.roughness(first, last)[:, 0]
    smooth = roughness < np.maximum(MAX_ROUGHNESS * strength, 3 * roughness[spans].min())
    smooth |= (evenness >= 0.75) & (coverage >= 0.95)
    spans &= smooth
    if spans.sum() < 2:
        return columns[:0]

    # The more a line differs from the best rules in contrast, the more whole it has to be.
    relative = coverage / np.sort(coverage[spans])[-1 - spans.sum() // 4]
    usual = np.median(strength[spans & (relative >= 0.9)])
    alike = smooth & (strength > 0.4 * usual) & (strength < 1.6 * usual)
    whole = (relative >= 0.8) & (np.maximum(through, evenness) >= 0.7)
    chosen = spans & whole & (strength >= FAINTEST * usual)
    chosen |= alike & spans & ((relative >= 0.8) | (through >= 0.65))
    chosen |= alike & (strength > 0.6 * usual) & _is_partial(rules, x, joints, arms, coverage)
    chosen &= ~_is_background(rules, x, strength, chosen)

    missing, extra = _out_of_step(y, _without_doubles(chosen, y, strength * coverage))
    likely = (smooth & (through >= 0.25) & (coverage >= 0.35)) | (evenness >= 0.7)
    chosen |= missing & likely & (strength < 1.3 * usual)
    chosen &= ~extra | (alike & (evenness >= 0.85))
    return _without_doubles(chosen, y, strength * coverage)


def _is_partial(rules: Rules, x: Array, joints: Array, arms: Array, coverage: Array) -> Array:
    """The rule under a merged header runs across two cells or more, and nowhere else."""
    whole = rules.coverage(x[:, :-1], x[:, 1:]) > 0.7
    pairs = whole[:, :-1] & whole[:, 1:] & arms[:, 1:-1].all(axis=2)
    pairs &= joints[:, :-2] & arms[:, :-2, 1] & joints[:, 2:] & arms[:, 2:, 0]
    length = (whole * np.diff(x)).sum(axis=1)
    alone = length > np.maximum(0.75 * coverage * (x[:, -1] - x[:, 0]), 2 * MIN_SEED)
    pieces = whole[:, 0] + (whole[:, 1:] & ~whole[:, :-1]).sum(axis=1)
    return np.asarray(pairs.any(axis=1) & alone & (pieces <= 2))


def _is_background(rules: Rules, x: Array, strength: Array, chosen: Array) -> Array:
    """A notebook's lines and moiré are fainter than a table, and run past it on both sides."""
    beyond = np.hstack([x[:, :1] - MIN_SEED, x[:, -1:] + REACH])
    passes = (rules.coverage(beyond, beyond + MIN_SEED - REACH) > 0.7).all(axis=1)
    own = strength[chosen & ~passes]
    return np.asarray(passes & (strength < (0.6 * np.median(own) if len(own) >= 2 else 0)))


def _out_of_step(y: Array, kept: Array) -> tuple[Array, Array]:
    """Where most kept rules are evenly spaced: the lines that fill a gap, and that cut a step."""
    missing, extra = np.zeros((2, len(y)), bool)
    gaps = np.diff(y[kept])
    if len(gaps) < 4:
        return missing, extra
    # A running median, since rows narrow with distance in perspective.
    pitch = np.median(sliding_window_view(np.pad(gaps, 2, "reflect"), 5), axis=1)
    steps = np.rint(gaps / pitch).astype(int)
    regular = np.abs(gaps / pitch - steps) < 0.12 * steps
    if (regular & (steps == 1)).mean() >= 0.6:
        for gap in np.flatnonzero(regular & (steps > 1) & (steps < 5)):
            places = y[kept[gap]] + gaps[gap] * np.arange(1, steps[gap]) / steps[gap]
            missing |= (np.abs(y[:, None] - places) < 0.08 * pitch[gap]).any(axis=1)
        for cut in np.flatnonzero(np.abs((gaps[:-1] + gaps[1:]) / pitch[1:] - 1) < 0.1):
            extra |= np.abs(y - y[kept[cut + 1]]) < REACH
    return missing, extra


def _without_doubles(chosen: Array, y: Array, darkness: Array) -> Array:
    """The chosen rules in order; of those too close to have cells between them, the darkest."""
    rules = np.flatnonzero(chosen)
    gaps = np.diff(np.sort(y[rules]))
    gaps = gaps[gaps >= MIN_CELL]
    closest = (
        np.clip(0.3 * np.sort(gaps)[-1 - len(gaps) // 4], MIN_CELL, 2 * MIN_CELL)
        if len(gaps)
        else MIN_CELL
    )
    near = np.abs(y[rules, None] - y[rules]) < closest
    kept = np.zeros(len(rules), bool)
    for rule in np.argsort(-darkness[rules]):
        kept[rule] = not (near[rule] & kept).any()
    return np.asarray(rules[kept][np.argsort(y[rules[kept]])])
