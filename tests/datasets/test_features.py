"""Tables of named features, and the formats that courses hand out."""

import bz2

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from digitpad import InputError, open_dataset
from digitpad.datasets.sections import ChooseLabel
from support import files
from support.files import IMAGES, LABELS, csv_rows, csv_text, write
from support.table_files import image_column, libsvm, npy, parquet, workbook, written

IRIS = load_iris()
NAMES, SPECIES = ["sepal length", "sepal width", "petal length", "petal width"], IRIS.target_names
KINDS = SPECIES[IRIS.target].tolist()
BODY = [[*map(str, values), kind] for values, kind in zip(IRIS.data, KINDS, strict=True)]
ROWS = [[*NAMES, "kind"], *BODY]
FLAT, CODES = IMAGES.reshape(len(IMAGES), -1), np.array(LABELS, int)


def numbered(rows, heading):
    return [[heading if not n else str(n), *row] for n, row in enumerate(rows)]


IRIS_FILES = {
    "iris.csv": csv_text(ROWS),
    "iris.data": csv_text(BODY) + "\n\n",
    "tabs.txt": csv_text(BODY, "\t", "\r\n"),
    "spaces.dat": csv_text(BODY, "   "),
    "label first.csv": csv_text([[row[-1], *row[:-1]] for row in ROWS]),
    "kaggle.csv": csv_text(numbered(ROWS, "Id")),
    "pandas.csv": csv_text(numbered(ROWS, "")),
    "from R.csv": csv_text([ROWS[0], *numbered(ROWS, "")[1:]]),
    "shop.csv": csv_text([[f"{n * n}" if n else "User ID", *row] for n, row in enumerate(ROWS)]),
    "patients.data": csv_text([[str(842302 + n * n), *row] for n, row in enumerate(BODY)]),
    "shuffled.data": csv_text([[str(n * 7 % 150), *row] for n, row in enumerate(BODY)]),
    "aligned tabs.txt": csv_text(BODY, "\t").replace("4.6\t", "4.6\t\t"),
    "full width.csv": csv_text(ROWS).replace("4.6", "\uff14\uff0e\uff16"),
    "german.csv": "\ufeff" + csv_text(ROWS, ";", "\r\n").replace(".", ","),
    "titled.csv": csv_text([["Fisher's 5\" irises", " 1936"], [], *ROWS, [], ["From the UCI"]]),
    "unicode.txt": csv_text(ROWS, "\t", "\r\n").encode("utf-16"),
    "iris.xlsx": workbook([["Notes"]], [["", "Irises"], [], *(["", *row] for row in ROWS)]),
    "iris.parquet": parquet(
        {name: np.ascontiguousarray(IRIS.data[:, at]) for at, name in enumerate(NAMES)}
        | {"label": IRIS.target},
        {"label": {"names": SPECIES.tolist()}},
    ),
    "iris.npz": files.npz(X=IRIS.data, y=np.array(KINDS)),
}


@pytest.mark.parametrize("name", IRIS_FILES)
def test_iris_is_the_same_table_however_it_was_saved(name, tmp_path):
    table = open_dataset(write(tmp_path, {name: IRIS_FILES[name]}) / name)
    assert (table.labels.tolist(), table.damaged, table.is_table) == (KINDS, (), True)
    np.testing.assert_allclose(table.features, IRIS.data)
    assert list(table.names) == NAMES or name.endswith((".data", "tabs.txt", ".dat", ".npz"))


