import re
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from digitpad.features.metrics import METRICS
from support.window import LEFT, settle, write


def use_per_digit(window, count):
    box = window.settings_panel.per_label
    box.setCurrentIndex(box.findData(str(count)))
    settle(window)


def load_hard_drawing(window):
    window.settings_panel.hard.buttons["4", "9"].click()
    settle(window)


def test_with_one_exemplar_a_digit_all_ten_vote_at_most(window):
    write(window.draw.pad, "7")
    use_per_digit(window, 1)
    window.settings_panel.k.setValue(50)
    settle(window)
    labels = sorted(each.label for each in window.session.prediction.neighbours)
    assert (labels, window.banner.isVisible()) == (list("0123456789"), False)
    window.settings_panel.reset.click()
    assert (window.session.setup.per_label, window.settings_panel.per_label.currentText()) == (
        None,
        "All",
    )


def test_a_hard_drawing_shows_its_runner_up_even_beyond_k(window):
    load_hard_drawing(window)
    window.settings_panel.k.setValue(1)
    settle(window)
    view, prediction = window.draw.view, window.session.prediction
    assert f"or perhaps {prediction.runner_up}" in view.answer.spoken()
    tile = view.neighbours.tile(1)
    assert (view.neighbours.count(), tile.label, tile.footer) == (
        2,
        prediction.runner_up,
        "runner-up",
    )


def test_the_arithmetic_adds_up_to_the_vote(window):
    load_hard_drawing(window)
    view, prediction = window.draw.view, window.session.prediction
    view.reasons.setCurrentWidget(view.arithmetic)
    text = view.arithmetic.toPlainText()
    weights = [float(each) for each in re.findall(r"\)8 = (\S+)", text)]
    first = prediction.neighbours[0].distance
    assert weights == pytest.approx(
        [(first / n.distance) ** 8 for n in prediction.neighbours], abs=6e-4
    )
    won = sum(
        w
        for w, n in zip(weights, prediction.neighbours, strict=True)
        if n.label == prediction.digit
    )
    total, share = re.search(r"Share\n.*\n.*\n(.*)\n(.*)%", text).groups()
    assert float(total) == pytest.approx(won, abs=0.003)
    assert float(share) == pytest.approx(100 * won / sum(weights), abs=0.6)


def test_a_click_on_the_strip_gives_the_answer_that_it_shows(window):
    session, sweep = window.session, window.draw.sweep
    use_per_digit(window, 10)
    session.set_settings(replace(session.settings, vote="majority"))
    load_hard_drawing(window)
    assert sweep.rows == {}
    window.draw.view.reasons.setCurrentWidget(sweep)
    settle(window)
    rows = dict(sweep.rows)
    assert list(rows) == list(METRICS)
    for row, k in ((0, 50), (2, 1), (len(METRICS) - 1, 17)):
        QTest.mouseClick(sweep, LEFT, pos=sweep.cell(row, k).center().toPoint())
        settle(window)
        metric = list(METRICS)[row]
        assert (session.settings.metric, session.settings.k) == (metric, k)
        assert session.prediction.digit == rows[metric][k - 1]
    session.clear()
    assert sweep.rows == {}
