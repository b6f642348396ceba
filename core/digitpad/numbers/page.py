"""Read a page: its numbers in order, and its tables cell by cell."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from digitpad.errors import InputError
from digitpad.finder.maps import Kind
from digitpad.finder.segment import DOUBTFUL, LETTERLIKE, Segment
from digitpad.finder.writing import Writing
from digitpad.ink.strokes import union
from digitpad.numbers.cells import (
    Place,
    is_row_of_boxes,
    number_boxes,
    sort_into_cells,
    with_implied_rules,
)
from digitpad.numbers.doubt import SURE_FROM, is_sure
from digitpad.numbers.headings import without_headings
from digitpad.numbers.layout import apart, find_lines, in_order, split_numbers
from digitpad.numbers.marks import flagged, to_number, whole_box
from digitpad.numbers.reading import UNKNOWN, Box, Number, Reading, Table
from digitpad.numbers.single import as_one_symbol
from digitpad.numbers.votes import ENOUGH, Predict, Vote, ask, surest
from digitpad.tables import Grid, align_columns

_ENOUGH = (ENOUGH, 0.6)  # the confidences that make a second look needless, and a third
_BESIDE = 1.4  # digit heights within which a faint candidate may belong to a number
_SPACE_IN_CELL = 2.5  # digit heights
_LEGIBLE = 0.5  # the confidence from which a digit is evidence of a row or a column


@dataclass
class _Block:
    """A line of writing or a table, before the page's order is known."""

    rows: list[list[Number]]
    box: Box
    table: Table | None = None
    places: list[list[int]] = field(default_factory=list)
    """The column of each number in `rows`."""


def read_page(writing: Writing, predict: Predict, expect: str | None = None) -> Reading:
    """`expect` is a regular expression; a number that does not match it, whole, is flagged."""
    return _PageReader(as_one_symbol(writing, predict), predict, expected(expect)).read()


def expected(expect: str | None) -> re.Pattern[str] | None:
    try:
        return None if expect is None else re.compile(expect)
    except re.error as error:
        raise InputError(f"{expect!r} is no regular expression: {error}") from None


