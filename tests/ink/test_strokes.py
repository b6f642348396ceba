import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from digitpad.ink.raster import box_on_pad, drawing_of, rasterise
from digitpad.ink.strokes import PAD_SIZE, Drawing, Stroke, drawing_to_json

points = st.tuples(st.floats(-100, 740), st.floats(-100, 580), st.floats(0, 1))
strokes = st.builds(Stroke, st.lists(points, min_size=1, max_size=5).map(tuple), st.floats(4, 60))


def clearance(stroke):
    """For each pixel, its distance outside the discs that the pen sweeps; negative inside."""
    y, x = np.mgrid[: PAD_SIZE[1] : 4, : PAD_SIZE[0] : 4]
    discs = np.array(stroke.discs())
    steps = np.linspace(0, len(discs) - 1, 1 + 500 * (len(discs) - 1))
    swept = np.column_stack([np.interp(steps, range(len(discs)), axis) for axis in discs.T])
    nearest = np.full(x.shape, np.inf, np.float32)
    for centre_x, centre_y, radius in swept[:: max(len(swept) // 1000, 1)]:
        nearest = np.minimum(nearest, np.sqrt((x - centre_x) ** 2 + (y - centre_y) ** 2) - radius)
    return nearest


@settings(max_examples=12)
@given(strokes)
def test_ink_is_what_the_tip_sweeps(stroke):
    ink, outside = rasterise(Drawing((stroke,)))[::4, ::4], clearance(stroke)
    assert ink[outside < -3].all()
    assert not ink[outside > 3].any()


@given(st.lists(st.tuples(strokes, st.booleans()), min_size=1, max_size=3))
def test_ink_traced_point_by_point_is_the_ink_traced_at_once(drawn):
    drawing = Drawing()
    for stroke, erases in drawn:
        before = drawing
        for count in range(1, len(stroke.points) + 1):
            drawing = before.with_stroke(Stroke(stroke.points[:count], stroke.width, erases))
            gradual = rasterise(drawing)
    assert not rasterise(Drawing()).any()
    assert np.array_equal(gradual, rasterise(drawing))


def test_a_list_of_strokes_that_changes_later_does_not_pass_for_traced():
    lines = [Stroke([(100, 100, 1), (100, 300, 1)])]
    rasterise(Drawing(lines))
    lines[0] = Stroke([(400, 100, 1), (400, 300, 1)])
    assert rasterise(Drawing(lines))[200, [100, 400]].tolist() == [0, 255]


@pytest.mark.parametrize(("pressure", "width"), [(1, 20), (0.5, 14), (0, 8)])
def test_pressure_sets_the_width_and_never_breaks_the_line(pressure, width):
    ink = rasterise(Drawing((Stroke(((100, 200, pressure), (500, 200, pressure)), 20),)))
    assert abs(np.count_nonzero(ink[:, 300]) - width) <= 1


def test_an_eraser_removes_only_what_came_before_it():
    line, other = Stroke(((100, 200, 1), (500, 200, 1))), Stroke(((300, 100, 1), (300, 300, 1)))
    rubbed = Drawing((line, Stroke(other.points, 60, erases=True)))
    assert rasterise(rubbed)[200, [200, 300]].tolist() == [255, 0]
    assert rasterise(rubbed.with_stroke(other))[200, 300] == 255


@pytest.mark.parametrize("shape", [(28, 28), (1500, 2000), (40, 1900)])
def test_an_image_stays_in_place_when_it_is_drawn_over(shape):
    ink = np.zeros(shape, np.uint8)
    ink[shape[0] // 4 : shape[0] // 2, shape[1] // 4 :] = 255
    opened = drawing_of(ink)
    touched = opened.with_stroke(Stroke(((1, 1, 1),), 4, erases=True))
    assert rasterise(opened).sum() == ink.sum()
    boxes = [
        box_on_pad(each, Image.fromarray(rasterise(each) > 127).getbbox())
        for each in (opened, touched)
    ]
    np.testing.assert_allclose(*boxes, atol=2)


def test_a_blank_image_is_an_empty_pad():
    assert drawing_of(np.zeros((50, 50), np.uint8)).is_empty


def test_json_keeps_points_width_and_eraser():
    text = drawing_to_json(Drawing((Stroke(((1, 2, 0.5),), 9, True),)))
    stroke = {"points": [[1, 2, 0.5]], "width": 9, "erases": True}
    assert json.loads(text) == {"pad": [640, 480], "strokes": [stroke]}
