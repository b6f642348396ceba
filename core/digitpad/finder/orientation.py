"""Which way up and round a page is."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from digitpad.arrays import Array
from digitpad.finder.maps import BEST_SIZE
from digitpad.finder.presence import legibility
from digitpad.finder.segment import FAINT, LETTERLIKE, Segment, digit_like
from digitpad.finder.survey import Survey
from digitpad.finder.views import Areas, Pyramid, View

_FEWEST_MARKS = 3  # one or two alone may be anything
_PLAINLY_UPRIGHT = 0.82  # the mean over many marks; a few may fall further below it by chance
_PLAINLY_UNMIRRORED = 0.72
_SMALL_PICTURE, _TILE = 12, 1.5  # digit heights
_MOSAIC = 25
_SMALLEST_PAGE = 150  # pixels
_UPENDED = 1.8  # times its width; a crop this tall may be a number on its side
_CROWD = 1000  # marks
_SOME_PRINT = 0.03  # of the page
_PATCH = 5  # digit heights from its middle
_ADVANTAGE, _LEAST_GAIN = 1.25, 1.8  # a factor, and upright digits beyond it
_DARKEST_SHOW_THROUGH = 0.25


def best_turn(grey: Array, segments: Sequence[Segment]) -> tuple[int, float]:
    """The clockwise quarter turns after which the digits read best, and the chance that this is so.

    Unless the network takes most marks for upright digits, a sample of the page is tried all
    four ways.
    """
    marks = [each for each in segments if each.presence > FAINT and each.kind in LETTERLIKE]
    taken = digit_like(marks)
    if 3 * len(taken) > 2 * len(marks):  # a few faint ones beside clear writing are dirt
        marks = taken
    if len(marks) < _FEWEST_MARKS:
        return 0, 1.0
    if _uprightness(marks).mean() >= _PLAINLY_UPRIGHT - 0.35 / math.sqrt(len(marks)):
        return 0, 1.0
    part, size = _sample(grey, marks)
    # A strip can only be upside down.
    is_strip = len(grey) < 2.2 * np.median([each.size for each in marks])
    merits = [0 if is_strip and n % 2 else _merit(np.rot90(part, -n), size) for n in range(4)]
    best = int(np.argmax(merits))
    if merits[best] < _ADVANTAGE * merits[0] + _LEAST_GAIN:
        return 0, 1.0 if merits[best] < _ADVANTAGE * merits[0] else 0.5
    return best, 1.0 if merits[best] > _ADVANTAGE * sorted(merits)[-2] else 0.5


def along_print(survey: Survey) -> Survey:
    """A page of print that lies on its side, turned by a quarter. Any other page as it is."""
    if _room_for_marks(survey.areas).sum() < _CROWD:
        return survey
    turned = survey.turned(1)
    return turned if _is_print_on_its_side(survey, turned) else survey


def hidden_turn(survey: Survey, segments: Sequence[Segment]) -> Survey:
    """A page that seems to have no upright digits, turned so that some come out; or as it is.

    The network may not take turned digits for writing at all, so the whole page is tried.
    """
    here = _uprightness(digit_like(segments))
    height, width = survey.grey.shape
    is_crop = min(height, width) < _SMALLEST_PAGE
    if (is_crop and height < _UPENDED * width) or here.sum() > 0.5 * len(here):
        return survey
    needed = _FEWEST_MARKS - 0.5 + 2 * here.sum()
    for turned in map(survey.turned, (1, 3, 2)):
        if not _is_print_on_its_side(turned, survey):
            marks = digit_like(turned.segments())
            there = _uprightness(marks) * _unlike_print(marks)
            if there.sum() > max(needed, 0.5 * len(there)):
                return turned
    return survey


def _is_print_on_its_side(survey: Survey, across: Survey) -> bool:
    """To the network, such print is thousands of handwritten marks, which take long to read.

    A dense sheet of digits looks like print from across, so one patch is viewed closely.
    """
    areas = survey.areas
    room = _room_for_marks(areas)
    if room.sum() < _CROWD or across.printed < max(_SOME_PRINT, 20 * survey.printed):
        return False
    box, size = areas.boxes[room.argmax()], areas.sizes[room.argmax()]
    patch = np.tile((box[:2] + box[2:]) / 2, 2) + np.repeat([-_PATCH, _PATCH], 2) * size
    view = View(*survey.picture.pixels(tuple(patch.clip(0).tolist()), BEST_SIZE / size))
    upright = _uprightness(digit_like(view.segments))
    return bool(upright.sum() <= 0.5 * len(upright))


def _room_for_marks(areas: Areas) -> Array:
    """Each area's size, in squares of its digits' height."""
    room: Array = (areas.boxes[:, 2:] - areas.boxes[:, :2]).prod(axis=1) / areas.sizes**2
    return room


def shows_through(grey: Array, segments: Sequence[Segment]) -> bool:
    """Whether all the writing is on the other side of the sheet: pale, and better in a mirror."""
    marks = digit_like(segments)
    if len(marks) < 2 or max(each.evidence.contrast for each in marks) > _DARKEST_SHOW_THROUGH:
        return False
    if legibility(marks).mean() >= _PLAINLY_UNMIRRORED:
        return False
    part, size = _sample(grey, marks)
    return _merit(part[:, ::-1], size) > _ADVANTAGE * _merit(part, size) + 0.3


def _uprightness(marks: Sequence[Segment]) -> Array:
    """The chance that each mark is a plain digit, and the right way up."""
    chances: Array = legibility(marks) * [each.upright for each in marks]
    return chances


def _unlike_print(marks: Sequence[Segment]) -> Array:
    """A weight for each mark. Turned print gives false digits, which are still a little like it."""
    return np.array([(1 - each.evidence.printed) ** 4 for each in marks])


def _sample(grey: Array, marks: Sequence[Segment]) -> tuple[Array, float]:
    """A small picture of the writing, and the height of its digits.

    Of a page it is a mosaic of the marks least like print: turned print makes crowds of marks.
    """
    sizes = np.array([each.size for each in marks])
    if max(grey.shape) < _SMALL_PICTURE * (size := float(np.median(sizes))):
        return grey, size
    written = _unlike_print(marks) * [each.presence for each in marks]
    size = np.quantile(sizes, 0.5, weights=written * sizes**2, method="inverted_cdf")
    best = np.argsort(-written * np.minimum(sizes / size, size / sizes))[:_MOSAIC]
    side = math.ceil(math.sqrt(len(best)))
    rows = np.resize(best, (side, side))
    return np.block([[_tile(grey, marks[index]) for index in row] for row in rows]), BEST_SIZE


def _tile(grey: Array, mark: Segment) -> Array:
    """Its paper is as light as every other tile's, so that the mosaic has no seams."""
    left, top, right, bottom = mark.box
    side = math.ceil(_TILE * max(right - left, bottom - top, 0.7 * mark.size))
    square = cv2.getRectSubPix(grey, (side, side), ((left + right) / 2, (top + bottom) / 2))
    tile = cv2.resize(square, [round(_TILE * BEST_SIZE)] * 2, interpolation=cv2.INTER_AREA)
    return cv2.convertScaleAbs(tile, alpha=200 / max(np.median(tile), 1))


def _merit(part: Array, size: float) -> float:
    """About one more than the number of plain, upright digits in it."""
    whole = 0, 0, part.shape[1], part.shape[0]
    view = View(*Pyramid(np.ascontiguousarray(part)).pixels(whole, BEST_SIZE / size))
    return float(_uprightness(digit_like(view.segments)).sum()) + 1
