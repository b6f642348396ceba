import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits

from digitpad import Dataset, InputError, Recognizer
from digitpad.datasets.named import builtin
from digitpad.features.metrics import METRICS
from digitpad.recognition.settings import TEXTBOOK
from digitpad.recognition.typical import summarise
from support.handwriting import digit_strokes, ink_of, number_strokes

DIGITS = "0123456789"


def written(digit, seed=0, height=100, pen=8):
    return ink_of(digit_strokes(digit, np.random.default_rng(seed)), height, pen)


def scribble(seed):
    return ink_of([np.random.default_rng(seed).random((16, 2))], pen=4)


@pytest.fixture(scope="module")
def few():
    return builtin().take(slice(None, None, 15))


@pytest.mark.parametrize(("height", "pen"), [(20, 2), (100, 1), (100, 18), (600, 30)])
def test_size_pen_and_polarity_do_not_change_the_answer(height, pen):
    images = [written(digit, 1, height, pen) for digit in DIGITS]
    for form in (images, [Image.fromarray(255 - image) for image in images]):
        assert "".join(each.digit for each in Recognizer().predict_many(form)) == DIGITS


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_answers_with_the_vote_of_the_neighbours_that_it_shows(metric, few):
    recognizer = Recognizer(7, metric, vote="majority", smoothing=2, train=few)
    answers = recognizer.predict_many(written(digit, 2) for digit in DIGITS)
    assert sum(each.digit == digit for each, digit in zip(answers, DIGITS, strict=True)) >= 8
    for answer in answers:
        labels = [each.label for each in answer.neighbours]
        distances = [each.distance for each in answer.neighbours]
        assert distances == sorted(distances)
        assert answer.digit == max(labels, key=labels.count)
        assert answer.votes == pytest.approx({each: labels.count(each) / 7 for each in DIGITS})
        assert answer.runner_up != answer.digit


@pytest.mark.parametrize(
    ("metric", "scipy_name", "options"),
    [
        ("learned", "euclidean", {}),
        ("hog", "euclidean", {}),
        ("jaccard", "jaccard", {}),
        ("cosine", "cosine", {}),
        ("hamming", "cityblock", {}),
        ("manhattan", "cityblock", {}),
        ("chebyshev", "chebyshev", {}),
        ("minkowski", "minkowski", {"p": 2.5}),
    ],
)
def test_distances_are_those_between_transformed_images(metric, scipy_name, options, tmp_path):
    images = [written(digit, 3) for digit in DIGITS]
    for digit, image in zip(DIGITS, images, strict=True):
        Image.fromarray(image).save(tmp_path / f"{digit}_0.png")
    recognizer = Recognizer(10, metric, train=tmp_path, **options)
    query = written("4", 9)
    plain = cdist(
        recognizer.transform([query]), recognizer.transform(images), scipy_name, **options
    )
    neighbours = recognizer.predict(query).neighbours
    assert {each.source for each in neighbours} == {"set"}
    assert {each.label: each.distance for each in neighbours} == pytest.approx(
        dict(zip(DIGITS, plain[0], strict=True)), rel=1e-4
    )


def test_a_textbook_distance_can_be_checked_by_counting_pixels():
    answer = Recognizer.of(TEXTBOOK).predict(written("5"))
    assert len(answer.neighbours) == 3
    for neighbour in answer.neighbours:
        assert neighbour.distance**2 == pytest.approx((answer.bitmap ^ neighbour.bitmap).sum())


@pytest.mark.parametrize("metric", ["learned", "hamming", "deformation"])
def test_the_order_of_the_exemplars_changes_nothing(metric, few):
    shuffled = few.take(np.random.default_rng(0).permutation(len(few)))
    images = [written(digit, 4) for digit in DIGITS]
    answers = [Recognizer(9, metric, train=each).predict_many(images) for each in (few, shuffled)]
    assert answers[0] == answers[1]


@pytest.mark.parametrize("shape", [(-1, 64), (-1, 8, 8)])
def test_arrays_can_be_the_exemplars(shape):
    X, y = load_digits(return_X_y=True)
    recognizer = Recognizer(metric="hog", train=(X[:500].reshape(shape), y[:500] * 1.0))
    answers = recognizer.predict_many(X[500:600].reshape(-1, 8, 8))
    assert sum(each.digit == str(label) for each, label in zip(answers, y[500:], strict=False)) > 80


def test_a_list_of_any_images_can_be_the_exemplars():
    images = [written("0"), Image.fromarray(255 - written("1", height=40))]
    answer = Recognizer(k=1, train=(images, ["ring", "bar"])).predict(images[1])
    assert (answer.digit, answer.neighbours[0].distance) == ("bar", 0)


@pytest.mark.parametrize(
    ("train", "cause"),
    [
        (np.zeros((2, 8, 8)), "a pair"),
        ((np.zeros((2, 8, 8)), [1]), "2 samples and 1 labels"),
        ((np.zeros((2, 7)), [1, 2]), "has shape"),
        ((np.full((2, 8, 8), np.nan), [1, 2]), "NaN"),
        (([], []), "0 samples"),
        (Dataset.of_features([[1, 2]], ["a"]), "is a table"),
    ],
)
def test_what_cannot_be_exemplars_is_named(train, cause):
    with pytest.raises(InputError, match=cause):
        Recognizer(k=1, train=train).predict(written("1"))


def test_an_empty_image_is_blank():
    answer = Recognizer().predict(np.full((40, 40), 255, np.uint8))
    assert (answer.digit, answer.verdict, answer.neighbours) == (None, "blank", ())


def test_clear_digits_are_sure():
    answers = Recognizer().predict_many(written(digit, 5) for digit in DIGITS)
    assert {each.verdict for each in answers} == {"sure"}


def test_what_is_no_digit_is_refused_with_its_neighbours_shown():
    rng = np.random.default_rng(0)
    marks = [ink_of(number_strokes(mark, rng)) for mark in "-+x"]
    dot = ink_of([np.zeros((2, 2))], pen=30)
    for answer in Recognizer().predict_inks([*marks, dot, *map(scribble, range(10))]):
        assert answer.verdict == "not a digit"
        assert answer.digit is not None
        assert len(answer.neighbours) == Recognizer().settings.k


@pytest.mark.parametrize("metric", METRICS)
def test_one_vote_out_of_one_for_a_scribble_is_not_certainty(metric):
    answers = Recognizer(1, metric).predict_inks(list(map(scribble, range(6))))
    assert all(each.votes[each.digit] == 1 for each in answers)
    assert all(each.verdict != "sure" for each in answers)


def test_a_picture_of_several_digits_is_never_sure():
    answer = Recognizer().predict(ink_of(number_strokes("11", np.random.default_rng(0))))
    assert answer.several
    assert answer.verdict != "sure"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 0}, "k must"),
        ({"k": 2.5}, "k must"),
        ({"metric": "nearness"}, "metric must"),
        ({"p": float("nan")}, "p must"),
        ({"smoothing": -1}, "smoothing must"),
        ({"vote": "loudest"}, "vote must"),
        ({"k": 90_001}, "only 90000 exemplars"),
    ],
)
def test_a_bad_setting_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        Recognizer(**options).predict(written("1"))


def test_a_stranger_is_the_least_typical_of_a_group(few):
    group = np.vstack([few.packed[few.labels == "0"][:1], few.packed[few.labels == "1"][:30]])
    mean, order = summarise(group)
    assert order[-1] == 0
    np.testing.assert_allclose(mean.ravel(), np.unpackbits(group, axis=1).mean(axis=0), atol=1e-6)
