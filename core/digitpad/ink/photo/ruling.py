"""Tell printed rules, frames and boxes from straight strokes of the pen, and remove them."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from digitpad.arrays import Array
from digitpad.ink.blobs import Blobs, bounds, grown, pen_width
from digitpad.ink.photo.lines import Line, find_lines

_MOST_BOXES = 200


@dataclass(frozen=True)
class _Writing:
    """What is left beside some lines, if it is more than crumbs."""

    box: tuple[int, int, int, int]
    width: float
    depth: float

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]


def remove_ruling(depth: Array, sheet: Array) -> None:
    """Clear print from `depth`, in place. Paper is 0, and `sheet` is False where a rule may end."""
    lines, inked = _long_lines(depth), np.count_nonzero(depth)
    if rules := _rules_among(lines, sheet):
        _erase(_with_joined(rules, lines), depth)
        _remove_leftovers(depth, sheet, rules)
    _remove_boxes(depth)
    if lines:
        unchanged = np.count_nonzero(depth) == inked
        _remove_single_lines(lines if unchanged else _long_lines(depth), depth, sheet)


def _long_lines(depth: Array) -> list[Line]:
    level = find_lines(depth, False, 0.45 * depth.shape[1])
    return level + find_lines(depth, True, (0.5 if level else 0.6) * len(depth))


def _remove_boxes(depth: Array) -> None:
    blobs = Blobs.of(depth > 0)
    # A frame is hollow, and its outline alone accounts for much of it.
    hollow = (np.minimum(blobs.widths, blobs.heights) >= 16) & (
        blobs.areas < 0.6 * blobs.widths * blobs.heights
    )
    for index in np.flatnonzero(hollow)[np.argsort(-blobs.extents[hollow])][:_MOST_BOXES]:
        window = blobs.window(index, margin=2)
        own = blobs.labels[window] == index + 1
        if _encloses_much(own):
            _remove_box(depth[window], own)


def _remove_single_lines(lines: list[Line], depth: Array, sheet: Array) -> None:
    """A line to write on, or what a crop has left of a frame."""
    if lines and (writing := _writing_beside(lines, depth)):
        lone = not any(line.upright for line in lines)
        printed = [line for line in lines if _is_print(line, writing, sheet, lone)]
        _erase(_with_joined(printed, lines), depth)
    elif len(lines) == 1 and _is_rule(lines[0], sheet, 80) and depth.shape[1] > 0.5 * len(depth):
        # A margin or a fold on blank paper. The crop of a 1 is narrower.
        _erase(lines, depth)


def _with_joined(printed: list[Line], lines: list[Line]) -> list[Line]:
    """A line that meets a printed one at a corner is another side of the same frame."""
    joined = [
        line
        for line, other in product(lines, printed)
        if line.upright != other.upright
        and line.is_like(other.width, other.depth)
        and np.abs(line.ends[:, None] - other.ends).max(axis=2).min() < 0.08 * line.length
    ]
    return list(dict.fromkeys(printed + joined))


def _rules_among(lines: list[Line], sheet: Array) -> list[Line]:
    """All the printed ones, if there are enough side by side to show that the paper is ruled."""
    for upright, least, slenderness in ((False, 2, 25), (True, 3, 60)):
        family = [line for line in lines if line.upright == upright]
        rules = [line for line in family if _is_rule(line, sheet, slenderness)]
        if len(rules) < least:
            # Rules fade in poor light, and then stop short of the edge.
            rules = [line for line in family if line.length > 60 * line.width]
            least += 2
        if len(rules) >= least:
            width, depth = np.median([(rule.width, rule.depth) for rule in rules], axis=0)
            return [
                line
                for line in lines
                if line in rules
                or _runs_through(line, sheet)
                or (line.is_like(width, depth) and _ends_off_sheet(line, sheet).any())
            ]
    return []


def _remove_leftovers(depth: Array, sheet: Array, rules: list[Line]) -> None:
    """Rules that a corner cuts short, and the crumbs of those too faint to follow."""
    width = float(np.median([rule.width for rule in rules]))
    level = float(np.quantile([rule.depth for rule in rules], 0.8))
    for upright in (False, True):
        for line in find_lines(depth, upright, 0.08 * max(depth.shape)):
            if line.is_like(width, level) and _ends_off_sheet(line, sheet).any():
                line.erase(depth)
    reach = int(width) + 1
    groups = Blobs.of(grown(depth > 0, reach))
    off_sheet = grown(~np.pad(sheet[1:-1, 1:-1], 1), 2)
    stout = np.minimum(groups.widths, groups.heights) > 0.2 * groups.extents + 2 * reach
    if not any(rule.upright for rule in rules):
        stout |= groups.heights > groups.widths
    heavy = groups.sums(depth) > 1.6 * width * level * (groups.extents - 2 * reach)
    shaped = (
        (stout | heavy) & (groups.heights > 10 * width + 2 * reach) & (groups.sums(off_sheet) == 0)
    )
    deep = groups.sums(depth > 1.5 * level + 0.04) > 4 * width**2
    if (deep & (groups.extents > 6 * width + 2 * reach)).any() or shaped.any():
        # There is writing, so its signs and points are kept too.
        shaped |= heavy | (groups.peaks(depth) > 1.5 * level + 0.04)
    depth[~groups.mask(shaped)] = 0


def _ends_off_sheet(line: Line, sheet: Array) -> Array:
    """For each end, whether the line would leave the sheet if it went on a little."""
    first, last = line.ends
    onward = (last - first) / line.length * (0.06 * sheet.shape[not line.upright] + 2)
    steps = np.linspace(0, 1, 12)[:, None] * onward
    beyond = np.rint([first - steps, last + steps]).astype(int)
    inside = ((beyond >= 0) & (beyond < sheet.shape[::-1])).all(axis=2)
    beyond[~inside] = 0
    return np.asarray((~inside | ~sheet[beyond[..., 1], beyond[..., 0]]).any(axis=1))


def _runs_through(line: Line, sheet: Array) -> bool:
    return bool(_ends_off_sheet(line, sheet).all()) and line.length > 25 * line.width


def _is_rule(line: Line, sheet: Array, slenderness: int) -> bool:
    """False for the top and bottom bars of a tightly cropped, square digit."""
    inner = 0.07 < line.across.mean() / sheet.shape[line.upright] < 0.93
    return bool(inner and _runs_through(line, sheet) and line.length > slenderness * line.width)


def _is_print(line: Line, writing: _Writing, sheet: Array, lone: bool) -> bool:
    """It passes the writing at both ends, and is another pen's or too long for a digit's bar."""
    start, stop = writing.box[line.upright :: 2]
    overshoot = min(start - line.along[0], line.along[-1] - stop)
    if overshoot < 0.07 * line.length or line.length < 20 * line.width:
        return False
    length = line.length / writing.height * (1.3 if _runs_through(line, sheet) else 1)
    if line.is_like(writing.width, writing.depth):
        return lone and length > 1.7
    return length > 1.35


def _encloses_much(own: Array) -> bool:
    """A quick test for a box: ink on all four sides of most of the window, corners included."""
    within = np.ones_like(own)
    for axis in (0, 1):
        within &= np.maximum.accumulate(own, axis)
        within &= np.flip(np.maximum.accumulate(np.flip(own, axis), axis), axis)
    return bool(within.mean() > 0.55)


def _remove_box(depth: Array, own: Array) -> None:
    """Remove the blob's straight lines if they make a box, or a row of them, round writing."""
    drawn = depth * own
    level = find_lines(drawn, False, 0.55 * own.shape[1])
    upright = find_lines(drawn, True, 0.5 * own.shape[0]) if len(level) > 1 else []
    if len(upright) < 2:
        return
    level.sort(key=lambda line: line.across.mean())
    upright.sort(key=lambda line: line.across.mean())
    sides = [level[0], level[-1], upright[0], upright[-1]]
    size = min(side.length for side in sides)
    for (row, bar), (column, post) in product(enumerate(sides[:2]), enumerate(sides[2:])):
        if np.hypot(*(bar.ends[column] - post.ends[row])) > 0.2 * size + 2 * bar.width:
            return
    walls = [
        line
        for line in level[1:-1] + upright[1:-1]
        if line.length > 0.9 * sides[2 * line.upright].length
        and line.is_like(sides[0].width, sides[0].depth)
    ]
    writing = _writing_beside(sides + walls, depth, smallest=0.2 * size / (1 + len(walls)))
    if writing:
        # A square zero with a slash is one pen and one blob, from top to bottom.
        slashed = writing.height > 0.8 * sides[2].length and not depth[~own].any()
        if slashed and sides[0].is_like(writing.width, writing.depth):
            return
    elif sides[0].length < 0.8 * sides[2].length or size < 35 * sides[0].width:
        return
    _erase(sides + walls, depth)
    _remove_corners(depth, own, sides[:2], size)


