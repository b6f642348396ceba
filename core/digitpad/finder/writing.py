"""What the finder makes of any source: its marks and tables, the right way up."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from digitpad.arrays import Array, Ink
from digitpad.errors import InputError
from digitpad.finder.drawn import find_in_ink, whole
from digitpad.finder.maps import Kind
from digitpad.finder.orientation import along_print, best_turn, hidden_turn, shows_through
from digitpad.finder.parted import parted_symbol
from digitpad.finder.second_looks import Look, second_looks
from digitpad.finder.segment import DOUBTFUL, LETTERLIKE, Segment, digit_like, upright_ink
from digitpad.finder.survey import Survey
from digitpad.finder.tilt import with_tilt
from digitpad.ink.decode import reduction
from digitpad.ink.grey import to_grey
from digitpad.ink.raster import rasterise
from digitpad.ink.samples import (
    despeckle,
    is_one_piece,
    lone_ink,
    sample_ink,
    sample_or_image,
)
from digitpad.ink.sources import Source, to_pixels
from digitpad.ink.strokes import Drawing
from digitpad.tables import Grid, find_grids


@dataclass(frozen=True, eq=False)
class Writing:
    """Where a picture's marks are. It does not depend on k, the metric or what was taught."""

    size: tuple[int, int]
    """The upright picture's width and height."""
    segments: tuple[Segment, ...]
    """Every candidate, with its `presence`."""
    grids: tuple[Grid, ...] = ()
    second_looks: tuple[Look, ...] = ()
    turned: int = 0
    """Degrees by which the picture was turned clockwise to stand upright."""
    upright: float = 1.0
    """The chance that it now does."""
    ink: Ink | None = field(default=None, repr=False)
    """All of the source, if that was a drawing or a sample and so had no paper."""

    @property
    def marks(self) -> list[Segment]:
        return [each for each in self.segments if each.is_taken]

    def placed(self, x: float, y: float, scale: float, size: tuple[int, int]) -> "Writing":
        """The same writing, enlarged and moved onto a picture of that size."""
        return replace(
            self,
            size=size,
            segments=tuple(each.placed(x, y, scale) for each in self.segments),
            grids=tuple(
                replace(each, corners=each.corners * scale + (x, y)) for each in self.grids
            ),
            second_looks=tuple(each.placed(x, y, scale) for each in self.second_looks),
        )


@dataclass(frozen=True, eq=False)
class OpenedPicture(Drawing):
    """A picture's writing on the pad. Until it is drawn on, it reads as its file does."""

    writing: Writing | None = None
    """In the backdrop's pixels."""


def find_writing(source: "Source | Writing", turn: int | None = None) -> Writing:
    """Find the marks and tables of a picture, a drawing or a file's first page.

    Parameters
    ----------
    turn : degrees to turn the picture clockwise; by default its writing decides
    """
    if known := _known(source):
        return known
    if isinstance(opened := _opened(source), np.ndarray):
        ink = np.ascontiguousarray(np.rot90(opened, -_quarters(turn)))
        return replace(_in_ink(ink), turned=90 * _quarters(turn))
    return _on_paper(*opened, turn, with_grids=True)


def find_one(source: "Source | Writing") -> Writing:
    """As `find_writing` for a picture of one digit, which spares some of the work."""
    if known := _known(source):
        return known
    opened = _opened(source)
    if not isinstance(opened, np.ndarray):
        return _one_on_paper(*opened)
    if is_one_piece(opened):
        return Writing(opened.shape[::-1], (whole(opened),) if opened.any() else (), ink=opened)
    return _in_ink(opened)


