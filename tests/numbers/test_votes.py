from dataclasses import replace

import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.finder.drawn import whole
from digitpad.finder.maps import Kind
from digitpad.numbers import doubt
from digitpad.numbers.votes import ask

INK = np.pad(np.full((30, 3), 255, np.uint8), 5)
MARK = replace(whole(INK), kinds=np.eye(len(Kind))[Kind.DIGIT])


@pytest.fixture
def vote(monkeypatch):
    """The vote on a mark whose views, the plain one first, read as these digits and chances."""
    (real,) = Recognizer(taught=False).predict_inks([INK])
    monkeypatch.setattr(doubt, "digit_confidences", lambda _, ps: [p.confidence for p in ps])

    def vote(*views, source="mnist", on_paper=True):
        waiting = [
            replace(
                real,
                digit=digit,
                confidence=chance,
                neighbours=[replace(real.neighbours[0], label=digit, source=source)],
            )
            for digit, chance in views
        ]
        shown = list(waiting)
        (result,) = ask([MARK], lambda marks: [waiting.pop(0) for _ in marks], on_paper)
        assert not waiting
        return result, next(n for n, each in enumerate(shown) if each is result.prediction)

    return vote


def test_a_far_surer_turned_view_wins_with_its_own_neighbours_and_stays_unsure(vote):
    result, view = vote(("9", 0.2), ("1", 1.0), ("1", 1.0))
    assert (result.text, view) == ("1", 1)
    assert result.confidence < doubt.SURE_FROM


def test_the_plain_view_wins_a_close_call_and_loses_confidence(vote):
    result, view = vote(("9", 0.7), ("1", 0.8), ("1", 0.8))
    assert (result.text, view) == ("9", 0)
    assert result.confidence < 0.5


def test_the_plain_bitmap_is_shown_whenever_it_gives_the_answer(vote):
    assert vote(("9", 0.3), ("9", 0.9), ("1", 0.1))[1] == 0


@pytest.mark.parametrize(
    ("chance", "how"), [(0.9, {}), (0.3, {"source": "taught"}), (0.3, {"on_paper": False})]
)
def test_clear_digits_taught_symbols_and_drawings_are_asked_about_once(vote, chance, how):
    assert vote(("9", chance), **how)[0].confidence == chance
