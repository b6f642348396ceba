import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from digitpad import KNN, InputError
from digitpad.bitmap.normalise import normalise
from digitpad.finder.writing import to_ink
from digitpad.sklearn import BitmapTransformer, KNNClassifier


@parametrize_with_checks([KNNClassifier(), KNNClassifier(4, "manhattan", "majority")])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_grid_search_scores_as_with_scikit_learns_classifier():
    X, y = make_moons(300, noise=0.3, random_state=0)
    ours = make_pipeline(StandardScaler(), KNNClassifier(vote="majority"))
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier())
    scores = [
        GridSearchCV(model, {name: [1, 5, 15]}).fit(X, y).cv_results_["mean_test_score"]
        for model, name in (
            (ours, "knnclassifier__k"),
            (theirs, "kneighborsclassifier__n_neighbors"),
        )
    ]
    np.testing.assert_allclose(*scores)


def test_a_tied_vote_is_settled_as_in_knn_and_shows_in_the_shares():
    X, y, queries = [[0], [3]], ["a", "b"], [[1], [2]]
    model = KNNClassifier(2, vote="majority").fit(X, y)
    assert model.predict(queries).tolist() == ["a", "b"]
    assert KNN(2, vote="majority").fit(X, y).predict(queries).tolist() == ["a", "b"]
    assert model.predict_proba(queries).argmax(axis=1).tolist() == [0, 1]
    np.testing.assert_allclose(model.predict_proba(queries), 0.5)


@pytest.mark.parametrize("metric", ["hamming", "euclidean"])
def test_a_model_with_a_prepared_index_survives_saving(metric):
    X = np.random.default_rng(0).integers(0, 2, (2500, 40))
    model = KNNClassifier(metric=metric).fit(X, X[:, 0])
    saved = pickle.loads(pickle.dumps(model, protocol=5))
    np.testing.assert_array_equal(saved.kneighbors(X[:9]), model.kneighbors(X[:9]))


def printed(digit, size, ink):
    image = Image.new("L", (2 * size, 2 * size), 255 - ink)
    ImageDraw.Draw(image).text((size // 2, size // 3), digit, ink, ImageFont.load_default(size))
    return image


def test_a_pipeline_reads_digits_whatever_their_size_and_polarity():
    digits = list("0123456789")
    pipeline = make_pipeline(BitmapTransformer(), KNNClassifier(1, "hamming"))
    pipeline.fit([printed(digit, 40, ink=0) for digit in digits], digits)
    assert pipeline.predict([printed(digit, 90, ink=255) for digit in digits]).tolist() == digits


def test_every_form_of_an_image_gives_the_same_bitmap(tmp_path):
    pixels = np.zeros((30, 30), np.uint8)
    pixels[5:8, 8:22] = pixels[5:25, 19:22] = 255
    Image.fromarray(pixels).save(tmp_path / "7.png")
    forms = [pixels, pixels.ravel(), pixels.tolist(), Image.fromarray(pixels), tmp_path / "7.png"]

    rows = BitmapTransformer().transform(forms)

    assert rows.any()
    np.testing.assert_array_equal(rows, [normalise(to_ink(pixels)).ravel()] * len(forms))


def test_rows_that_are_not_square_need_a_shape():
    rows = np.zeros((2, 600), np.uint8)
    assert BitmapTransformer((20, 30)).transform(rows).shape == (2, 1024)
    with pytest.raises(InputError, match="600 pixels"):
        BitmapTransformer().transform(rows)
