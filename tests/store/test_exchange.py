import csv
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.bitmap.normalise import normalise
from digitpad.datasets.open import open_dataset
from digitpad.errors import InputError
from digitpad.finder.writing import to_ink
from digitpad.recognition.recognizer import Recognizer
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
    return [(s.label, s.bitmap.tobytes(), s.writer or "") for s in store.samples()]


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
    assert sorted(open_dataset(folder / "set").labels.tolist()) == sorted(labels)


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
    part = open_dataset(tmp_path / "class")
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

    text = (tmp_path / "a.csv").read_text(encoding="utf-8-sig")
    assert next(csv.reader(text.splitlines())) == [
        "'=1+1.png",
        "'@a",
        "'-2+3",
        "' +a",
        "-3.14",
        "-1",
    ]
    assert text.splitlines()[1] == '"a;=1","é"'


def test_excel_gets_a_byte_order_mark_where_it_needs_one(tmp_path):
    write_csv(tmp_path / "accent.csv", [["file"], ["é.png"]])
    write_csv(tmp_path / "plain.csv", [["file"], ["e.png"]])
    assert (tmp_path / "accent.csv").read_bytes() == b"\xef\xbb\xbffile\r\n\xc3\xa9.png\r\n"
    assert (tmp_path / "plain.csv").read_bytes() == b"file\r\ne.png\r\n"


@pytest.mark.parametrize(
    ("format", "manifest"),
    [("npz", True), *((f, m) for f in ("txt", "png") for m in (True, False))],
)
def test_a_correction_still_wins_after_export_and_import(format, manifest, tmp_path):
    first, second = (Recognizer(store=Store(tmp_path / name)) for name in ("a", "b"))
    for label in "97":
        first.teach(files.IMAGES[4], label)
    export_samples(first.store, tmp_path / "set", format)
    if not manifest:
        (tmp_path / "set/digitpad.json").unlink()
    import_samples(second.store, tmp_path / "set")
    assert [sample.label for sample in second.store.samples()] == ["9", "7"]
    assert second.predict(files.IMAGES[4]).digit == "7"


def test_importing_a_corrected_slip_does_not_undo_the_correction():
    store, bitmap = Store(), files.IMAGES[4] > 0
    store.add("7", bitmap)
    assert store.add_missing(NewSample.of(label, bitmap) for label in "97") == 2
    assert store.add_missing(NewSample.of(label, bitmap) for label in "97") == 0
    assert store.samples()[-1].label == "7"


def test_labels_that_differ_in_case_get_folders_that_differ_otherwise(tmp_path):
    export_samples(filled(tmp_path / "a.sqlite", ["x", "X", "x-2"]), tmp_path / "set", "png")
    assert len({folder.name.lower() for folder in (tmp_path / "set").glob("*/")}) == 3


def test_an_old_export_whose_folders_the_disk_merged_keeps_its_labels(store, tmp_path):
    listed = {f"{x}/{x}_{n}.png": {"label": x, "writer": ""} for n, x in enumerate("xX")}
    image, manifest = files.png(255 - files.IMAGES[0]), {"version": 1, "samples": listed}
    old = {"x/x_0.png": image, "x/X_1.png": image, "digitpad.json": json.dumps(manifest)}
    folder = files.write(tmp_path / "old", old)
    assert open_dataset(folder).test.labels.tolist() == ["x", "X"]
    assert export_samples(store, folder, "png", overwrite=True) == 6


def test_a_file_managers_litter_blocks_no_export_but_other_hidden_files_do(store, tmp_path):
    litter = dict.fromkeys(["Thumbs.db", "desktop.ini", "._7", ".DS_Store"], "x")
    folder = files.write(tmp_path / "set", litter)
    export_samples(store, folder, "png")
    for place in (folder, folder / "7"):
        files.write(place, litter)
    export_samples(store, folder, "png", overwrite=True)
    files.write(folder, {".notes": "mine"})
    with pytest.raises(InputError, match="holds other files"):
        export_samples(store, folder, "png", overwrite=True)


@pytest.mark.parametrize("current", [False, True])
def test_an_export_into_an_empty_folder_never_opens_in_part(current, store, tmp_path, monkeypatch):
    folder, rename, seen = tmp_path / "set", Path.rename, set()
    folder.mkdir()
    monkeypatch.chdir(folder if current else tmp_path)

    def rename_and_look(source, target):
        """What a kill at this moment would leave."""
        rename(source, target)
        try:
            seen.add(len(open_dataset(folder).test))
        except InputError:
            seen.add(0)

    monkeypatch.setattr(Path, "rename", rename_and_look)
    export_samples(store, folder, "txt")
    assert seen in ({0}, {0, 6})
    assert len(open_dataset("." if current else folder).test) == 6


def test_a_file_is_written_beside_its_target(tmp_path):
    """On Windows a file keeps the rights of the folder that it was made in."""
    with replacing(tmp_path / "a.csv", overwrite=False) as scratch:
        assert (scratch.parent, scratch.exists()) == (tmp_path, False)
        scratch.touch()
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


@pytest.mark.skipif(os.name != "posix", reason="about POSIX permissions")
def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    (tmp_path / "a.csv").touch(0o600)
    write_csv(tmp_path / "a.csv", [["mark"]], overwrite=True)
    assert (tmp_path / "a.csv").stat().st_mode & 0o777 == 0o600
