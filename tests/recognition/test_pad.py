import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.finder import drawn
from digitpad.ink import Drawing, Stroke
from digitpad.ink.raster import rasterise
from digitpad.recognition import PadReading, read_pad
from support.handwriting import number_strokes


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(taught=False)


def drawing_of(text):
    paths = number_strokes(text, np.random.default_rng(0))
    return Drawing([Stroke([(30 + 100 * x, 150 + 100 * y, 1) for x, y in p], 8) for p in paths])


def stages(drawing):
    """The drawing as it grows under the pen."""
    for count, stroke in enumerate(drawing.strokes):
        for end in (*range(1, len(stroke.points), 3), len(stroke.points)):
            yield Drawing((*drawing.strokes[:count], Stroke(stroke.points[:end], stroke.width)))


@pytest.mark.parametrize("text", ["3", "2307"])
def test_the_answer_follows_the_pen_without_the_network(recognizer, text, monkeypatch):
    monkeypatch.setattr(drawn, "Survey", lambda _: pytest.fail("the network was asked"))
    reading = PadReading()
    for drawing in stages(drawing_of(text)):
        reading = read_pad(recognizer, drawing, earlier=reading)
    assert reading.text == text
    assert np.array_equal(reading.ink, rasterise(drawing))


def test_a_reader_that_falls_behind_the_next_digit_needs_no_network(recognizer, monkeypatch):
    monkeypatch.setattr(drawn, "Survey", lambda _: pytest.fail("the network was asked"))
    reading, drawings = PadReading(), list(stages(drawing_of("237")))
    for drawing in [*drawings[:: len(drawings) // 5], drawings[-1]]:
        reading = read_pad(recognizer, drawing, earlier=reading)
    assert reading.text == "237"


def test_only_marks_near_the_pen_are_found_again(recognizer):
    earlier = read_pad(recognizer, drawing_of("2345"))
    later = read_pad(recognizer, drawing_of("2345.7"), earlier=earlier)
    assert later.text == "2345.7"
    assert len(set(earlier.segments) & set(later.segments)) == 3


def test_a_point_that_waited_is_read_with_the_next_digit(recognizer):
    reading = PadReading()
    for drawing in stages(drawing_of("23.7")):
        reading = read_pad(recognizer, drawing, earlier=reading)
    assert reading.text == "23.7"


def test_erasing_and_drawing_on_a_picture_give_the_ink_of_a_fresh_reading(recognizer):
    picture = Drawing(backdrop=rasterise(drawing_of("2")))
    drawn_on = picture.with_stroke(Stroke([(500, 100, 1), (500, 300, 1)]))
    erased = drawn_on.with_stroke(Stroke([(450, 200, 1), (550, 200, 1)], erases=True))
    reading = PadReading()
    for drawing in (picture, drawn_on, erased, drawn_on):
        reading = read_pad(recognizer, drawing, earlier=reading)
        assert np.array_equal(reading.ink, rasterise(drawing))
