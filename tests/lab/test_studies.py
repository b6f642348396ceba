import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import builtin
from digitpad.errors import InputError
from digitpad.lab.feature_map import feature_vectors
from digitpad.lab.images import stacked
from digitpad.lab.options import FEATURES, Options
from digitpad.lab.perturbations import PERTURBATIONS
from digitpad.lab.splits import draw, folds, hold_out
from digitpad.lab.study import open_study
from digitpad.recognition.settings import Settings
from support.lab import digit_set, digits, photograph_set, photographs


@given(st.lists(st.sampled_from("abcde"), min_size=1, max_size=40), st.integers(1, 45))
def test_a_draw_gives_distinct_rows_whatever_the_labels(labels, count):
    rows = draw(np.array(labels), count, seed=3)
    assert len(set(rows)) == len(rows) == min(count, len(labels))


def test_folds_are_stratified_and_hold_out_each_sample_once():
    samples = digits(300)
    splits = folds(samples, 5, seed=0)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(300))
    for _, held in splits:
        assert set(samples.take(held).label_counts().values()) == {6}


def test_no_writer_is_on_both_sides():
    samples = digits(120, writers=4)
    splits = [*folds(samples, 5, seed=0), hold_out(samples, 0.2, seed=0)]
    assert len(splits) == 5
    for train, held in splits:
        assert not set(samples.writers[train]) & set(samples.writers[held])


def test_a_set_of_one_part_is_split_unless_training_samples_are_given():
    single = digits(100)
    study = open_study(single, Options())
    assert (len(study.train), len(study.test)) == (80, 20)
    assert not set(study.train.ids) & set(study.test.ids)
    against = open_study(single, Options(), "builtin")
    assert (len(against.train), len(against.test)) == (len(builtin()), 100)


def test_the_built_in_exemplars_are_never_tested_against_themselves():
    study = open_study("builtin", Options(), "builtin")
    assert len(study.train) + len(study.test) == len(builtin())


def test_writing_takes_the_bitmap_and_photographs_their_pixels():
    part = digits(100)
    letters = Dataset.of(part.ids, [chr(ord(label) + 49) for label in part.labels], part.pictures)
    assert open_study(letters, Options()).options.on_bitmaps
    options = open_study(photograph_set(), Options()).options
    assert (options.features, options.settings.metric) == (("pixels",), "euclidean")


def test_only_samples_that_the_network_saw_get_the_warning():
    seen, unseen = open_study("builtin", Options()), open_study(digit_set(), Options())
    assert "flatters" in seen.leakage_warning(("learned",), seen.test)[0]
    assert (
        seen.leakage_warning(("hog",), seen.test)
        == unseen.leakage_warning(("learned",), unseen.test)
        == []
    )


def test_serial_numbers_taken_for_labels_are_refused():
    part = Dataset.of_pixels(["n"] * 700, np.arange(700).astype(str), np.zeros((700, 2, 2)))
    with pytest.raises(InputError, match="limit is 500"):
        open_study(part, Options())


def test_images_of_any_size_and_kind_come_to_one_shape():
    shapes = [(40, 30), (9, 200, 3), (1, 1), (32, 32, 3)]
    parts = [
        Dataset.of_pixels(["n"], [str(n % 2)], np.full((1, *s), 90)) for n, s in enumerate(shapes)
    ]
    study = open_study(Dataset.of_parts(Dataset.join(parts), parts[0]), Options(features=("hog",)))
    assert study.shape == (32, 32, 3)
    assert (stacked(study.train, study.shape) == 90).all()


def test_nothing_is_fitted_on_the_test_images():
    train, test = (stacked(photographs(30, seed), (16, 16, 3)) for seed in (0, 1))
    options = Options(features=tuple(FEATURES), standardise=True, pca=5)
    beside_test = feature_vectors([train, test], options)
    beside_other = feature_vectors([train, np.concatenate([test[:1], 255 - test])], options)
    np.testing.assert_array_equal(beside_test[0], beside_other[0])
    np.testing.assert_allclose(beside_test[1][0], beside_other[1][0], atol=1e-3)


def test_joined_features_weigh_the_same():
    images = stacked(photographs(30), (16, 16, 3))
    (vectors,) = feature_vectors([images], Options(features=("pixels", "histogram")))
    variances = vectors.var(axis=0)
    assert variances[:768].sum() == pytest.approx(variances[768:].sum(), rel=1e-3)


@pytest.mark.parametrize("name", PERTURBATIONS)
def test_a_perturbation_grows_with_its_amount_from_nothing(name):
    images = stacked(photographs(30), (32, 32, 3)) / np.float32(255)
    kind = PERTURBATIONS[name]
    changes = [
        np.abs(kind.apply(images, amount, 1, np.random.default_rng(0)) - images).mean()
        for amount in (0, kind.amounts[0], kind.amounts[-1])
    ]
    assert changes[0] < 1e-6 < changes[1] < changes[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"features": ("sift",)}, "not 'sift'"),
        ({"features": ("bitmap", "hog")}, "cannot be combined"),
        ({"features": ("bitmap",), "pca": 5}, "apply to features"),
        ({"features": ("hog",), "metrics": ("learned",)}, "reads the bitmap"),
        ({"split": 0.5}, "0.7 to 0.9"),
        ({"keep": float("nan")}, "keep"),
        ({"seed": -1}, "seed"),
        ({"settings": Settings(k=501)}, "1 to 500"),
    ],
)
def test_options_that_cannot_work_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        open_study(digit_set(), Options(**options))