def test_a_numbered_label_is_found_at_either_end(tmp_path):
    wine = load_wine()
    for columns in ([wine.target, wine.data], [wine.data[:, ::-1], wine.target]):
        np.savetxt(tmp_path / "wine.data", np.column_stack(columns), "%g", ",")
        table = open_dataset(tmp_path / "wine.data")
        assert table.labels.tolist() == wine.target.astype(str).tolist()
        assert "the labels are taken from column" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        'miles,litres,class\n"40,920",0.95,a\n"1,448.5",1.6,b\n920,0.1,a\n',
        "miles;litres;class\n40.920;0,95;a\n1.448,5;1,6;b\n920;0,1;a\n",
        "miles\tlitres\tclass\n(mi)\t(l)\t\n40 920\t0.95\ta\n1'448.5\t1.6\tb\n920\t0.1\ta\n",
    ],
)
def test_thousands_are_not_taken_for_decimals(text, tmp_path):
    table = open_dataset(write(tmp_path, {"dating.csv": text}) / "dating.csv")
    assert table.to_frame()["miles"].tolist() == [40920, 1448.5, 920]
    assert table.features[:, 1].tolist() == [0.95, 1.6, 0.1]


def test_a_missing_value_and_a_text_column_are_named(tmp_path):
    rows = [["species", "island", "bill", "mass"]]
    rows += [["ab"[n % 2], "xyz"[n % 3], f"{n}.5", str(3000 + 7 * n)] for n in range(12)]
    rows[2][2], rows[3][3], rows[4][2], rows[5][0] = "NA", "", "4o", ""
    table = open_dataset(write(tmp_path, {"p.csv": csv_text(rows)}) / "p.csv")
    assert (len(table), table.feature_names) == (8, ("bill", "mass"))
    assert [line.partition(", ")[2] for line in table.damaged] == [
        "line 3: has no value for bill",
        "line 4: has no value for mass",
        "line 5: bill is '4o', which is not a usable number",
        "line 6: has no label",
    ]
    assert "island holds text, and is left out" in table.notes[-1]


