from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

from digitpad.datasets import builtin
from digitpad.recognition.scores import Scores
from support import files
from support.files import named

HERE = Path()
TEXTBOOK = ["--k", 3, "--metric", "hamming", "--vote", "majority", "--raw"]


@pytest.fixture
def book(digitpad):
    """Two parts; of the three test samples, a 7 is labelled 1."""
    zero, seven = (files.text_bitmap(files.grey(digit, 1)) for digit in "07")
    test = {"testDigits/0_0.txt": zero, "testDigits/1_0.txt": seven, "testDigits/7_0.txt": seven}
    train = named("trainingDigits/{label}_{n}.txt", files.text_bitmap)
    return files.write(HERE, {"book.zip": files.zipped(train | test)}) / "book.zip"


def test_the_textbook_experiment(digitpad, public_data):
    (report,) = digitpad("evaluate", public_data / "book/digits.zip", *TEXTBOOK, "--json").records
    assert (report["samples"], report["settings"]["exemplars"]) == (946, 1934)
    assert 10 <= report["errors"] <= 12
    assert report["ties"] > 0


def test_json_lists_the_files_and_then_the_report(digitpad, book):
    run = digitpad("evaluate", book, *TEXTBOOK, "--per-file", "--json")
    *samples, report = run.records

    assert run.status == 0
    assert samples[1] == {"file": "testDigits/1_0.txt", "label": "1", "digit": "7"}
    assert (report["samples"], report["errors"], report["error_rate"]) == (3, 1, 1 / 3)
    assert report["confusion"] == {"0": {"0": 1}, "1": {"7": 1}, "7": {"7": 1}}
    assert report["precision"] == {"0": 1, "1": None, "7": 0.5}
    assert report["recall"] == {"0": 1, "1": 0, "7": 1}
    assert report["settings"] == {
        "k": 3,
        "metric": "hamming",
        "p": None,
        "smoothing": None,
        "vote": "majority",
        "raw": True,
        "taught": False,
        "train": "training part of book.zip",
        "exemplars": 6,
    }
    assert "6 samples labelled 0 (2), 1 (2), 7 (2)" in run.err


def test_the_readable_report_states_figures_verdicts_and_settings(digitpad, book):
    out = digitpad("evaluate", book, "--train", "builtin", "--per-file").out
    for expected in (
        "1_0.txt: predicted 7, true 1",
        "1 error in 3 samples: 33.33%",
        "Verdicts: sure",
        "metric learned",
        "taught no, train builtin",
    ):
        assert expected in out


def test_a_tie_is_counted(digitpad):
    seven = files.text_bitmap(files.IMAGES[4])
    files.write(
        HERE, dict.fromkeys(["s/train/1_0.txt", "s/train/7_0.txt", "s/test/7_0.txt"], seven)
    )
    for options in ([], ["--raw"]):
        assert digitpad("evaluate", "s", "--k", 1, "--json", *options).records[0]["ties"] == 1


def test_damaged_and_blank_samples_are_counted(digitpad):
    blank = files.png(np.zeros((32, 32), np.uint8))
    files.write(HERE, named("s/{label}_{n}.png") | {"s/7_8.png": "oops", "s/7_9.png": blank})
    run = digitpad("evaluate", "s", "--json", "--per-file")
    damage, *samples, report = run.records

    assert run.status == 1
    assert Path(damage["file"]) == Path("s/7_8.png")
    assert "not an image" in damage["error"]
    assert samples[-1]["digit"] is None
    assert (report["samples"], report["errors"], report["damaged"]) == (7, 1, 1)
    assert report["verdicts"]["blank"] == 1 / 7
    assert sum(report["verdicts"].values()) == pytest.approx(1)


def test_taught_samples_count_only_when_asked_for(digitpad):
    files.write(HERE, {"s/9_0.png": files.photo("7")})
    digitpad("teach", "9", "7.png")
    assert digitpad("evaluate", "s", "--json").records[0]["errors"] == 1
    assert digitpad("evaluate", "s", "--json", "--taught").records[0]["errors"] == 0


def test_raw_grey_pixels_suit_euclidean_but_no_bit_metric(digitpad):
    grey, labels = files.IMAGES // 2, files.LABELS
    files.write(
        HERE, {"s.npz": files.npz(x_train=grey, y_train=labels, x_test=grey, y_test=labels)}
    )
    (report,) = digitpad("evaluate", "s.npz", "--raw", "--json").records
    assert (report["errors"], report["settings"]["metric"], report["verdicts"]) == (
        0,
        "euclidean",
        None,
    )

    refused = digitpad("evaluate", "s.npz", "--raw", "--metric", "hamming", "--json")
    assert refused.status == 1
    assert "hamming compares bits" in refused.records[0]["error"]
    assert digitpad("evaluate", "s.npz", "--raw", "--metric", "hog").status == 2


def test_an_unlabelled_folder_is_sent_to_predict(digitpad):
    run = digitpad("evaluate", ".")
    assert (run.status, run.out) == (1, "")
    assert "digitpad predict" in run.err


@pytest.mark.parametrize(("errors", "samples"), [(0, 10), (11, 946), (5, 5)])
def test_the_interval_is_wilsons(errors, samples):
    scores = Scores(np.full(samples, "1"), np.where(np.arange(samples) < errors, "7", "1"))
    expected = binomtest(errors, samples).proportion_ci(method="wilson")
    assert scores.interval == pytest.approx(tuple(expected), abs=1e-6)


def test_each_writer_has_a_row_and_the_hardest_comes_first(digitpad):
    zero, seven = (files.text_bitmap(files.grey(digit, 1)) for digit in "07")
    pool = {"ada/0_1.txt": zero, "ada/7_1.txt": seven, "bo/0_1.txt": seven, "bo/7_1.txt": seven}
    folder = files.write(HERE / "class", pool)
    (report,) = digitpad("evaluate", folder, "--json").records
    assert [(row["writer"], row["errors"]) for row in report["writers"]] == [("bo", 1), ("ada", 0)]
    assert digitpad("evaluate", folder).out.splitlines()[-2].split()[:4] == [
        "bo",
        "2",
        "1",
        "50.00%",
    ]


def test_a_tables_label_is_chosen_and_its_metric_is_euclidean(digitpad):
    rows = "town,size,sex\n" + "".join(f"{'ab'[n % 2]},{n}.5,{'fm'[n // 6]}\n" for n in range(12))
    folder = files.write(HERE / "people", {"train.csv": rows, "test.csv": rows})
    assert "--label" in digitpad("evaluate", folder).err
    (report,) = digitpad("evaluate", folder, "--label", "sex", "--json").records
    assert report["confusion"] == {"f": {"f": 6}, "m": {"m": 6}}
    assert report["settings"]["metric"] == "euclidean"


@pytest.mark.parametrize(("start", "exemplars"), [([], 1), (["--builtin"], len(builtin()))])
def test_a_collection_reads_the_set_as_predict_would(digitpad, start, exemplars):
    folder = files.write(HERE / "rings", {"O_1.txt": files.text_bitmap(files.grey("0", 1))})
    files.write(folder, {"O_2.txt": (folder / "O_1.txt").read_bytes()})
    digitpad("collections", "new", "letters", *start)
    digitpad("teach", "O", folder / "O_1.txt", "-c", "letters")
    (report,) = digitpad("evaluate", folder, "-c", "letters", "-k", 1, "--json").records
    assert (report["errors"], report["settings"]["exemplars"]) == (0, exemplars)
    assert digitpad("evaluate", folder, "-c", "leters").status == 1
