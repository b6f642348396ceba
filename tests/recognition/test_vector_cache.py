from dataclasses import replace

import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.datasets.named import builtin
from digitpad.features.metrics import METRICS
from digitpad.recognition.settings import Settings
from digitpad.recognition.vector_cache import builtin_vectors
from digitpad.store.samples import NewSample, Store

HOG = Settings(metric="hog")


@pytest.fixture(scope="module")
def few():
    return builtin().take(slice(300))


@pytest.fixture
def described(monkeypatch):
    """How many bitmaps each call of HOG's feature map was given."""
    counts, plain = [], METRICS["hog"]

    def counting(packed):
        counts.append(len(packed))
        return plain.features(packed)

    monkeypatch.setitem(METRICS, "hog", replace(plain, features=counting))
    return counts


def files(home):
    return list(home.glob("cache/vectors/*"))


def hog(samples):
    return METRICS["hog"].vectors(samples.packed, 1)


def test_the_second_call_reads_what_the_first_one_wrote(few, described):
    assert np.array_equal(builtin_vectors(few, HOG), builtin_vectors(few, HOG))
    assert described == [300, 16]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: b"not an array" * 99,
        lambda data: data.replace(b"}", b"(", 1),
        lambda data: data[:-1000] + bytes([data[-1000] ^ 1]) + data[-999:],
    ],
)
def test_a_damaged_file_is_made_again(home, few, damage):
    builtin_vectors(few, HOG)
    (file,) = files(home)
    file.write_bytes(damage(file.read_bytes()))
    assert np.array_equal(builtin_vectors(few, HOG), hog(few))
    with np.load(file) as arrays:
        assert np.array_equal(arrays["vectors"], hog(few))


def test_a_file_of_other_exemplars_or_other_code_is_replaced(home, few, monkeypatch):
    in_use = builtin_vectors(few, HOG)
    assert np.array_equal(builtin_vectors(few.take(slice(None, None, -1)), HOG), in_use[::-1])
    monkeypatch.setitem(METRICS, "hog", replace(METRICS["hog"], features=np.invert))
    assert np.array_equal(builtin_vectors(few.take(slice(None, None, -1)), HOG), ~few.packed[::-1])
    assert len(files(home)) == 1


def test_a_cache_that_cannot_be_written_costs_nothing_but_time(home, few):
    (home / "cache").write_text("in the way")
    assert np.array_equal(builtin_vectors(few, HOG), hog(few))


def test_only_the_built_in_exemplars_are_cached(home):
    image = np.eye(40)
    Recognizer(metric="hog", train=builtin().take(slice(300))).predict(image)
    assert not files(home)
    for metric in ("manhattan", "hog"):  # whichever an earlier test left in memory
        Recognizer(metric=metric).predict(image)
    assert files(home)


@pytest.mark.parametrize("forget", [Store.forget_all, lambda s: s.remove([s.samples()[0].id])])
def test_many_taught_samples_are_described_once_until_one_is_removed(few, described, forget):
    store, image = Store(), few.bitmaps()[5]
    store.add_missing(map(NewSample.of, few.labels, few.bitmaps()))
    first = Recognizer(metric="hog", train="taught").predict(image)
    Recognizer(metric="manhattan", train="taught").predict(image)  # takes the place in memory
    described.clear()
    assert Recognizer(metric="hog", train="taught").predict(image) == first
    assert max(described) <= 16
    forget(store)
    assert not store.vectors_folder.exists()
