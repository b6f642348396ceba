"""Between marks and tables: where numbers stand, and which cell each mark is in."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from digitpad.finder.maps import Kind
from digitpad.finder.segment import DOUBTFUL, LETTERLIKE, Segment, digit_like
from digitpad.ink.strokes import Box, union
from digitpad.numbers.layout import find_lines, split_at_gutters
from digitpad.tables import Grid, subdivide

Place = tuple[int, int]

_OUTSIDE = (-1, -1)
_LOW = (Kind.POINT, Kind.COMMA)
_ON_RULE, _THIN = 0.1, 0.25  # digit heights


class Cells(NamedTuple):
    inside: dict[Place, list[Segment]]
    contested: set[Place]
    """Cells whose digit may be a neighbour's, such as one that lies squarely across a rule."""
    outside: list[Segment]


def number_boxes(segments: Sequence[Segment], legible: Collection[Segment]) -> list[Box]:
    """Of the numbers that have a `legible` digit, so that scraps of print make no row or column."""
    boxes = []
    for run in split_at_gutters(find_lines([each for each in segments if each.is_taken])):
        if digits := [each for each in run if each in legible]:
            left, _, right, _ = union(each.box for each in run)
            _, top, _, bottom = union(each.box for each in run if each.kind not in _LOW)
            middle, reach = (top + bottom) / 2, digits[0].size / 2  # its height without the tilt
            boxes.append((left, middle - reach, right, middle + reach))
    return boxes


def with_implied_rules(
    grid: Grid, segments: Sequence[Segment], legible: Collection[Segment]
) -> Grid:
    cells = sort_into_cells(grid, segments).inside.values()
    return subdivide(grid, [box for found in cells for box in number_boxes(found, legible)])


def sort_into_cells(grid: Grid, segments: Sequence[Segment]) -> Cells:
    """Each goes to the cell that holds its centre of mass. Pieces of broken rules are not read."""
    centres, sizes = [each.centre for each in segments], [each.size for each in segments]
    steps = np.multiply.outer(
        sizes, _ON_RULE * np.array([(0, 0), (0, -1), (0, 1), (-1, 0), (1, 0)])
    )
    found = grid.cell_of(np.reshape(centres, (-1, 1, 2)) + steps).reshape(-1, 5, 2).tolist()
    inside: dict[Place, list[Segment]] = defaultdict(list)
    contested: set[Place] = set()
    for segment, places in zip(segments, found, strict=True):
        own, above, below, left, right = ((row, column) for row, column in places)
        if above != below and segment.kind == Kind.MINUS:
            continue
        if grid.shape[0] == 1 and _is_tooth(grid, segment):
            continue
        if left != right and segment.kind not in _LOW and _is_thin(segment):
            inside[own].append(replace(segment, presence=DOUBTFUL * segment.presence))
            continue
        inside[own].append(segment)
        if segment.is_taken and segment.kind in LETTERLIKE and (above, left) != (below, right):
            contested |= {above, below, left, right}
    outside = inside.pop(_OUTSIDE, [])
    contested |= {place for place in inside if _in_second_half(grid, place, inside[place])}
    return Cells(dict(inside), contested - {_OUTSIDE}, outside)


def is_row_of_boxes(grid: Grid, cells: dict[Place, list[Segment]]) -> bool:
    """One row with at most one digit in each cell is one number."""
    counts = (len(digit_like(found)) for found in cells.values())
    return grid.shape[0] == 1 and max(counts, default=0) <= 1


def _in_second_half(grid: Grid, place: Place, found: list[Segment]) -> bool:
    """Whether a cell merged from two has marks in the second alone, as a broken wall gives."""
    if (grid.anchors == place).all(axis=2).sum() != 2:
        return False
    halves = grid.unmerged.cell_of([each.centre for each in found if each.is_taken])
    return bool(len(halves) and (halves != place).any(axis=1).all())


def _is_tooth(grid: Grid, segment: Segment) -> bool:
    """Whether it is a short, doubtful mark that stands where a comb's tooth does."""
    feet, (left, _, right, bottom) = grid.corners[-1], segment.box
    reach = _ON_RULE * segment.size
    is_there = (feet[:, 0] > left - reach) & (feet[:, 0] < right + reach)
    stands = bool((is_there & (feet[:, 1] < bottom + 2 * reach)).any())
    return stands and segment.height < 0.6 and segment.presence < 0.95


def _is_thin(segment: Segment) -> bool:
    left, top, right, bottom = segment.box
    return right - left < _THIN * segment.size + abs(segment.tilt) * (bottom - top)
