import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from digitpad import open_dataset
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.lab.catalogue import EXPERIMENTS, prepare, run_experiment
from digitpad.lab.condensing import condense, edit
from digitpad.lab.experiments.tune import validate
from digitpad.lab.feature_map import feature_vectors
from digitpad.lab.images import stacked
from digitpad.lab.options import Options
from digitpad.lab.splits import folds
from digitpad.progress import Cancelled, silent
from digitpad.recognition.evaluation import evaluate
from digitpad.recognition.exemplars import open_exemplars
from digitpad.recognition.feature_index import FeatureIndex
from digitpad.recognition.settings import Settings
from digitpad.store.exchange import export_samples
from digitpad.store.samples import Store
from support.lab import digit_set, digits, photograph_set

HOG = Settings(metric="hog", taught=False)
QUICK = Options(HOG, metrics=("hamming", "hog"))


def untimed(report):
    records = report.table.records
    return [{key: value for key, value in r.items() if "second" not in key} for r in records]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_is_seeded_reports_progress_and_stops_when_told(name):
    options = Options(features=("hog", "histogram"), metrics=("euclidean",), seed=4)
    steps = []
    report = run_experiment(name, photograph_set(), options, progress=lambda *at: steps.append(at))
    assert untimed(report) == untimed(run_experiment(name, photograph_set(), options))
    assert json.loads(json.dumps(report.records(), allow_nan=False))[0]["settings"]["seed"] == 4
    assert len({done for done, _ in steps}) > 3
    assert all(0 <= done <= total for done, total in steps)

    def stop_halfway(done, total):
        if done > total / 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_experiment(name, photograph_set(), options, progress=stop_halfway)


@pytest.mark.parametrize("name", EXPERIMENTS)
@pytest.mark.parametrize("rows", [[0], [0, 10], [0, 2], [2, 3, 12, 13, 22, 23, 32, 33, 4]])
def test_a_tiny_set_gives_a_report_or_a_reason(name, rows):
    tiny = digits(100, writers=4 * (name == "writers")).take(rows)
    metrics = () if name == "scaling" else ("hog",)
    options = replace(QUICK, settings=replace(HOG, k=1), folds=2, metrics=metrics)
    if len(rows) > 2:
        assert run_experiment(name, tiny, options).table.records
    else:
        with pytest.raises(InputError, match=r"one sample|two labels"):
            run_experiment(name, tiny, options)


@pytest.mark.parametrize("metric", ["learned", "hamming", "deformation"])
def test_the_errors_are_those_of_evaluate(metric):
    settings = Settings(metric=metric, taught=False)
    outcome = run_experiment("confusion", digit_set(), Options(settings)).outcome
    assert outcome.scores.confusion == evaluate(digit_set(), settings).confusion
    assert len(outcome.rows(None)) == outcome.scores.errors > 0
    wrong = outcome.rows(None)[0]
    cell = outcome.scores.true[wrong], outcome.scores.predicted[wrong]
    assert wrong in outcome.rows(cell)
    assert cell[1] in [neighbour.label for neighbour in outcome.neighbours(wrong)]


def test_tune_agrees_with_grid_search_at_every_k():
    part = digits(300)
    two_labels = Dataset.of(part.ids, [str(int(label) % 2) for label in part.labels], part.pictures)
    ks = (1, 3, 5, 9, 19)  # odd, so that two labels never tie
    options = Options(features=("hog",), metrics=("manhattan",), ks=ks, votes=("majority",))
    study = prepare("tune", Dataset.of_parts(two_labels, two_labels), options, None, silent)
    splits = folds(study.train, 5, seed=0)
    (vectors,) = feature_vectors([stacked(study.train, study.shape)], study.options)
    peer = GridSearchCV(KNeighborsClassifier(p=1), {"n_neighbors": ks}, cv=splits)
    results = peer.fit(vectors, study.train.labels).cv_results_
    trials = validate(study, splits, silent)
    assert [1 - t["validation_error"] for t in trials] == pytest.approx(results["mean_test_score"])
    assert [t["validation_spread"] for t in trials] == pytest.approx(results["std_test_score"])
    assert trials[0]["training_error"] == 0 < trials[-1]["training_error"]


