import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.store.corrections import Corrections, PageKey, content_hash
from digitpad.store.database import StoreError
from digitpad.store.samples import Store
from support.files import write

VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(VALUES)
def test_any_json_value_comes_back(value):
    Corrections().update(PageKey("a", 2), {"edit": value})
    assert Corrections().of_file("a") == {2: {"edit": value}}


def test_edits_are_kept_apart_by_file_page_and_name():
    store = Corrections()
    assert (store.of_file("a"), store.path.exists()) == ({}, False)
    store.update(PageKey("a", 0), {"text": "007", "turn": 90})
    store.update(PageKey("a", 1), {"text": ""})
    store.update(PageKey("b", 0), {"text": "3"})
    Corrections().update(PageKey("a", 0), {"turn": None, "removed": [[1, 2, 3, 4]]})
    assert store.of_file("a") == {0: {"text": "007", "removed": [[1, 2, 3, 4]]}, 1: {"text": ""}}
    assert not Store().path.exists()


def test_an_update_is_saved_whole_or_not_at_all():
    with pytest.raises(TypeError):
        Corrections().update(PageKey("a", 0), {"text": "1", "turn": object()})
    assert Corrections().of_file("a") == {}


def test_the_hash_follows_the_content_and_not_the_name(tmp_path):
    write(tmp_path, {"a": "abc", "b": "abc", "c": "abd"})
    a, b, c = (content_hash(tmp_path / name) for name in "abc")
    assert a == b != c
    assert a.startswith("ba7816bf8f01cfea")  # stored corrections rest on its being SHA-256


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA user_version = 2", "newer version"), ("UPDATE edits SET value = '{'", "damaged")],
)
def test_an_unusable_file_is_named(statement, cause):
    store = Corrections()
    store.update(PageKey("a", 0), {"text": "1"})
    with closing(sqlite3.connect(store.path)) as connection:
        connection.executescript(statement)
    with pytest.raises(StoreError, match=f"your corrections in .*{cause}"):
        store.of_file("a")
