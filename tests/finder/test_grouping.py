"""The decoder, on maps that are made by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.finder import maps
from digitpad.finder.grouping import group
from digitpad.finder.maps import Kind

ROWS, COLUMNS = 32, 64


def perfect_maps(marks, kind=Kind.DIGIT):
    """`marks` are boxes of cells: top, bottom, left and right. They may overlap."""
    fine = np.full((maps.FINE_CHANNELS, ROWS, COLUMNS), -9.0, np.float32)
    fine[maps.KIND.start + kind] = 9
    rows, columns = np.indices((ROWS, COLUMNS))
    contrast = np.zeros((ROWS, COLUMNS), np.float32)
    for top, bottom, left, right in marks:
        y, x, cells = (top + bottom) // 2, (left + right) // 2, np.s_[top:bottom, left:right]
        offsets = np.array([x - columns, y - rows])[:, *cells] * 2 / maps.OFFSET_UNIT
        first, last = (fine[maps.OFFSETS][part][:, *cells] for part in (slice(2), slice(2, 4)))
        first[:], last[:] = np.where(contrast[cells] > 0, first, offsets), offsets
        fine[maps.INK][:, *cells], fine[maps.CENTRE, y, x], contrast[cells] = 9, 5, 0.8
    coarse = np.zeros((maps.COARSE_CHANNELS, ROWS // 2, COLUMNS // 2), np.float32)
    return fine, coarse, contrast


@given(st.lists(st.integers(4, 12), min_size=1, max_size=4), st.integers(0, 3))
def test_each_mark_gets_its_own_ink_even_where_marks_overlap(widths, overlap):
    lefts = np.cumsum([2, *(width + 3 - overlap * 1 for width in widths[:-1])])
    lefts -= np.arange(len(lefts)) * (overlap == 3) * (min(widths) > 6)
    boxes = [(8, 23, left, left + width) for left, width in zip(lefts, widths, strict=True)]
    found = sorted(group(*perfect_maps(boxes)), key=lambda segment: segment.box)
    assert [each.box for each in found] == [(2 * a, 16, 2 * b, 46) for _, _, a, b in boxes]
    assert all(each.ink.min() > 250 and each.kind == Kind.DIGIT for each in found)


def test_a_faint_peak_inside_a_mark_takes_no_ink_but_is_a_doubt():
    fine, coarse, contrast = perfect_maps([(8, 23, 10, 22)])
    fine[maps.CENTRE, 15, 20] = -1.5
    (mark,) = group(fine, coarse, contrast)
    assert mark.box == (20, 16, 44, 46)
    assert mark.evidence.rival == pytest.approx(0.18, abs=0.01)


def test_a_dash_is_a_minus_unless_it_comes_from_further_left():
    fine, coarse, contrast = perfect_maps([(15, 17, 30, 38)], Kind.MINUS)
    (dash,) = group(fine, coarse, contrast)
    assert (dash.kind, dash.evidence.is_rule) == (Kind.MINUS, False)
    walled = fine.copy()
    walled[maps.RULE, :, 29] = 9
    assert group(walled, coarse, contrast)[0].evidence.is_rule
    contrast[15:17, :30] = 0.8
    assert group(fine, coarse, contrast)[0].evidence.is_rule


def test_paper_alone_has_no_marks():
    assert group(*perfect_maps([])) == []