def test_the_test_part_scores_the_choice_but_does_not_sway_it():
    dataset = digit_set()
    report = run_experiment("tune", dataset, QUICK)
    assert report.summary["error_rate"] == evaluate(dataset, report.settings).error_rate
    scrambled = Dataset.of_parts(
        dataset.train, replace(dataset.test, labels=np.roll(dataset.test.labels, 3))
    )
    other = run_experiment("tune", scrambled, QUICK)
    assert other.summary["trials"] == report.summary["trials"]
    assert other.summary["error_rate"] > 0.9
    best = min(trial["validation_error"] for trial in report.summary["trials"])
    assert report.summary["validation_error"] == pytest.approx(best)


def test_tune_says_how_it_validated():
    by_writer = Dataset.of_parts(digits(120, writers=4), digits(100, seed=1))
    assert run_experiment("tune", by_writer, QUICK).used["validation"] == "4 folds, by writer"
    split = run_experiment("tune", digit_set(), replace(QUICK, split=0.7))
    assert split.used["validation"] == "70% split"


def test_the_learning_curve_falls_to_the_error_of_the_whole_set():
    settings = replace(HOG, vote="majority")
    (line,) = (
        run_experiment("curve", digit_set(), Options(settings, metrics=("hog",))).plots[0].lines
    )
    assert (line.x[0], line.x[-1]) == (20, 300)
    assert line.y[0] > line.y[-1] == evaluate(digit_set(), settings).error_rate


def test_normalising_undoes_shift_scale_and_shade():
    report = run_experiment("robustness", digit_set(), Options(metrics=("hamming",)))
    worst = {record["perturbation"]: record for record in report.table.records}
    for name in ("shift", "scale"):
        assert worst[name]["error_rate"] < 0.15 < worst[name]["plain_error_rate"]
    assert worst["lighting"]["error_rate"] < 0.15


def test_normalising_costs_little_on_samples_that_are_not_spoilt():
    report = run_experiment("robustness", "uci-digits", Options(metrics=("hamming",)))
    clean = report.table.records[0]
    assert clean["amount"] == 0
    assert clean["error_rate"] < clean["plain_error_rate"] + 0.025


@pytest.mark.parametrize(
    ("features", "least", "most"),
    [(("histogram",), 0, 0.1), (("hog",), 0.15, 0.5), (("words",), 0, 0.1)],
)
def test_features_see_what_they_should(features, least, most):
    """HOG is blind to colour, so it can tell the stripes but not red from blue."""
    report = run_experiment("confusion", photograph_set(), Options(features=features))
    assert least <= report.summary["error_rate"] <= most
    assert report.summary["recall"]["stripes"] == 1


def test_every_model_learns_and_the_weights_look_like_their_class():
    dataset = digit_set()
    report = run_experiment("compare", dataset, Options(HOG))
    errors = {record["model"]: record["error_rate"] for record in report.records()}
    assert list(errors) == ["knn", "knn-pixels", "softmax", "svm", "two-layer", "deep"]
    assert max(errors.values()) < 0.25
    assert all(line.y[-1] < line.y[0] for line in report.plots[0].lines)
    bitmaps = dataset.train.bitmaps()
    means = np.array([bitmaps[dataset.train.labels == d].mean(axis=0) for d in "0123456789"])
    blueness = np.array([p[..., 2] - p[..., 0].astype(float) for p in report.gallery.pictures])
    assert np.einsum("aij,bij->ab", blueness, means).argmax(axis=1).tolist() == list(range(10))


def test_editing_drops_the_mislabelled_and_condensing_traces_the_border():
    xy = np.random.default_rng(0).uniform(-1, 1, (2000, 2))
    labels = (xy[:, 0] > 0).astype(int)
    wrong = np.flatnonzero(np.abs(xy[:, 0]) > 0.5)[:10]
    labels[wrong] ^= 1
    index = FeatureIndex(Dataset.of_features(xy, labels), Settings(metric="euclidean"))
    edited = edit(index, silent)
    assert len(edited) > 1950
    assert not set(wrong) & set(edited)
    kept = edited[condense(index.take(edited), 100, 0, silent)]
    assert len(set(kept)) == 100
    fresh = np.random.default_rng(1).uniform(-1, 1, (5000, 2))
    test = Dataset.of_features(fresh, (fresh[:, 0] > 0).astype(int))
    assert index.take(kept).error_rate(test) < index.take(edited[:100]).error_rate(test) / 2


