import io
import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from digitpad.errors import InputError
from digitpad.ink.strokes import Drawing, Stroke
from digitpad.store.samples import Store
from support.files import IMAGES, LABELS

BITMAPS = IMAGES > 0


@pytest.fixture
def store():
    store = Store()
    for label, bitmap in zip(LABELS, BITMAPS, strict=True):
        store.add(label, bitmap)
    return store


def test_reading_creates_nothing(tmp_path):
    store = Store(tmp_path / "new" / "samples.sqlite")
    assert (store.samples(), store.hidden(), store.revision()) == ([], set(), "")
    assert not any(tmp_path.iterdir())


def test_samples_come_back_oldest_first_from_one_private_file(store, home):
    samples = Store().samples()

    assert [sample.label for sample in samples] == LABELS
    np.testing.assert_array_equal([sample.bitmap for sample in samples], BITMAPS)
    assert list(home.iterdir()) == [store.path]
    if os.name == "posix":  # on Windows, the permissions of the user's profile keep it private
        assert stat.S_IMODE(store.path.stat().st_mode) == 0o600


def test_the_original_strokes_and_ink_are_kept():
    store = Store()
    drawing = Drawing((Stroke(((1.0, 2.0, 0.5), (30.0, 40.0, 1.0))),))
    ink = np.array([[255, 0], [90, 255]], np.uint8)
    store.add("1", BITMAPS[2], np.pad(ink, 3), drawing)

    with closing(sqlite3.connect(store.path)) as connection:
        strokes, png = connection.execute("SELECT strokes, ink FROM samples").fetchone()
    assert json.loads(strokes)["strokes"][0]["points"] == [[1, 2, 0.5], [30, 40, 1]]
    np.testing.assert_array_equal(Image.open(io.BytesIO(png)), ink)


def test_removing_is_undone_in_place(store):
    before = store.samples()
    removed = store.remove([before[1].id, before[5].id])
    assert len(store.samples()) == 4
    newer = store.add("9", BITMAPS[0])

    store.restore(removed)
    store.restore(removed)
    assert store.samples() == [*before, newer]


def test_an_unknown_id_removes_nothing(store):
    with pytest.raises(InputError, match="no taught sample has the id 'nope'"):
        store.remove([store.samples()[0].id, "nope"])
    assert len(store.samples()) == 6


def test_every_change_shows_in_another_stores_revision(store):
    other, id = Store(), store.samples()[0].id
    revisions = [other.revision()]
    for change in (
        lambda: store.relabel(id, "8"),
        lambda: store.hide("mnist-1"),
        lambda: store.unhide("mnist-1"),
        lambda: store.remove([id]),
        store.forget_all,
    ):
        change()
        revisions.append(other.revision())
    assert len(set(revisions)) == 6
    assert other.revision() == revisions[-1]


def test_forgetting_leaves_no_trace_in_the_file(store):
    store.add("7", BITMAPS[4], writer="Ada Lovelace")
    store.hide("mnist-1")
    store.forget_all()

    assert (store.samples(), store.hidden()) == ([], set())
    assert b"Lovelace" not in store.path.read_bytes()


def test_labels_and_paths_are_only_text(tmp_path):
    folder = "50% of #1" if os.name == "nt" else "50% of #1?"  # Windows forbids ? in a name
    store = Store(tmp_path / folder / "é.sqlite")
    label = "'); DROP TABLE samples; --"
    store.relabel(store.add("七", BITMAPS[0], writer=" Ada ").id, label)
    assert [(sample.label, sample.writer) for sample in store.samples()] == [(label, "Ada")]


@pytest.mark.parametrize("label", ["", "  ", "7" * 101, "\x1b[31m", "\udcff"])
def test_a_label_must_be_short_printable_text(label):
    with pytest.raises(InputError, match="1 to 100 printable"):
        Store().add(label, BITMAPS[0])


def test_a_version_1_file_still_opens_and_grows(home):
    store = Store(shutil.copy(Path(__file__).with_name("version-1.sqlite"), home))
    samples = store.samples()

    assert [(sample.label, sample.writer) for sample in samples] == [("1", "Ada"), ("七", None)]
    np.testing.assert_array_equal(samples[0].bitmap, np.eye(32, dtype=bool))
    np.testing.assert_array_equal(samples[1].bitmap, np.tri(32, dtype=bool))
    assert store.hidden() == {"mnist-12"}
    added = store.add("0", BITMAPS[0])
    assert store.samples() == [*samples, added]