def main_mark(writing: Writing) -> Segment | None:
    """The mark that a picture of one digit is of: large, clear and near the middle."""
    width, height = writing.size

    def merit(segment: Segment) -> float:
        left, top, right, bottom = segment.box
        x, y = segment.centre
        off_middle = ((x - width / 2) / width) ** 2 + ((y - height / 2) / height) ** 2
        extent = max(bottom - top, 0.5 * (right - left)) * (0.2 + segment.letterlike)
        return math.sqrt(segment.presence) * extent * math.exp(-9 * off_middle)

    likely = [
        each
        for each in writing.segments
        if each.presence >= (DOUBTFUL if each.kind in LETTERLIKE else 0.5)
    ]
    # A lone point on wide paper is a speck.
    likely = [
        each for each in likely if each.kind != Kind.POINT or each.size > 0.3 * min(writing.size)
    ]
    return max(likely, key=merit, default=None)


def to_ink(source: "Source | Writing") -> Ink:
    """The ink of the one digit in a source; all zeros if it is blank."""
    if not (writing := _known(source)):
        if isinstance(opened := _opened(source), np.ndarray):
            return despeckle(opened)
        writing = _one_on_paper(*opened)
    if writing.ink is not None:
        return despeckle(writing.ink)
    main = main_mark(writing)
    return upright_ink(main) if main else np.zeros((1, 1), np.uint8)


def _known(source: "Source | Writing") -> Writing | None:
    if isinstance(source, OpenedPicture) and not source.strokes:
        return source.writing
    return source if isinstance(source, Writing) else None


def _opened(source: "Source | Writing") -> Ink | tuple[Array, float]:
    """Ink, or grey pixels and how many of the picture's own pixels each of them is wide."""
    assert not isinstance(source, Writing)
    if isinstance(source, Drawing):
        return rasterise(source)
    pixels = to_pixels(source)
    image = sample_or_image(pixels)
    if not isinstance(image, Image.Image):
        return image
    if (ink := lone_ink(grey := to_grey(image))) is not None:
        return ink
    return grey, reduction(pixels) if isinstance(pixels, Image.Image) else 1.0


def _in_ink(ink: Ink) -> Writing:
    return Writing((ink.shape[1], ink.shape[0]), tuple(find_in_ink(ink)), ink=ink)


def _quarters(turn: int | None) -> int:
    if (turn or 0) % 90:
        raise InputError(f"a picture turns by 0, 90, 180 or 270 degrees, not {turn}")
    return (turn or 0) // 90 % 4


def _one_on_paper(grey: Array, scale: float) -> Writing:
    """A data set's sample is never blank because the finder does not know its kind of mark."""
    writing = _on_paper(grey, scale, None, with_grids=False)
    if main_mark(writing) is None and (ink := sample_ink(grey)) is not None:
        return Writing((ink.shape[1], ink.shape[0]), (whole(ink),), ink=ink)
    return writing


def _on_paper(grey: Array, scale: float, turn: int | None, with_grids: bool) -> Writing:
    survey, upright = Survey(grey, _quarters(turn)), 1.0
    if turn is None:
        survey = along_print(survey)
    segments = survey.segments()
    if scale == 1 and (ink := parted_symbol(survey.grey, segments)) is not None:
        return replace(_in_ink(ink), turned=90 * survey.quarters)
    if not segments and with_grids:
        segments = survey.cut_strokes()
    if shows_through(survey.grey, segments):
        segments = []
    if turn is None:
        quarters, upright = best_turn(survey.grey, segments)
        turned = survey.turned(quarters) if quarters else survey
        if not quarters and with_grids:
            turned = hidden_turn(survey, segments)
        if turned is not survey:
            survey, segments = turned, turned.segments()
    grey = survey.grey
    digits = [each.box for each in digit_like(segments)]
    grids = find_grids(grey, digits) if with_grids and survey.may_hold_tables else []
    segments = with_tilt(segments, math.radians(grids[0].angle) if grids else None)
    looks = second_looks(survey.picture, segments)
    height, width = grey.shape
    degrees = 90 * survey.quarters
    writing = Writing((width, height), tuple(segments), tuple(grids), looks, degrees, upright)
    return (
        writing
        if scale == 1
        else writing.placed(0, 0, scale, (round(width * scale), round(height * scale)))
    )