def test_an_unclear_label_is_asked_for_and_can_be_chosen(tmp_path):
    rows = [["town", "size", "sex"], *(["ab"[n % 2], f"{n}.5", "fm"[n // 6]] for n in range(12))]
    path = write(tmp_path, {"t.csv": csv_text(rows)}) / "t.csv"
    with pytest.raises(ChooseLabel, match="from town, size, sex"):
        open_dataset(path)
    assert open_dataset(path, label="Sex").label_counts() == {"f": 6, "m": 6}
    assert open_dataset(path, label="1").label_name == "town"
    with pytest.raises(ChooseLabel, match="no column 'age'"):
        open_dataset(path, label="age")


def test_a_text_column_beside_an_outcome_is_not_taken_for_the_label(tmp_path):
    rows = [
        ["age", "sex", "ill"],
        *([str(30 + 3 * n), "fm"[n % 2], str(n // 6)] for n in range(12)),
    ]
    with pytest.raises(ChooseLabel, match="cannot tell"):
        open_dataset(write(tmp_path, {"t.csv": csv_text(rows)}) / "t.csv")


def test_y_beside_x_is_a_coordinate(tmp_path):
    rows = [["x", "y", "group"], *([str(n % 7), str(n % 5), str(n % 2)] for n in range(30))]
    assert open_dataset(write(tmp_path, {"t.csv": csv_text(rows)}) / "t.csv").names == ("x", "y")


def test_an_accent_is_one_label_however_stored_and_another_case_is_pointed_out(tmp_path):
    kinds = ["ros\u00e9", "rose\u0301", "red", "Red."] * 3
    rows = [["acid", "class"], *([f"{n}.5", kind] for n, kind in enumerate(kinds))]
    table = open_dataset(write(tmp_path, {"t.csv": csv_text(rows).encode()}) / "t.csv")
    assert table.label_counts() == {"red": 3, "Red.": 3, "ros\u00e9": 6}
    assert "'red' and 'Red.' count as different labels" in table.notes[-1]


def spaced(table):
    return written(lambda file: np.savetxt(file, table, "%.4f", newline=" \n"))


PICTURES = image_column([files.png(image) for image in IMAGES])
DIGIT_FILES = {
    "workbook": {"s.xlsx": workbook(csv_rows())},
    "Hugging Face": {
        "data/test-00000-of-00001.parquet": parquet(
            {"image": PICTURES, "label": np.unique(CODES, return_inverse=True)[1]},
            {"image": {"_type": "Image"}, "label": {"names": ["0", "1", "7"]}},
        )
    },
    "npy": {"X.npy": npy(IMAGES), "y.npy": npy(CODES)},
    "npy by name": {"kmnist-imgs.npy": npy(FLAT / 255), "kmnist-labels.npy": npy(CODES)},
    "one npy": {"digits.npy": npy(np.column_stack([CODES, FLAT]))},
    "libsvm": {"mnist.bz2": bz2.compress(libsvm(FLAT + (np.arange(1024) == 1019), CODES))},
    "USPS in libsvm": {"usps": libsvm(FLAT / 127.5 - 1, CODES + 1)},
    "libsvm with CR": {"usps": libsvm(FLAT / 127.5 - 1, CODES + 1).replace(b"\n", b"\r")},
    "USPS": {"zip.train": spaced(np.column_stack([CODES, FLAT / 127.5 - 1]))},
    "Semeion": {"semeion.data": spaced(np.hstack([FLAT / 255, np.eye(10)[CODES]]))},
}


@pytest.mark.parametrize("form", DIGIT_FILES)
def test_every_form_gives_the_same_digits(form, tmp_path):
    contents = DIGIT_FILES[form]
    write(tmp_path, contents)
    for path in (tmp_path, tmp_path / next(iter(contents))):
        digits = open_dataset(path)
        assert (digits.labels.tolist(), digits.damaged) == (LABELS, ())
        np.testing.assert_allclose(np.array(digits.images, int), IMAGES, atol=form == "libsvm")


def test_two_files_are_a_training_and_a_test_part(tmp_path):
    narrower = IRIS.data[::5] * [1, 1, 1, 0]
    sparse = {"iris": libsvm(IRIS.data, IRIS.target), "iris.t": libsvm(narrower, IRIS.target[::5])}
    tables = {"train.csv": csv_text(ROWS), "test.csv": csv_text(ROWS[::5]), "x.csv": "id,y\n1,2\n"}
    for name, contents in (("sparse", sparse), ("tables", tables)):
        dataset = open_dataset(write(tmp_path / name, contents))
        assert (dataset.train.raw().shape, dataset.test.raw().shape) == ((150, 4), (30, 4))


NO_SETS = {
    "is a web page": {"iris.data": "<!DOCTYPE html>\n<p>1, 2</p>\n<p>3, 4</p>"},
    "is JSON": {"iris.json": '[\n{"a": 1,\n"b": 2},\n{"a": 1}]'},
    "ARFF": {"iris.arff": "% Iris\n@RELATION iris\n@DATA\n" + csv_text(BODY)},
    "is not a sound table": {"t.csv": '1.5,2,"a\n3",4.5,b\n' + "1.5,2,a\n3.5,4,b\n" * 9},
    "is a pickle": {"mnist.pkl": b"\x80\x04\x95"},
    "Git LFS pointer": {"big.bin": "version https://git-lfs.github.com/spec/v1\nsize 12\n"},
    "has no rows of a label and numbers": {"names.csv": "first,last\nAda,Byron\n"},
    "is one array of shape": {"digits.npy": npy(IMAGES)},
    "is damaged": {"iris.xlsx": IRIS_FILES["iris.xlsx"][:-99]},
    "cut short": {"iris.parquet": IRIS_FILES["iris.parquet"][:-99]},
    "images but no labels": {"t.parquet": parquet({"image": PICTURES, "label": CODES * 0 - 1})},
    "holds several tables": {"a.csv": csv_text(ROWS), "b.csv": csv_text(ROWS)},
    "the limits are 200,000 columns": {"wide": "1 1:1 999999999:1\n2 1:2\n"},
}


@pytest.mark.parametrize("cause", NO_SETS)
def test_a_file_that_is_no_set_is_told_why(cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        open_dataset(write(tmp_path, NO_SETS[cause]))
