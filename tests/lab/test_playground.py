import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from digitpad import InputError, open_dataset
from digitpad.lab.playground.dimensions import converging_distances
from digitpad.lab.playground.geometry import from_polar, to_polar
from digitpad.lab.playground.points import EXAMPLES, View, from_table, no_points
from digitpad.lab.playground.rule import MODELS, Rule
from digitpad.lab.playground.scene import REGION_CELLS, VORONOI_CELLS, ask, draw, voronoi

POWERS = [1, 2, np.inf]


def test_the_two_blobs_put_the_textbook_point_in_class_1():
    assert ask(EXAMPLES["Two blobs"](), Rule(k=5, vote="majority"), (6.75, 4.82)).label == 1


def test_the_five_blobs_give_the_textbook_class_and_accuracy():
    points, rule = EXAMPLES["Five blobs"](), Rule(k=5, vote="majority")
    assert ask(points, rule, (0, 5)).label == 4
    assert draw(points, rule).errors[0] == 0.044


@pytest.mark.parametrize("p", POWERS)
@pytest.mark.parametrize("k", [1, 7, 49])
def test_regions_agree_with_scikit_learn(k, p):
    points = EXAMPLES["XOR"]()
    peer = KNeighborsClassifier(k, p=p, algorithm="brute").fit(points.xy, points.labels)
    classes = draw(points, Rule(k=k, p=p)).classes.ravel()
    np.testing.assert_array_equal(classes[::7], peer.predict(points.view.grid(REGION_CELLS)[::7]))


@pytest.mark.parametrize("p", POWERS)
def test_the_ball_holds_the_neighbours_and_no_other_point(p):
    points, star = EXAMPLES["Spirals"](), (1.0, -2.0)
    answer = ask(points, Rule(k=9, p=p), star)
    radii = np.linalg.norm(answer.ball - star, p, axis=1)
    assert np.ptp(radii) < 1e-9
    inside = np.linalg.norm(points.xy - star, p, axis=1) <= radii[0] + 1e-9
    assert set(np.flatnonzero(inside)) == set(answer.neighbours)


def test_voronoi_cells_of_two_points_meet_halfway():
    points = no_points().adding((-3, 0), 0).adding((3, 0), 0)
    assert set(np.nonzero(voronoi(points, Rule(), points.view).pixels)[1]) == {VORONOI_CELLS // 2}
    border = draw(points.without(1).adding((3, 0), 1), Rule(k=1)).borders.xy
    assert np.nanmax(np.abs(border[:, 0])) < 1e-9


def test_polar_coordinates_go_there_and_back():
    xy = EXAMPLES["Rings"]().xy
    np.testing.assert_allclose(from_polar(to_polar(xy, (1, 2)), (1, 2)), xy)


def test_only_the_activation_bends_the_plane():
    xor = EXAMPLES["XOR"]()
    bent, straight = (draw(xor, Rule("network", width=2, relu=on)).warp for on in (True, False))
    assert bent.layers[2].xy.min() == 0
    assert np.nanmax(np.abs(np.diff(straight.layers[1].xy, 2, axis=0))) < 1e-9
    assert np.nanmax(np.abs(np.diff(bent.layers[1].xy, 2, axis=0))) > 1e-3


@pytest.mark.parametrize("name", EXAMPLES)
def test_errors_against_k_are_those_of_scikit_learn_on_fresh_points(name):
    points = EXAMPLES[name](count=150, noise=1.5)
    assert len(points) == 150
    assert not np.isin(points.test_xy, points.xy).any()
    peer = KNeighborsClassifier(1).fit(points.xy, points.labels)
    training, test = draw(points, Rule(k=9)).against_k.lines
    assert training.y[0] == 0
    assert test.y[0] == pytest.approx(1 - peer.score(points.test_xy, points.test_labels))
    assert draw(points, Rule(k=9)).errors == [training.y[8], test.y[8]]


def test_a_draft_has_the_true_errors_and_a_zoom_has_a_grid_of_its_own():
    points, close = EXAMPLES["XOR"](noise=2), View(0, 0, 1, 1)
    draft, fine = draw(points, Rule(), close, hurry=True), draw(points, Rule(), close)
    assert (draft.is_draft, fine.is_draft, draft.errors) == (True, False, fine.errors)
    assert fine.regions.extent == close
    assert not draw(points, Rule(k=7), close, hurry=True).is_draft


def test_a_standardised_ball_holds_the_neighbours_in_the_tables_own_units():
    wines = from_table(open_dataset("wine"), 6, 12)
    answer = ask(wines, Rule(k=7, standardise=True), wines.star)
    radii, gaps = (
        np.linalg.norm((xy - wines.star) / wines.xy.std(axis=0), axis=1)
        for xy in (answer.ball, wines.xy)
    )
    assert set(np.flatnonzero(gaps <= radii.max() + 1e-9)) == set(answer.neighbours)
    with pytest.raises(InputError, match="takes a table"):
        from_table(open_dataset("uci-digits"), 0, 1)


def test_a_wide_network_follows_the_spirals():
    scene = draw(EXAMPLES["Spirals"](), Rule("network", width=32))
    assert scene.errors[1] < 0.05
    assert scene.warp is None


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("polar", [False, True])
def test_the_first_points_placed_are_enough(model, polar):
    rule = Rule(model, k=50, vote="distance", width=2, polar=polar)
    one = no_points().adding((1, 1), 3)
    assert (draw(one, rule).classes == 3).all()
    two = one.adding((-4, 2), 1)
    assert [ask(two, rule, star).label for star in two.xy] == [3, 1]


@pytest.mark.parametrize("p", POWERS)
def test_nearest_and_farthest_converge(p):
    farthest, nearest = (np.array(line.y) for line in converging_distances(p).lines)
    assert (np.diff(farthest - nearest) < 0).all()
    assert farthest[0] / nearest[0] > 50
    assert farthest[-1] / nearest[-1] < 1.2


def test_ties_among_a_tables_rounded_values_fall_the_same_way_for_every_k():
    iris, close = from_table(open_dataset("iris"), 0, 1), View(5, 2, 7, 4)
    for k in (1, 2, 5):
        rule = Rule(k=k, p=1)
        classes = draw(iris, rule, close).classes.ravel()[::97]
        stars = close.grid(REGION_CELLS)[::97]
        assert [ask(iris, rule, tuple(star)).label for star in stars] == classes.tolist()