def test_a_condensed_set_gives_the_reported_error_once_saved(tmp_path):
    report = run_experiment("condense", digit_set(), Options(HOG, keep=0.2))
    report.save_exemplars(tmp_path / "small.npz")
    saved = open_exemplars(tmp_path / "small.npz")
    assert len(saved) == report.summary["exemplars"] == 60
    np.testing.assert_array_equal(saved.packed, report.exemplars.packed)
    assert evaluate(digit_set(), HOG, saved).error_rate == report.summary["error_rate"]


def test_recall_rises_with_the_cells_read():
    report = run_experiment("recall", options=Options(samples=4000))
    recalls = [record["recall"] for record in report.table.records]
    assert recalls == sorted(recalls)
    assert 0.3 < recalls[0] < recalls[-1] == 1


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_table_of_features_runs_every_experiment_that_needs_no_images(name):
    iris = Dataset.of_features(*load_iris(return_X_y=True), writers=np.arange(150) % 5)
    if name == "robustness":
        with pytest.raises(InputError, match="is a table"):
            run_experiment(name, iris)
    else:
        report = run_experiment(name, iris, Options(standardise=True))
        assert report.used["features"] == "columns"
        assert json.dumps(report.records(), allow_nan=False)


def test_a_tables_errors_are_those_of_scikit_learn():
    X, y = load_iris(return_X_y=True)
    table = Dataset.of_parts(*(Dataset.of_features(X[n::2], y[n::2]) for n in (0, 1)))
    settings = Settings(k=1, metric="euclidean")
    expected = 1 - KNeighborsClassifier(1).fit(X[::2], y[::2]).score(X[1::2], y[1::2])
    assert evaluate(table, settings).error_rate == pytest.approx(expected)
    report = run_experiment("confusion", table, Options(settings))
    assert report.summary["error_rate"] == pytest.approx(expected)


def test_each_writer_is_read_without_their_own_samples():
    pool = digits(120, writers=4)
    sloppy = np.where(pool.writers == "writer 2", np.roll(pool.labels, 1), pool.labels)
    report = run_experiment("writers", replace(pool, labels=sloppy), Options(replace(HOG, k=1)))
    rows = report.records()
    assert (rows[0]["writer"], [row["samples"] for row in rows]) == ("writer 2", [30] * 4)
    assert rows[0]["error_rate"] > 0.8  # among their own samples, at k = 1, it would be 0
    outcome = report.outcome
    voters = outcome.train.writers[outcome.scores.neighbours.rows[:, 0]]
    assert (voters != outcome.test.writers).all()
    assert outcome.originals.ids.tolist() == outcome.test.ids.tolist()
    with pytest.raises(InputError, match="needs two writers"):
        run_experiment("writers", digit_set())


def test_the_errors_against_other_exemplars_are_told_by_writer():
    pool = digits(120, writers=4)
    summary = run_experiment("confusion", pool, Options(HOG), digits(300, seed=2)).summary
    assert len(summary["writers"]) == 4
    assert sum(row["errors"] for row in summary["writers"]) == summary["errors"] > 0


def test_scaled_errors_are_those_of_a_scikit_learn_pipeline():
    wine = open_dataset("wine")
    options = Options(Settings(k=1, metric="euclidean"))
    study = prepare("scaling", wine, options, None, silent).pooled()
    splits, X, y = folds(study.train, 5, 0), study.train.features, study.train.labels
    expected = [
        1 - cross_val_score(make_pipeline(scaler, KNeighborsClassifier(1)), X, y, cv=splits).mean()
        for scaler in (None, MinMaxScaler(), StandardScaler())
    ]
    report = run_experiment("scaling", wine, options)
    assert [row["error_rate"] for row in report.records()] == pytest.approx(expected)
    assert "proline makes up 99" in report.notes[0]


@pytest.mark.parametrize("format", ["png", "txt", "npz"])
def test_a_class_pools_its_exports_in_a_folder_each(format, tmp_path):
    for seed, student in enumerate(("ada", "ben")):
        store, samples = Store(tmp_path / f"{student}.sqlite"), digits(20, seed)
        for label, bitmap in zip(samples.labels.tolist(), samples.bitmaps(), strict=True):
            store.add(label, bitmap)
        name = "mine.npz" if format == "npz" else "mine"
        export_samples(store, tmp_path / "class" / student / name, format)
    rows = run_experiment("writers", tmp_path / "class", Options(HOG)).records()
    assert sorted((row["writer"], row["samples"]) for row in rows) == [("ada", 20), ("ben", 20)]
