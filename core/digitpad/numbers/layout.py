"""Sort a page's blobs of ink into lines of writing."""

from dataclasses import dataclass

import numpy as np

from digitpad.arrays import Array
from digitpad.ink.blobs import Blobs, gaps

_TALL = 0.55
_NEIGHBOURS = 4


@dataclass(frozen=True)
class TextLine:
    members: Array
    """Its blobs, from left to right."""
    digit_boxes: Array
    """The boxes of its blobs, or stacks of them, that are tall enough to be digits."""

    def band_at(self, x: float) -> tuple[float, float]:
        """The top and bottom of the digits near x: a line may climb, and its size may drift."""
        near = self._nearest(x, 2)
        return float(near[:, 1].mean()), float(near[:, 3].mean())

    def height_at(self, x: float) -> float:
        near = self._nearest(x, _NEIGHBOURS)
        return float(np.mean(near[:, 3] - near[:, 1]))

    def has_digit_at(self, x: float) -> bool:
        return bool(((self.digit_boxes[:, 0] < x) & (x < self.digit_boxes[:, 2])).any())

    def _nearest(self, x: float, count: int) -> Array:
        away = np.maximum(self.digit_boxes[:, 0] - x, x - self.digit_boxes[:, 2])
        return np.asarray(self.digit_boxes[np.argsort(away, kind="stable")[:count]])


def find_lines(blobs: Blobs, members: Array) -> list[TextLine]:
    """The lines that the given blobs form, from the top down."""
    groups: list[Array] = []
    while len(members):
        found, members = _largest_writing(blobs, members)
        groups += found
    lines = [_line_of(blobs, group) for group in _with_stacked_joined(blobs, groups)]
    return sorted(lines, key=lambda line: sum(line.band_at(0)))


def _largest_writing(blobs: Blobs, members: Array) -> tuple[list[Array], Array]:
    """The lines of the tallest blobs with the small ones near them, and the blobs left over."""
    heights = blobs.heights[members]
    is_tall = heights >= _TALL * _usual_height(heights)
    tall, small = members[is_tall], members[~is_tall]
    tall = tall[np.argsort(blobs.boxes[tall, 0], kind="stable")]
    line_of = _chain(blobs.boxes[tall])
    joins = np.full(len(small), -1)
    for place, box in enumerate(blobs.boxes[small]):
        across, down = gaps(blobs.boxes[tall], box)
        middle = np.abs(blobs.boxes[tall, 1::2].mean(axis=1) - box[1::2].mean())
        nearest = int(np.argmin(across + 3 * down + middle))
        if down[nearest] < 0.4 * blobs.heights[tall[nearest]]:
            joins[place] = line_of[nearest]
    groups = [np.append(tall[line_of == line], small[joins == line]) for line in np.unique(line_of)]
    return groups, small[joins < 0]


def _usual_height(heights: Array) -> float:
    """The median with each blob counted by its height squared, so that dots count for little."""
    ordered = np.sort(heights)
    weights = np.cumsum(ordered.astype(float) ** 2)
    return float(ordered[np.searchsorted(weights, weights[-1] / 2)])


def _chain(boxes: Array) -> Array:
    """A line number for each box, given from left to right. It joins the line it is level with."""
    ends: list[list[Array]] = []
    line_of = np.zeros(len(boxes), int)
    for place, box in enumerate(boxes):
        levels = [max(_level_with(box, other) for other in end[-2:]) for end in ends]
        if levels and max(levels) > 0.25:
            line_of[place] = np.argmax(levels)
        else:
            line_of[place] = len(ends)
            ends.append([])
        ends[line_of[place]].append(box)
    return line_of


def _level_with(box: Array, other: Array) -> float:
    """The share of the shorter one's rows that the two have in common."""
    shared = min(box[3], other[3]) - max(box[1], other[1])
    return float(shared / min(box[3] - box[1], other[3] - other[1]))


def _with_stacked_joined(blobs: Blobs, groups: list[Array]) -> list[Array]:
    """An 8 made of two rings, or a digit that broke across its middle, is not two lines."""
    joined: list[Array] = []
    for group in sorted(groups, key=lambda group: blobs.boxes[group, 1].min()):
        if joined:
            above, box = _box_round(blobs.boxes[joined[-1]]), _box_round(blobs.boxes[group])
            both = _box_round(np.array([above, box]))
            across, down = gaps(above[None], box)[:, 0]
            height = both[3] - both[1]
            if across == 0 and down < 0.07 * height and both[2] - both[0] < 0.9 * height:
                joined[-1] = np.append(joined[-1], group)
                continue
        joined.append(group)
    return joined


def _box_round(boxes: Array) -> Array:
    return np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))


def _line_of(blobs: Blobs, members: Array) -> TextLine:
    members = members[np.argsort(blobs.boxes[members, ::2].sum(axis=1), kind="stable")]
    stacks = [blobs.boxes[members[0]]]
    for box in blobs.boxes[members[1:]]:
        last = stacks[-1]
        shared = min(box[2], last[2]) - max(box[0], last[0])
        if shared > 0.6 * min(box[2] - box[0], last[2] - last[0]):
            stacks[-1] = _box_round(np.array([last, box]))
        else:
            stacks.append(box)
    boxes = np.array(stacks)
    heights = boxes[:, 3] - boxes[:, 1]
    return TextLine(members, boxes[heights >= _TALL * _usual_height(heights)])
