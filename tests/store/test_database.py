import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import numpy as np
import pytest

from digitpad.store.database import file_uri
from digitpad.store.samples import NewSample, Store


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\server\share\my home\a.sqlite", "file:////server/share/my%20home/a.sqlite"),
        (r"C:\Users\Zoë\a#1?.sqlite", "file:///C:/Users/Zo%C3%AB/a%231%3F.sqlite"),
    ],
)
def test_a_windows_path_becomes_a_uri_without_an_authority(path, uri):
    assert file_uri(PureWindowsPath(path)) == uri


def test_any_folder_name_holds_a_store(tmp_path):
    store = Store(tmp_path / "100% #1 é" / "samples.sqlite")
    store.add("7", np.eye(32, dtype=bool))
    assert len(Store(store.path).samples()) == 1


def test_forgetting_all_writes_no_copy_and_leaves_no_trace(monkeypatch):
    store, connect, journals = Store(), sqlite3.connect, []
    bitmaps = np.random.default_rng(0).random((300, 32, 32)) < 0.3
    store.add_missing(NewSample.of("7", bitmap, writer="Ada Lovelace") for bitmap in bitmaps)

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(
            lambda _: journals.extend(store.path.parent.glob("*-journal"))
        )
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    store.forget_all()
    assert journals == []
    assert b"Lovelace" not in store.path.read_bytes()
    with closing(connect(store.path)) as connection:
        assert connection.execute("PRAGMA freelist_count").fetchone() == (0,)
    store.hide("a")
    assert journals, "other changes keep their journal on the disk"
