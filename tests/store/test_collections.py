import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from digitpad import InputError
from digitpad.store.collections import CollectionInfo, UnknownCollection
from digitpad.store.exchange import export_samples, open_collection
from digitpad.store.samples import FILE_NAME, Store

EYE, TRIANGLE = np.eye(32, dtype=bool), np.tri(32, dtype=bool)


def labels(collection=None):
    return [sample.label for sample in Store(collection=collection).samples()]


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def old_file(home):
    return Path(shutil.copy(Path(__file__).with_name("version-1.sqlite"), home / FILE_NAME))


def test_reading_a_version_1_file_shows_the_default_collection_and_changes_nothing(old_file):
    before = old_file.read_bytes()
    assert Store().collection.all() == [CollectionInfo("default", True, 2)]
    assert labels("Default") == ["1", "七"]
    assert old_file.read_bytes() == before


def test_the_first_write_migrates_every_column_of_every_row(old_file):
    rows = query(old_file, "SELECT * FROM samples")
    Store(collection="letters").add("A", EYE)
    assert query(old_file, "PRAGMA user_version") == [(2,)]
    assert query(old_file, "SELECT * FROM samples")[:-1] == [(*row, 1) for row in rows]
    assert (labels(), labels("letters"), Store().hidden()) == (["1", "七"], ["A"], {"mnist-12"})


def test_a_write_that_fails_takes_its_migration_back(old_file):
    with pytest.raises(InputError, match="no taught sample"):
        Store().remove(["taught-unknown"])
    assert query(old_file, "PRAGMA user_version") == [(1,)]
    assert labels() == ["1", "七"]


def test_collections_keep_their_samples_apart_and_follow_a_rename():
    letters = Store(collection="letters")
    letters.add("A", EYE)
    Store().add("7", EYE)
    assert len(letters.samples()) == 1
    Store(collection="LETTERS").collection.rename("Ada's ABC; --")
    letters.add("B", TRIANGLE)
    assert (labels("ada's abc; --"), labels()) == (["A", "B"], ["7"])
    with pytest.raises(UnknownCollection, match="there are: default, Ada's"):
        labels("letters")


@pytest.mark.parametrize("name", ["Letters", "DEFAULT", "mine"])
def test_no_two_collections_share_a_name(name):
    Store(collection="letters").collection.create()
    Store(collection="other").collection.create()
    Store().collection.rename("mine")
    with pytest.raises(InputError, match="already"):
        Store(collection=name).collection.create()
    with pytest.raises(InputError, match="already"):
        Store(collection="other").collection.rename(name)


def test_a_deleted_collection_is_wiped_and_takes_no_more_samples(home):
    secret = Store(collection="secret name")
    removed = secret.remove([secret.add("hidden label", EYE).id])
    secret.add("hidden label", TRIANGLE)
    Store().add("7", EYE)
    Store(collection="secret name").collection.delete()
    for write in (lambda: secret.add("A", EYE), lambda: secret.restore(removed)):
        with pytest.raises(UnknownCollection):
            write()
    content = (home / FILE_NAME).read_bytes()
    assert (b"secret name" in content, b"hidden label" in content, labels()) == (
        False,
        False,
        ["7"],
    )


def test_forget_all_leaves_no_collection():
    Store(collection="letters").add("A", EYE)
    Store().forget_all()
    assert Store().collection.all() == [CollectionInfo()]


@pytest.mark.parametrize("builtin", [False, True])
def test_an_export_opens_on_another_computer_as_the_same_collection(tmp_path, builtin):
    store = Store(collection="Zeichen ÷")
    store.collection.create(builtin)
    store.add("=", EYE, writer="Ada")
    export_samples(store, tmp_path / "any.npz", "npz")
    elsewhere = Store(tmp_path / "other" / FILE_NAME)
    for name in ("Zeichen ÷", "Zeichen ÷ 2"):
        opened, _ = open_collection(elsewhere, tmp_path / "any.npz")
        assert opened.collection.info() == CollectionInfo(name, builtin, 1)
        assert [row[1:] for row in opened.rows()] == [row[1:] for row in store.rows()]


def test_a_file_that_is_no_set_leaves_no_collection_behind(tmp_path):
    (tmp_path / "bad.npz").write_bytes(b"no zip")
    with pytest.raises(InputError):
        open_collection(Store(), tmp_path / "bad.npz")
    assert Store().collection.all() == [CollectionInfo()]
