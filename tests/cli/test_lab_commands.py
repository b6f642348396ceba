import csv
from pathlib import Path

import pytest

from digitpad.lab.catalogue import EXPERIMENTS
from support import files
from support.lab import digit_set, photograph_set, save


@pytest.fixture(autouse=True)
def sets(digitpad):
    save(digit_set(), Path("digits.npz"))
    save(photograph_set(), Path("photographs.npz"))


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_is_a_command_for_people_and_programs(digitpad, name):
    out = ["small.npz", "--force"] if "keep" in EXPERIMENTS[name].options else []
    arguments = [name, "photographs.npz", *out, "--features", "HOG+histogram", "--seed", 3]
    readable, result = digitpad(*arguments), digitpad(*arguments, "--json", "--csv", "table.csv")
    assert readable.status == result.status == 0
    assert "HOG and Colour histogram as features" in readable.out
    assert "labelled blue (30), red (30), stripes (30)" in readable.err
    assert all(0 <= record["error_rate"] <= 1 for record in result.records)
    assert result.records[0]["settings"]["seed"] == 3
    assert len(list(csv.reader(Path("table.csv").read_text().splitlines()))) > 1


def test_tunes_choice_gives_the_same_error_in_evaluate(digitpad):
    (tuned,) = digitpad("tune", "digits.npz", "--max-k", 7, "--json").records
    assert {trial["k"] for trial in tuned["trials"]} == set(range(1, 8))
    chosen = [part for key in ("k", "metric", "vote") for part in (f"--{key}", tuned[key])]
    (evaluated,) = digitpad("evaluate", "digits.npz", *chosen, "--json").records
    assert evaluated["error_rate"] == tuned["error_rate"]


def test_what_is_given_is_not_tuned(digitpad):
    given = ["--k", 3, "--metric", "jaccard", "--vote", "majority"]
    (tuned,) = digitpad("tune", "digits.npz", *given, "--json").records
    assert [(t["k"], t["metric"], t["vote"]) for t in tuned["trials"]] == [
        (3, "jaccard", "majority")
    ]


def test_a_condensed_set_serves_the_pad_and_replaces_nothing_unasked(digitpad):
    assert digitpad("condense", "digits.npz", "small.npz", "--metric", "hog").status == 0
    (answer,) = digitpad("predict", "0.png", "--train", "small.npz", "--json").records
    assert (answer["digit"], answer["neighbours"][0]["source"]) == ("0", "set")
    before = Path("small.npz").read_bytes()
    again = digitpad("condense", "digits.npz", "small.npz", "--keep", 0.5)
    assert (again.status, Path("small.npz").read_bytes()) == (1, before)
    assert "--force" in again.err


def test_a_damaged_sample_is_named_and_the_rest_go_on(digitpad):
    files.write(Path("set"), files.named("{label}/{n}.png") | {"7/cut.png": files.photo("7")[:60]})
    result = digitpad("confusion", "set", "--k", 1, "--metric", "hamming", "--json")
    damaged, report = result.records
    assert (result.status, report["samples"]) == (1, 1)
    assert "cut.png" in damaged["file"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("tune missing.zip", 1, "missing.zip"),
        ("tune digits.npz --folds 1", 2, "folds"),
        ("tune digits.npz --k 0", 2, "k must"),
        ("tune digits.npz --metric hog,nearest", 2, "nearest"),
        ("tune digits.npz --raw --metric learned", 1, "reads the bitmap"),
        ("compare digits.npz --metric hog,hamming", 2, "one metric"),
        ("compare digits.npz --k 301", 1, "only 300"),
        ("compare digits.npz --keep 0.5", 2, "--keep"),
        ("compare photographs.npz --metric hamming", 1, "compares bits"),
        ("compare photographs.npz --pca 91", 1, "at most 90"),
        ("condense digits.npz", 2, "OUT"),
        ("recall digits.npz --metric hamming", 1, "straight-line"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(digitpad, arguments, status, cause):
    result = digitpad(*arguments.split())
    assert (result.status, result.out) == (status, "")
    assert cause in result.err


def test_the_figures_are_saved_and_replace_nothing_unasked(digitpad):
    Path("tune-votes.svg").write_text("mine")
    result = digitpad("tune", "iris", "--plot", "tune.svg")
    assert "Manhattan" in Path("tune.svg").read_text("utf-8")
    assert Path("tune-overfitting.svg").exists()
    assert (result.status, Path("tune-votes.svg").read_text()) == (1, "mine")
    assert digitpad("tune", "iris", "--plot", "tune.jpg").status == 2


def test_a_tables_label_can_be_chosen(digitpad):
    rows = [["town", "size", "sex"], *(["ab"[n % 2], f"{n}.5", "fm"[n // 20]] for n in range(40))]
    Path("t.csv").write_text(files.csv_text(rows))
    assert "(--label) from town, size, sex" in digitpad("confusion", "t.csv").err
    (result,) = digitpad("confusion", "t.csv", "--label", "sex", "--json").records
    assert list(result["recall"]) == ["f", "m"]