def _remove_corners(depth: Array, own: Array, bars: list[Line], size: int) -> None:
    """Rounded corners are no part of a straight line."""
    crumbs = Blobs.of(own & (depth > 0))
    middles = (crumbs.boxes[:, :2] + crumbs.boxes[:, 2:]) / 2
    corners = np.concatenate([bar.ends for bar in bars])
    near = np.linalg.norm(middles[:, None] - corners, axis=2).min(axis=1) < 0.2 * size
    depth[crumbs.mask(near & (crumbs.extents < 0.25 * size))] = 0


def _writing_beside(lines: list[Line], depth: Array, smallest: float = 0) -> _Writing | None:
    rest = depth.copy()
    _erase(lines, rest)
    blobs = Blobs.of(rest > 0)
    masses = blobs.sums(rest)
    smallest = max(smallest, 6, 3 * max(line.width for line in lines))
    large = blobs.heights >= smallest
    if not large.any():
        return None
    mask = blobs.mask(large & (masses > 0.3 * masses[large].max()))
    level = float(np.quantile(rest[mask], 0.8))
    return _Writing(bounds(mask), 1.15 * pen_width(mask & (rest > level / 2)), level)


def _erase(lines: list[Line], depth: Array) -> None:
    # Twice, because where two lines cross each is at first kept for the other's sake.
    for line in lines + lines if len({line.upright for line in lines}) > 1 else lines:
        line.erase(depth)
