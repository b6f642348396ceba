"""Of all the ways to part a line into marks, find the most plausible."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from digitpad.bitmap.normalise import normalise
from digitpad.numbers import plausibility
from digitpad.numbers.classifier import Classifier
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
from digitpad.prediction import Verdict

_MOST_PARTS = 5
"""A digit is tried with up to this many blobs; one in more crumbs is tried between clear gaps."""
_NARROWEST_PAIR = 0.55
_WIDE = 1.1
_LONGEST_CUT_BLOB = 8
_CLOSE_CALL = 1.5

_Span = tuple[Border, Border, Piece]


@dataclass(frozen=True, eq=False)
class _Edge:
    start: Border
    stop: Border
    guess: Guess

    @property
    def blobs(self) -> list[int]:
        return sorted(self.stop.on_left - self.start.on_left)


@dataclass(frozen=True)
class _Path:
    cost: float
    edges: tuple[_Edge, ...] = ()

    @property
    def text(self) -> str:
        return "".join(edge.guess.text for edge in self.edges)

    def then(self, edge: _Edge) -> Self:
        cost = self.cost + edge.guess.cost + plausibility.border_cost(edge.stop)
        if self.edges:
            cost += plausibility.neighbour_cost(self.edges[-1].guess, edge.guess)
        return type(self)(cost, (*self.edges, edge))


def read_line(page: Page, line: TextLine, recognizer: Classifier) -> list[tuple[Guess, bool]]:
    """Each mark from left to right, and whether another way to part the ink was nearly as good.

    Whole blobs are tried first. Only those that then read badly, or are wide, are cut.
    """
    borders = borders_between_blobs(page, line)
    spans = _spans(page, line, borders, set(borders))
    edges = [
        _Edge(start, stop, guess)
        for start, stop, piece in spans
        if (guess := plausibility.as_small_mark(piece, line, page.pen))
    ]
    signs = {blob for edge in edges if edge.guess.text != OTHER for blob in edge.blobs}
    edges += _as_digits(spans, signs, page.pen, recognizer)
    best, doubted = _best_path(borders, edges)
    cuts = [
        border for blob in _suspects(best, page) for border in borders_through(page, line, blob)
    ]
    if cuts:
        borders += cuts
        edges += _as_digits(_spans(page, line, borders, set(cuts)), signs, page.pen, recognizer)
        best, doubted = _best_path(borders, edges)
    guesses = [(edge.guess, edge in doubted) for edge in best.edges]
    return [
        (guess, in_doubt or plausibility.is_cut_one(guess.piece, guess.prediction))
        for guess, in_doubt in guesses
    ]


def _suspects(path: _Path, page: Page) -> Iterable[int]:
    for edge in path.edges:
        piece, prediction = edge.guess.piece, edge.guess.prediction
        if prediction is None:
            continue
        height = piece.digit_height
        if prediction.verdict is not Verdict.SURE or piece.width > _WIDE * height:
            for blob in edge.blobs:
                if _NARROWEST_PAIR < page.blobs.widths[blob] / height < _LONGEST_CUT_BLOB:
                    yield blob


def _as_digits(
    spans: list[_Span], signs: set[int], pen: float, recognizer: Classifier
) -> list[_Edge]:
    spans = [span for span in spans if plausibility.could_be_digit(span[2], pen)]
    bitmaps = np.array([normalise(piece.ink) for _, _, piece in spans])
    edges = []
    predictions = map(plausibility.among_digits, recognizer.predict_bitmaps(bitmaps))
    for (start, stop, piece), seen in zip(spans, predictions, strict=True):
        if piece.is_cut and seen.verdict is Verdict.NOT_A_DIGIT:
            continue
        holds_sign = not signs.isdisjoint(stop.on_left - start.on_left)
        edges.append(_Edge(start, stop, plausibility.as_digit(piece, seen, holds_sign)))
    return edges


def _spans(page: Page, line: TextLine, borders: list[Border], new: set[Border]) -> list[_Span]:
    """The pieces worth a look that begin or end at one of the `new` borders."""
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


def _best_path(borders: list[Border], edges: list[_Edge]) -> tuple[_Path, set[_Edge]]:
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
            arriving[edge.stop] += [path.then(edge) for path in paths]
    best = paths[0]
    doubted = set()
    for rival in paths[1:]:
        if rival.cost < best.cost + _CLOSE_CALL:
            doubted |= set(best.edges) - set(rival.edges)
    return best, doubted


def _few_best(paths: list[_Path]) -> list[_Path]:
    by_text: dict[str, _Path] = {}
    for path in sorted(paths, key=lambda path: path.cost):
        by_text.setdefault(path.text, path)
    return list(by_text.values())[:6]
