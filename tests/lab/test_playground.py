import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from digitpad.lab.playground.dimensions import converging_distances
from digitpad.lab.playground.geometry import from_polar, to_polar
from digitpad.lab.playground.points import EXAMPLES, no_points
from digitpad.lab.playground.rule import MODELS, Rule
from digitpad.lab.playground.scene import REGION_CELLS, VORONOI_CELLS, ask, draw, voronoi

POWERS = [1, 2, np.inf]


def test_the_two_blobs_put_the_textbook_point_in_class_1():
    assert ask(EXAMPLES["Two blobs"](), Rule(k=5, vote="majority"), (6.75, 4.82)).label == 1


def test_the_five_blobs_give_the_textbook_class_and_accuracy():
    points, rule = EXAMPLES["Five blobs"](), Rule(k=5, vote="majority")
    assert ask(points, rule, (0, 5)).label == 4
    assert draw(points, rule).accuracy == 0.956


@pytest.mark.parametrize("p", POWERS)
@pytest.mark.parametrize("k", [1, 7, 49])
def test_regions_agree_with_scikit_learn(k, p):
    points = EXAMPLES["XOR"]()
    peer = KNeighborsClassifier(k, p=p, algorithm="brute").fit(points.xy, points.labels)
    classes = draw(points, Rule(k=k, p=p)).regions.classes.ravel()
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
    assert set(np.nonzero(voronoi(points, 2, False))[1]) == {VORONOI_CELLS // 2}


def test_the_polar_transform_makes_rings_linearly_separable():
    rings = EXAMPLES["Rings"]()
    assert draw(rings, Rule("linear")).accuracy < 0.65
    assert draw(rings, Rule("linear", polar=True)).accuracy > 0.99
    np.testing.assert_allclose(from_polar(to_polar(rings.xy, (1, 2)), (1, 2)), rings.xy)


def test_two_hidden_units_solve_xor_only_with_the_activation():
    xor = EXAMPLES["XOR"]()
    bent, straight = (draw(xor, Rule("network", width=2, relu=on)) for on in (True, False))
    assert bent.accuracy > 0.9 > 0.7 > straight.accuracy
    assert bent.warp.xy.min() == 0
    assert np.abs(np.diff(straight.warp.mesh, 2, axis=1)).max() < 1e-9
    assert np.abs(np.diff(bent.warp.mesh, 2, axis=1)).max() > 1e-3


def test_a_wide_network_follows_the_spirals():
    scene = draw(EXAMPLES["Spirals"](), Rule("network", width=32))
    assert scene.accuracy > 0.95
    assert scene.warp is None


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("polar", [False, True])
def test_the_first_points_placed_are_enough(model, polar):
    rule = Rule(model, k=50, vote="distance", width=2, polar=polar)
    one = no_points().adding((1, 1), 3)
    assert (draw(one, rule).regions.classes == 3).all()
    two = one.adding((-4, 2), 1)
    assert [ask(two, rule, star).label for star in two.xy] == [3, 1]


@pytest.mark.parametrize("p", POWERS)
def test_nearest_and_farthest_converge(p):
    farthest, nearest = (np.array(line.y) for line in converging_distances(p).lines)
    assert (np.diff(farthest - nearest) < 0).all()
    assert farthest[0] / nearest[0] > 50
    assert farthest[-1] / nearest[-1] < 1.2
