import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from digitpad import KNN, InputError
from digitpad.search.distances import DISTANCES
from digitpad.search.vote import VOTES

LINE = [[0.0], [1.0], [5.0]]


def test_the_blob_examples():
    X, y = make_blobs(n_samples=200, centers=2, random_state=8)
    assert KNN(5, vote="majority").fit(X, y).predict([[6.75, 4.82]]).tolist() == [1]
    X, y = make_blobs(n_samples=500, centers=5, random_state=8)
    model = KNN(5, vote="majority").fit(X, y)
    assert model.predict([[0, 5]]).tolist() == [4]
    assert (model.predict(X) == y).mean() == pytest.approx(0.956)


@pytest.mark.parametrize("metric", DISTANCES)
@given(seed=st.integers(0, 2**32), k=st.integers(1, 9), vote=st.sampled_from(list(VOTES)))
def test_shuffling_the_exemplars_changes_nothing(metric, seed, k, vote):
    rng = np.random.default_rng(seed)
    scale = rng.choice([1, 3, 0.1])
    X, Q = rng.integers(0, 2, (80, 5)) * scale, rng.integers(0, 2, (10, 5)) * scale
    y, order = rng.choice(["a", "b", "c"], 80), rng.permutation(80)
    first = KNN(k, metric, vote, p=2.5).fit(X, y)
    second = KNN(k, metric, vote, p=2.5).fit(X[order], y[order])

    np.testing.assert_array_equal(first.predict(Q), second.predict(Q))
    np.testing.assert_array_equal(first.predict_proba(Q), second.predict_proba(Q))
    np.testing.assert_array_equal(X[first.kneighbors(Q)[1]], X[order][second.kneighbors(Q)[1]])


@pytest.mark.parametrize(
    "labels",
    [
        ["cat", "dog", "eel"],
        [-7, 10**12, 0],
        [0.5, 2.5, 1.5],
        [True, False, True],
        [1, "1", None],
        [(0, 1), (1, 0), (0, 0)],
    ],
)
def test_any_labels_come_back_as_they_went_in(labels):
    assert KNN(1).fit(LINE, labels).predict(LINE).tolist() == labels


def test_shares_follow_the_sorted_labels():
    model = KNN(3, vote="majority").fit(LINE, ["b", "a", "b"])
    assert model.classes_.tolist() == ["a", "b"]
    np.testing.assert_allclose(model.predict_proba([[0]]), [[1 / 3, 2 / 3]])


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_changing_the_array_after_fit_changes_nothing(dtype):
    X = np.array([[0.5], [100.5]]).astype(dtype)
    model = KNN(1).fit(X, ["low", "high"])
    X[:] = X[::-1].copy()
    assert model.predict([[1]]).tolist() == ["low"]


class Frame:
    """What `KNN` reads of a pandas or Polars data frame."""

    def __init__(self, **columns):
        self.columns, self._values = list(columns), np.transpose(list(columns.values()))

    def __array__(self, dtype=None, copy=None):
        return self._values


def test_a_data_frames_columns_are_matched_by_name():
    model = KNN(1).fit(Frame(width=[0, 9], height=[9, 0]), ["tall", "wide"])
    assert model.predict(Frame(height=[8], width=[1])).tolist() == ["tall"]
    assert model.predict([[8, 1]]).tolist() == ["wide"]
    with pytest.raises(InputError, match="'depth'"):
        model.predict(Frame(width=[8], depth=[1]))


def test_no_queries_give_no_answers():
    model = KNN(1).fit(LINE, [3, 4, 5])
    assert model.predict(np.empty((0, 1))).shape == (0,)
    assert model.predict_proba(np.empty((0, 1))).shape == (0, 3)


def test_a_fitted_model_can_be_copied():
    assert copy.deepcopy(KNN(1).fit(LINE, [3, 4, 5])).predict([[4]]).tolist() == [5]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: KNN(0), "k must be a whole number"),
        (lambda: KNN(2.5), "k must be a whole number"),
        (lambda: KNN(True), "k must be a whole number"),
        (lambda: KNN(metric="learned"), "unknown distance 'learned'"),
        (lambda: KNN(vote="most"), "vote must"),
        (lambda: KNN(metric="minkowski", p=0.5), "p must be"),
        (lambda: KNN(metric="minkowski", p=np.nan), "p must be"),
        (lambda: KNN().predict(LINE), "call fit first"),
        (lambda: KNN(4).fit(LINE, [1, 2, 3]).predict(LINE), "only 3 exemplars"),
        (lambda: KNN(1).fit([1, 2, 3], [1, 2, 3]), r"shape \(rows, features\)"),
        (lambda: KNN(1).fit([[1], [2, 3]], [1, 2]), "all of one length"),
        (lambda: KNN(1).fit([["a"]], [1]), "real numbers"),
        (lambda: KNN(1).fit(np.empty((0, 3)), []), "no exemplars"),
        (lambda: KNN(1).fit(LINE, [1, 2]), "3 exemplars but labels"),
        (lambda: KNN(1).fit(LINE, [[1], [2], [3]]), "labels must have shape"),
        (lambda: KNN(1).fit(LINE, [1.0, np.nan, 2.0]), "labels hold NaN"),
        (lambda: KNN(1).fit([[np.nan]], [1]), "exemplars hold NaN"),
        (lambda: KNN(1).fit(LINE, [1, 2, 3]).predict([[np.inf]]), "queries hold NaN, infinity"),
        (lambda: KNN(1).fit(LINE, [1, 2, 3]).predict([[1, 2]]), "2 features"),
    ],
)
def test_bad_input_is_named(act, message):
    with pytest.raises(InputError, match=message):
        act()
