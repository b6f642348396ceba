"""The part of a page that the user asks for."""

from dataclasses import replace

import numpy as np

from digitpad.arrays import Array
from digitpad.errors import InputError
from digitpad.finder.segment import Segment
from digitpad.finder.writing import Writing
from digitpad.ink.strokes import Box
from digitpad.numbers.cells import is_row_of_boxes, sort_into_cells
from digitpad.numbers.layout import find_lines, split_numbers
from digitpad.tables import Grid


def checked_region(region: Box) -> Box:
    left, top, right, bottom = region
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise InputError(
            "a region is left, top, right and bottom, as fractions of the page from 0 to 1"
        )
    return region


def within(writing: Writing, region: Box | None) -> Writing:
    """The numbers and cells whose middles lie in the region, in fractions of the upright page.

    Each is kept whole, so that a sheet which lay a little askew in the scanner loses no digit.
    """
    if region is None:
        return writing
    low, high = np.reshape(checked_region(region), (2, 2)) * writing.size

    def inside(points: Array) -> Array:
        return np.asarray(((points >= low) & (points <= high)).all(axis=-1))

    free, grids = list(writing.segments), []
    groups: list[list[Segment]] = []
    for grid in writing.grids:
        cells, _, free = sort_into_cells(grid, free)
        if is_row_of_boxes(grid, cells):
            groups.append([each for found in cells.values() for each in found])
            grids.append(grid)
        else:
            groups += [group for found in cells.values() for group in _numbers(found)]
            grids += _cropped(grid, inside((grid.corners[:-1, :-1] + grid.corners[1:, 1:]) / 2))
    groups = [group for group in groups + _numbers(free) if group and inside(_middle(group))]
    segments = tuple(each for group in groups for each in group)
    return replace(writing, segments=segments, grids=tuple(grids), ink=None)


def _numbers(segments: list[Segment]) -> list[list[Segment]]:
    """The marks of each number, and each faint candidate alone."""
    lines = find_lines([each for each in segments if each.is_taken])
    faint = [[each] for each in segments if not each.is_taken]
    return [run for line in lines for run in split_numbers(line)] + faint


def _middle(group: list[Segment]) -> Array:
    return np.asarray(np.mean([each.centre for each in group], axis=0))


def _cropped(grid: Grid, kept: Array) -> list[Grid]:
    """The rows and columns that have a kept cell. A single cell is no table."""
    rows, columns = np.nonzero(kept)
    if len(rows) < 2:
        return []
    (top, left), (bottom, right) = (rows.min(), columns.min()), (rows.max() + 1, columns.max() + 1)
    anchors = np.maximum(grid.anchors[top:bottom, left:right] - (top, left), 0)
    return [Grid(grid.corners[top : bottom + 1, left : right + 1], anchors)]
