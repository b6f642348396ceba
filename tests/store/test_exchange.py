import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.bitmap.normalise import normalise
from digitpad.datasets.open import open_dataset
from digitpad.errors import InputError
from digitpad.ink.sources import to_ink
from digitpad.store.exchange import export_samples, import_samples
from digitpad.store.export_formats import EXPORT_FORMATS
from digitpad.store.samples import NewSample, Store
from digitpad.store.saving import AlreadyExists, replacing
from digitpad.store.spreadsheet import write_csv
from support import files

ODD_LABELS = ["7", "7", "../../up", ".", "a", "A", "train", "test", "2024", "7_a", "七" * 100, "=1"]


def filled(path, labels):
    # Noise, which a second pass through the normaliser would not leave alone.
    bitmaps = np.random.default_rng(5).random((len(labels), 32, 32)) < 0.3
    store = Store(path)
    store.add_missing(
        NewSample.of(label, bitmap, writer="Ada L." if n % 2 else None)
        for n, (label, bitmap) in enumerate(zip(labels, bitmaps, strict=True))
    )
    return store


def contents(store):
    return sorted((s.label, s.bitmap.tobytes(), s.writer or "") for s in store.samples())


@pytest.fixture
def store(home):
    return filled(home / "samples.sqlite", files.LABELS)


@pytest.mark.parametrize("format", EXPORT_FORMATS)
@pytest.mark.parametrize("labels", [ODD_LABELS, ["cat"], ["train", "test", "testing_2024", "dev"]])
def test_a_round_trip_keeps_everything_and_a_second_import_adds_nothing(format, labels, tmp_path):
    store, other = filled(tmp_path / "a.sqlite", labels), Store(tmp_path / "b.sqlite")
    store.add(labels[0], store.samples()[0].bitmap)
    target = tmp_path / "out" / f"set.{format}"

    assert export_samples(store, target, format) == len(labels) + 1
    assert import_samples(other, target).added == len(labels) + 1
    assert import_samples(other, target).added == import_samples(store, target).added == 0
    assert contents(other) == contents(store)
    assert list(target.parent.iterdir()) == [target]


@given(
    labels=st.lists(
        st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=9),
        min_size=1,
        max_size=3,
    )
)
def test_any_label_survives_a_folder(labels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    export_samples(filled(folder / "a.sqlite", labels), folder / "set", "png")
    assert sorted(open_dataset(folder / "set").whole.labels.tolist()) == sorted(labels)


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_an_export_opens_as_a_set_bit_for_bit(format, store, tmp_path):
    export_samples(store, tmp_path / f"set.{format}", format)
    bitmaps = open_dataset(tmp_path / f"set.{format}").test.bitmaps()
    np.testing.assert_array_equal(bitmaps, [sample.bitmap for sample in store.samples()])


def test_an_npz_under_any_name_can_be_imported(store, tmp_path):
    export_samples(store, tmp_path / "mine", "npz")
    assert import_samples(store, tmp_path / "mine").already_there == 6


def test_a_class_pools_its_exports_in_one_folder(tmp_path):
    for name in ("bob", "eve"):
        store = filled(tmp_path / f"{name}.sqlite", ["1", "7"])
        export_samples(store, tmp_path / "class" / name, "txt")
    part = open_dataset(tmp_path / "class").whole
    assert part.writers.tolist() == ["bob", "Ada L.", "eve", "Ada L."]


def test_other_images_are_normalised_on_import_and_blanks_are_reported(tmp_path):
    blank = files.png(np.full((40, 40), 255, np.uint8))
    files.write(tmp_path, {"7/a.png": files.photo("7"), "1/b.png": blank})
    done = import_samples(Store(), tmp_path)

    assert done.added == 1
    assert done.damaged == (f"{tmp_path / '1/b.png'}: holds no ink",)
    expected = normalise(to_ink(tmp_path / "7/a.png"))
    np.testing.assert_array_equal(Store().samples()[0].bitmap, expected)


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_an_earlier_export_is_replaced_only_on_request(format, store, tmp_path):
    target = tmp_path / f"set.{format}"
    export_samples(store, target, format)
    store.remove([store.samples()[0].id])

    with pytest.raises(AlreadyExists):
        export_samples(store, target, format)
    assert len(open_dataset(target).test) == 6
    export_samples(store, target, format, overwrite=True)
    assert len(open_dataset(target).test) == 5


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_other_files_and_the_store_itself_are_never_replaced(format, store, tmp_path):
    export_samples(store, tmp_path, "txt")
    files.write(tmp_path, {"thesis.doc": "years of work"})

    for target in (tmp_path, store.path, store.path.parent):
        with pytest.raises(InputError):
            export_samples(store, target, format, overwrite=True)
    assert (tmp_path / "thesis.doc").read_text() == "years of work"
    assert len(store.samples()) == 6


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = files.write(tmp_path, {"a.csv": "old"}) / "a.csv"
    with pytest.raises(InputError, match="no space left"), replacing(target, True) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_csv_cells_never_become_formulas(tmp_path):
    write_csv(tmp_path / "a.csv", [["=1+1.png", "@a", "-2+3", " +a", "-3.14", -1], ["a;=1", "é"]])

    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert next(csv.reader(text.splitlines())) == [
        "'=1+1.png",
        "'@a",
        "'-2+3",
        "' +a",
        "-3.14",
        "-1",
    ]
    assert text.splitlines()[1] == '"a;=1","é"'
