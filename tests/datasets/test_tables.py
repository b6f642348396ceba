"""Which column is the label, which encoding is the text, and what is special to EMNIST."""

import numpy as np
import pytest
from sklearn.datasets import load_digits

from digitpad.datasets.open import open_dataset
from digitpad.errors import InputError
from support import files
from support.files import IMAGES, csv_rows, csv_text, write

PIXELS, TARGETS = load_digits(return_X_y=True)
BY_CLASS = np.argsort(TARGETS, kind="stable")
ROWS = {
    "sorted by class": BY_CLASS,
    "sorted the other way": BY_CLASS[::-1],
    "mostly zeros": BY_CLASS[:200],
    "only zeros": BY_CLASS[:170],
    "only twos": np.flatnonzero(TARGETS == 2),
}


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize("last", [False, True])
@pytest.mark.parametrize("scale", [1, 1 / 16])
def test_the_label_column_is_judged_from_the_whole_table(rows, last, scale, tmp_path):
    columns = [TARGETS[ROWS[rows]], PIXELS[ROWS[rows]] * scale]
    table = np.column_stack(columns[::-1] if last else columns)
    np.savetxt(tmp_path / "digits.csv", table, "%g", ",")
    labels = open_dataset(tmp_path / "digits.csv").test.labels
    assert labels.tolist() == columns[0].astype(str).tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_excels_encodings_keep_an_accent_however_late_it_comes(encoding, tmp_path):
    rows = [*csv_rows(), *csv_rows(header=False) * 10, ["zéro €", *csv_rows()[1][1:]]]
    write(tmp_path, {"set.csv": csv_text(rows, ";", "\r\n").encode(encoding)})
    part = open_dataset(tmp_path).test
    assert (part.labels.tolist(), part.damaged) == ([row[0] for row in rows[1:]], ())


def emnist(split, codes, form):
    stored, stem = IMAGES.transpose(0, 2, 1)[: len(codes)], f"emnist-{split}-test"
    if form == "csv":
        table = np.column_stack([codes, stored.reshape(len(codes), -1)])
        return {f"{stem}.csv": csv_text(table.astype(str))}
    images, labels = files.idx(stored), files.idx(np.array(codes))
    return {f"{stem}-images-idx3-ubyte": images, f"{stem}-labels-idx1-ubyte": labels}


@pytest.mark.parametrize("form", ["idx", "csv"])
@pytest.mark.parametrize(
    ("split", "codes", "labels"),
    [
        ("letters", [1, 2, 26], "ABZ"),
        ("balanced", [9, 10, 38, 46], "9Adt"),
        ("byclass", [9, 10, 38, 61], "9Acz"),
        ("digits", [0, 1, 7], "017"),
    ],
)
def test_emnist_is_upright_with_characters_for_labels(form, split, codes, labels, tmp_path):
    part = open_dataset(write(tmp_path, emnist(split, codes, form))).test
    assert "".join(part.labels) == labels
    np.testing.assert_array_equal(list(part.images), IMAGES[: len(codes)])


@pytest.mark.parametrize("form", ["idx", "csv"])
def test_emnists_splits_are_never_merged_and_each_takes_its_own_mapping(form, tmp_path):
    letters = emnist("letters", [1, 2], form)
    mappings = {
        "emnist-letters-mapping.txt": "1 81 113\r\n2 82 114\r\n",
        "emnist-digits-mapping.txt": "1 49\n2 50\n",
    }
    write(tmp_path, letters | emnist("digits", [1, 2], form) | mappings)
    with pytest.raises(InputError, match=r"several of EMNIST's splits \(digits, letters\)"):
        open_dataset(tmp_path)
    assert open_dataset(tmp_path / next(iter(letters))).test.labels.tolist() == ["Q", "R"]
