"""What each step of the tutorial says is true of what its button sets up."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from digitpad import Recognizer, open_dataset
from digitpad.lab.catalogue import run_experiment
from digitpad.lab.playground.points import EXAMPLES, from_table
from digitpad.lab.playground.rule import Rule
from digitpad.lab.playground.scene import ask, draw
from digitpad.lab.projection import Projection
from digitpad.lab.tutorial import SETUPS, steps
from digitpad.recognition.settings import Settings
from support.handwriting import coverage, digit_strokes


def plane(title):
    step = SETUPS[title]
    if step.points in EXAMPLES:
        return EXAMPLES[step.points](noise=step.noise), step.rule
    return from_table(open_dataset(step.points), *step.columns), step.rule


def report(title, **changes):
    step = SETUPS[title]
    train = "builtin" if step.against_builtin else None
    return run_experiment(step.experiment, step.data, replace(step.options, **changes), train)


def test_every_step_has_its_text_and_its_setup():
    assert [step.title for step in steps()] == list(SETUPS)
    assert len(steps()) == 12


def test_three_of_five_vote_and_the_vote_turns_higher_up():
    points, rule = plane("Vote in the plane")
    answer = ask(points, rule, points.star)
    assert (answer.label, answer.share) == (1, 0.6)
    assert ask(points, rule, (6.75, 8)).label == 0


def test_one_neighbour_overfits_noise():
    points, rule = plane("Overfit")
    (training, test), smooth = draw(points, rule).errors, draw(points, Rule(k=25)).errors
    assert training == 0 < smooth[0]
    assert test > 0.2
    assert smooth[1] < test - 0.04
    assert draw(EXAMPLES["XOR"](noise=0.5), rule).errors[1] == 0


def test_a_change_of_coordinates_lets_a_line_separate():
    rings, rule = plane("Draw a line instead")
    assert draw(rings, rule).errors[1] > 0.35
    assert draw(rings, replace(rule, polar=True)).errors[1] < 0.02
    xor = EXAMPLES["XOR"]()
    bent, straight = (draw(xor, Rule("network", width=2, relu=on)) for on in (True, False))
    assert bent.errors[1] < 0.1 < 0.3 < straight.errors[1]


def test_unscaled_wines_give_level_stripes():
    wines, rule = plane("Mind the units")
    assert wines.axes == ("flavanoids", "proline")
    plain, scaled = draw(wines, rule), draw(wines, replace(rule, standardise=True))
    assert (plain.classes[:, 0] == plain.classes[:, -1]).mean() > 0.9
    assert scaled.errors[1] < plain.errors[1] / 2


def test_scaling_mends_the_wines():
    plain, ranged, standard = (row["error_rate"] for row in report("Scale the features").records())
    assert 0.25 < plain < 0.35
    assert max(ranged, standard) < 0.1


def test_a_three_lands_among_the_threes_and_hamming_blurs_the_clusters():
    settings = SETUPS["See the digits as points"].settings
    learned, hamming = (
        Projection(open_dataset("builtin"), each, "mds")
        for each in (settings, Settings(metric="hamming"))
    )
    three = coverage(digit_strokes("3", np.random.default_rng(0)), (64, 64), 48, 5)
    star = learned.place_answer(Recognizer.of(settings).predict(three))[0]
    nearest = np.linalg.norm(learned.xy - star, axis=1).argsort()[:15]
    assert np.mean(learned.exemplars.labels[nearest] == "3") > 0.5
    apart, blurred = (silhouette_score(m.xy, m.exemplars.labels) for m in (learned, hamming))
    assert apart > blurred + 0.2


def test_the_learned_metric_makes_fewer_errors_on_strangers():
    hamming = report("Look at the errors").summary
    learned = report("Look at the errors", settings=Settings()).summary
    assert hamming["samples"] == 1797
    assert 0 < learned["errors"] < 0.8 * hamming["errors"]


def test_hog_wins_at_every_k_and_k_can_be_too_small_or_too_large():
    tuned = report("Choose k and a metric")
    metrics, overfitting, _ = tuned.plots
    hamming, hog = metrics.lines
    assert (1.5 * np.array(hog.y) < hamming.y).all()
    assert metrics.mark[:2] == (tuned.settings.k, min(hog.y))
    validation, training = (line.y for line in overfitting.lines)
    assert training[0] == 0 < validation[0] < validation[-1]
    assert training[-1] > 0.01


def test_a_better_metric_is_worth_many_samples():
    hamming, hog = report("Add samples").plots[0].lines
    assert (np.diff([hog.y, hamming.y]) < 0).all()
    assert (round(hog.x[-2], -2), hamming.x[-1]) == (1300, 3000)
    assert 1.5 * hog.y[-2] < hamming.y[-1]


def test_normalising_undoes_shift_and_scale_but_not_occlusion():
    result = report("Normalise")
    worst = {row["perturbation"]: row for row in result.records()}
    for name in ("shift", "scale"):
        assert worst[name]["error_rate"] < worst[name]["plain_error_rate"] / 3
    assert worst["occlusion"]["error_rate"] > 1.2 * worst["occlusion"]["plain_error_rate"]
    assert worst["clutter"]["error_rate"] < 0.15
    spoilt = result.to_frame().query("amount > 0")
    assert spoilt["error_rate"].mean() < 0.6 * spoilt["plain_error_rate"].mean()
    assert "helps against shift, scale" in result.headline
    assert "hurts under occlusion" in result.headline


def test_knn_is_larger_and_better_than_the_linear_models():
    rows = {row["model"]: row for row in report("Compare with other models").records()}
    for linear in (rows["softmax"], rows["svm"]):
        assert rows["knn"]["error_rate"] < rows["knn-pixels"]["error_rate"] < linear["error_rate"]
        assert min(rows[knn]["size_bytes"] for knn in ("knn", "knn-pixels")) > linear["size_bytes"]


@pytest.mark.parametrize("seed", [0, 1])
def test_condensing_beats_chance_at_every_size(seed):
    result = report("Keep less", seed=seed)
    *smaller, _ = result.table.records
    assert all(row["error_rate"] < 0.9 * row["random_error_rate"] for row in smaller)
    larger = next(row for row in smaller if row["exemplars"] >= 1000)
    assert result.summary["exemplars"] == 600
    assert result.summary["error_rate"] < 0.9 * larger["random_error_rate"]