class _PageReader:
    def __init__(self, writing: Writing, predict: Predict, expect: re.Pattern[str] | None) -> None:
        self._writing, self._predict, self._expect = writing, predict, expect
        self._votes = self._ask(writing.marks)
        self._legible = {mark for mark, vote in self._votes.items() if vote.confidence > _LEGIBLE}
        self._missed = False

    def read(self) -> Reading:
        writing, legible = self._writing, self._legible
        ruled, free = self._grids(writing.grids, without_headings(writing.segments, legible))
        tilt = writing.segments[0].tilt if writing.segments else 0.0
        unruled, free = self._grids(align_columns(number_boxes(free, legible), tilt), free)
        lines, missed = self._lines(free)
        self._missed |= missed
        blocks = [_Block([line], line[0].box) for line in lines]
        return self._reading(_in_page_order(blocks, ruled + unruled, tilt))

    def _ask(self, marks: Sequence[Segment]) -> dict[Segment, Vote]:
        """About all that may be a digit. A slash may be, since its place decides."""
        asked = [each for each in marks if each.kind in (*LETTERLIKE, Kind.SLASH)]
        return dict(zip(asked, ask(asked, self._predict, self._writing.ink is None), strict=True))

    def _grids(
        self, grids: Sequence[Grid], free: Sequence[Segment]
    ) -> tuple[list[_Block], Sequence[Segment]]:
        """Each grid as it is read, and the candidates that lie in none."""
        blocks = []
        for grid in grids:
            grid = with_implied_rules(grid, free, self._legible)
            cells, contested, free = sort_into_cells(grid, free)
            blocks += self._grid(grid, cells, contested)
        return blocks, free

    def _lines(
        self, segments: Sequence[Segment], space: float | None = None
    ) -> tuple[list[list[Number]], bool]:
        """The numbers among these candidates, and whether a digit apart from them may be missed."""
        marks = [each for each in segments if each.is_taken]
        lines = [split_numbers(line, space) for line in find_lines(marks)]
        beside: dict[Segment, list[Segment]] = defaultdict(list)
        centres, none_missed = np.array([each.centre for each in marks]), 1.0
        for faint in (each for each in segments if not each.is_taken):
            near = marks[np.linalg.norm(centres - faint.centre, axis=1).argmin()] if marks else None
            if near and apart(near, faint, near.tilt) < _BESIDE:
                beside[near].append(faint)
            else:
                none_missed *= 1 - faint.presence * faint.letterlike
        numbers = [
            [
                number
                for run in line
                if (number := self._number(run, [f for s in run for f in beside[s]]))
            ]
            for line in lines
        ]
        return [line for line in numbers if line], none_missed < SURE_FROM

    def _number(self, run: list[Segment], faint: Sequence[Segment]) -> Number | None:
        writing = self._writing
        number = to_number(run, self._votes, faint, writing.size)
        if number is None:
            return None
        numbers, looks = [number], self._looked_again(run, faint)
        is_closed = run[-1].is_other and UNKNOWN not in number.text[:-1]
        is_closed &= number.text.endswith(UNKNOWN)
        for enough in () if is_closed else _ENOUGH:  # another look could only make a digit of it
            if max(each.confidence for each in numbers) < enough:
                numbers += islice(looks, 1)
        best, confidence = surest([(each.text.rstrip(".,-"), each.confidence) for each in numbers])
        number = replace(numbers[best], confidence=confidence * writing.upright)
        unexpected = self._expect and not self._expect.fullmatch(number.text)
        return flagged(number) if unexpected or not is_sure(number) else number

    def _looked_again(self, run: list[Segment], faint: Sequence[Segment]) -> Iterator[Number]:
        """What the finder's second looks make of the same place."""
        left, top, right, bottom = box = union(each.box for each in run)
        left, _, right, _ = union(
            [box, *(each.box for each in faint if each.presence * each.letterlike > DOUBTFUL)]
        )
        for look in self._writing.second_looks:
            if look.holds(box):
                there = [
                    s
                    for s in look.segments
                    if left <= s.centre[0] <= right and top <= s.centre[1] <= bottom
                ]
                if marks := [each for each in there if each.is_taken]:
                    rest = [each for each in there if not each.is_taken]
                    votes = self._ask(marks)
                    yield from filter(
                        None, [to_number(in_order(marks), votes, rest, self._writing.size)]
                    )

    def _grid(
        self, grid: Grid, cells: dict[Place, list[Segment]], contested: set[Place]
    ) -> list[_Block]:
        rows, columns = grid.shape
        marks = {place: [s for s in found if s.is_taken] for place, found in cells.items()}
        if not any(marks.values()):
            self._missed |= self._lines([s for found in cells.values() for s in found])[1]
            return []
        if is_row_of_boxes(grid, cells):
            run = [
                s
                for _, found in sorted(marks.items())
                for s in sorted(found, key=lambda s: s.centre)
            ]
            faint = [s for found in cells.values() for s in found if not s.is_taken]
            number = self._number(run, faint) if run else None
            self._missed |= not number and math.prod(1 - s.presence for s in faint) < SURE_FROM
            return [_Block([[number]], number.box)] if number else []
        texts, unsure = (
            [[""] * columns for _ in range(rows)],
            [[False] * columns for _ in range(rows)],
        )
        block = _Block(
            [[] for _ in range(rows)],
            grid.box,
            places=[[] for _ in range(rows)],
        )
        for row, column in sorted(cells.keys() | contested):
            lines, missed = self._lines(cells.get((row, column), []), _SPACE_IN_CELL)
            missed |= (row, column) in contested
            numbers = [number for line in lines for number in line]
            if missed or len(numbers) > 1:
                numbers = list(map(flagged, numbers))
            texts[row][column] = " ".join(number.text for number in numbers)
            unsure[row][column] = missed or any(number.unsure for number in numbers)
            block.rows[row] += numbers
            block.places[row] += [column] * len(numbers)
        size = self._writing.size
        boxes = [
            [whole_box(grid.cell_box(r, c), size) for c in range(columns)] for r in range(rows)
        ]
        block.table = Table(whole_box(grid.box, size), texts, unsure, boxes)
        return [block]

    def _reading(self, blocks: list[_Block]) -> Reading:
        tables = sorted((block.table for block in blocks if block.table), key=_area, reverse=True)
        lines: list[list[Number]] = []
        for block in blocks:
            index = next((n for n, table in enumerate(tables) if table is block.table), None)
            for r, row in enumerate(block.rows):
                cells = [
                    None if index is None else (index, r, block.places[r][n])
                    for n in range(len(row))
                ]
                lines += (
                    [[_placed(*pair, len(lines)) for pair in zip(row, cells, strict=True)]]
                    if row
                    else []
                )
        numbers = tuple(number for line in lines for number in line)
        doubts = [number.unsure for number in numbers] + [
            any(map(any, each.unsure)) for each in tables
        ]
        return Reading(
            text="\n".join(" ".join(number.text for number in line) for line in lines),
            marks=tuple(mark for number in numbers for mark in number.marks),
            numbers=numbers,
            tables=tuple(tables),
            unsure=self._missed or any(doubts) or (self._expect is not None and not numbers),
            turned=self._writing.turned,
            size=self._writing.size,
        )


def _in_page_order(lines: list[_Block], others: list[_Block], tilt: float) -> list[_Block]:
    """The lines keep their order. Each other block goes in by its top, and then by its left.

    A row of boxes joins the line that it is level with.
    """
    blocks = list(lines)
    for block in others:
        drops = [_drop(block.box, each.box, tilt) for each in blocks]
        level = [each for each, drop in zip(blocks, drops, strict=True) if not drop]
        if line := next((each for each in level if not (each.table or block.table)), None):
            line.rows[0] = sorted(line.rows[0] + block.rows[0], key=lambda number: number.box[0])
        else:
            later = (n for n, each in enumerate(blocks) if (drops[n], each.box) > (0, block.box))
            blocks.insert(next(later, len(blocks)), block)
    return blocks


def _drop(box: Box, other: Box, tilt: float) -> float:
    """How much lower the other starts on the upright page; 0 if they start level."""
    side = 0 if tilt > 0 else 2  # of the corner that is highest
    drop = other[1] - box[1] - (other[side] - box[side]) * math.tan(tilt)
    return drop if abs(drop) > min(box[3] - box[1], other[3] - other[1]) / 2 else 0


def _placed(number: Number, cell: tuple[int, int, int] | None, line: int) -> Number:
    marks = tuple(replace(mark, line=line) for mark in number.marks) if line else number.marks
    return replace(number, line=line, cell=cell, marks=marks)


def _area(table: Table) -> int:
    return (table.box[2] - table.box[0]) * (table.box[3] - table.box[1])
