"""Of all the ways to part a line into marks, find the most plausible."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from digitpad.bitmap.normalise import normalise
from digitpad.numbers import plausibility
from digitpad.numbers.layout import TextLine
from digitpad.numbers.pieces import (
    Border,
    Page,
    Piece,
    borders_between_blobs,
    borders_through,
    piece_between,
)
from digitpad.numbers.plausibility import OTHER, Guess
from digitpad.recognition.prediction import Verdict
from digitpad.recognition.recognizer import Recognizer

_MOST_PARTS = 5
"""A digit is tried with up to this many blobs; one in more crumbs is tried between clear gaps."""
_NARROWEST_PAIR = 0.55
_WIDE = 1.1
_LONGEST_CUT_BLOB = 8
_CLOSE_CALL = 1.5


@dataclass(frozen=True, eq=False)
class _Edge:
    start: Border
    stop: Border
    guess: Guess


@dataclass(frozen=True)
class _Path:
    cost: float
    edges: tuple[_Edge, ...] = ()

    @property
    def text(self) -> str:
        return "".join(edge.guess.text for edge in self.edges)

    def then(self, edge: _Edge, pen: float) -> Self:
        cost = self.cost + edge.guess.cost + plausibility.border_cost(edge.stop, pen)
        if self.edges:
            cost += plausibility.neighbour_cost(self.edges[-1].guess, edge.guess)
        return type(self)(cost, (*self.edges, edge))


def read_line(page: Page, line: TextLine, recognizer: Recognizer) -> list[tuple[Guess, bool]]:
    """Each mark from left to right, and whether another way to part the ink was nearly as good.

    Whole blobs are tried first. Only those that then read badly, or are wide, are cut.
    """
    borders = borders_between_blobs(page, line)
    edges = _edges(page, line, borders, borders, recognizer)
    best, rivals = _best_path(borders, edges, page.pen)
    cuts = [
        border for blob in _suspects(best, page) for border in borders_through(page, line, blob)
    ]
    if cuts:
        borders += cuts
        edges += _edges(page, line, borders, cuts, recognizer)
        best, rivals = _best_path(borders, edges, page.pen)
    return [(edge.guess, edge in rivals) for edge in best.edges]


def _suspects(path: _Path, page: Page) -> Iterable[int]:
    for edge in path.edges:
        piece, prediction = edge.guess.piece, edge.guess.prediction
        if prediction is None:
            continue
        height = piece.digit_height
        if prediction.verdict is not Verdict.SURE or piece.width > _WIDE * height:
            for blob in sorted(edge.stop.on_left - edge.start.on_left):
                if _NARROWEST_PAIR < page.blobs.widths[blob] / height < _LONGEST_CUT_BLOB:
                    yield blob


def _edges(
    page: Page, line: TextLine, borders: list[Border], new: list[Border], recognizer: Recognizer
) -> list[_Edge]:
    """Every guess for the pieces that begin or end at one of the `new` borders."""
    spans = _spans(page, line, borders, set(new))
    edges = [
        _Edge(start, stop, guess)
        for start, stop, piece in spans
        if (guess := plausibility.as_small_mark(piece, line, page.pen))
    ]
    spans = [span for span in spans if plausibility.could_be_digit(span[2])]
    bitmaps = np.array([normalise(piece.ink) for _, _, piece in spans])
    for (start, stop, piece), seen in zip(spans, recognizer.predict_bitmaps(bitmaps), strict=True):
        edges.append(_Edge(start, stop, plausibility.as_digit(piece, seen)))
    return edges


def _spans(
    page: Page, line: TextLine, borders: list[Border], new: set[Border]
) -> list[tuple[Border, Border, Piece]]:
    ordered = sorted(borders, key=lambda border: border.ink_on_left)
    height = float(np.median(line.digit_boxes[:, 3] - line.digit_boxes[:, 1]))
    clear = {border for border in borders if _is_clear(border, page, line)}
    spans = []
    for place, start in enumerate(ordered):
        for stop in ordered[place + 1 :]:
            parts = len(stop.on_left) - len(start.on_left)
            if parts > _MOST_PARTS and (start not in clear or parts > 12 * _MOST_PARTS):
                break
            if (parts > _MOST_PARTS and stop not in clear) or not new & {start, stop}:
                continue
            if _is_worth_trying(start, stop, page, height):
                piece = piece_between(page, line, start, stop, plausibility.WIDEST_PIECE * height)
                if piece and (piece.widest_gap < 0.4 * height):
                    spans.append((start, stop, piece))
    return spans


def _is_clear(border: Border, page: Page, line: TextLine) -> bool:
    """Whether a straight upright gap lies there."""
    on_left = np.isin(line.members, list(border.on_left))
    boxes = page.blobs.boxes[line.members]
    return border.cut is None and bool(
        boxes[on_left, 2].max(initial=0) <= boxes[~on_left, 0].min(initial=page.ink.shape[1])
    )


def _is_worth_trying(start: Border, stop: Border, page: Page, height: float) -> bool:
    amount = (stop.ink_on_left - start.ink_on_left) / (page.pen * height)
    if start.cut is None and stop.cut is None:
        return amount > 0
    if start.cut == stop.cut and start.cut is not None:
        return bool(0.6 < amount < 5 and page.blobs.widths[start.cut] > 1.5 * height)
    return 0.4 < amount < 5 and (start.cut is None or stop.cut is None)


def _best_path(borders: list[Border], edges: list[_Edge], pen: float) -> tuple[_Path, set[_Edge]]:
    """The cheapest path, and those of its edges that a close rival with another text avoids."""
    ordered = sorted(borders, key=lambda border: border.ink_on_left)
    leaving: dict[Border, list[_Edge]] = {border: [] for border in borders}
    for edge in edges:
        leaving[edge.start].append(edge)
    arriving: dict[Border, list[_Path]] = {border: [] for border in borders}
    arriving[ordered[0]].append(_Path(0.0))
    for border in ordered:
        paths = _few_best(arriving.pop(border))
        for edge in leaving[border]:
            arriving[edge.stop] += [path.then(edge, pen) for path in paths]
    best = paths[0]
    doubted = set()
    for rival in paths[1:]:
        if rival.cost < best.cost + _CLOSE_CALL and OTHER not in rival.text:
            doubted |= set(best.edges) - set(rival.edges)
    return best, doubted


def _few_best(paths: list[_Path]) -> list[_Path]:
    by_text: dict[str, _Path] = {}
    for path in sorted(paths, key=lambda path: path.cost):
        by_text.setdefault(path.text, path)
    return list(by_text.values())[:6]
