import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.features.metrics import METRICS
from digitpad.recognition.exemplars import builtin
from digitpad.recognition.vector_cache import cached_vectors

HOG = METRICS["hog"]


@pytest.fixture(scope="module")
def packed():
    return builtin().packed[:300]


def files(home):
    return list(home.glob("cache/vectors/*"))


def test_the_second_call_reads_what_the_first_one_wrote(home, packed):
    made, read = cached_vectors(HOG, packed, 1), cached_vectors(HOG, packed, 1)
    assert made.flags.owndata and not read.flags.writeable
    assert np.array_equal(read, HOG.vectors(packed, 1))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: b"not an array" * 99,
        lambda data: data.replace(b"}", b"(", 1),
        lambda data: data[:1000] + bytes([data[1000] ^ 1]) + data[1001:],
    ],
)
def test_a_damaged_file_is_made_again(home, packed, damage):
    cached_vectors(HOG, packed, 1)
    (file,) = files(home)
    sound = file.read_bytes()
    file.write_bytes(damage(sound))
    assert np.array_equal(cached_vectors(HOG, packed, 1), HOG.vectors(packed, 1))
    assert file.read_bytes() == sound


def test_a_file_of_other_exemplars_or_other_code_is_replaced(home, packed):
    smoothed, changed = METRICS["manhattan"], packed.copy()
    changed[1] = 0
    for exemplars, smoothing in ((packed, 1), (changed, 1), (changed, 2)):
        expected = smoothed.vectors(exemplars, smoothing)
        assert np.array_equal(cached_vectors(smoothed, exemplars, smoothing), expected)
    assert len(files(home)) == 1


def test_a_cache_that_cannot_be_written_costs_nothing_but_time(home, packed):
    (home / "cache").write_text("in the way")
    assert np.array_equal(cached_vectors(HOG, packed, 1), HOG.vectors(packed, 1))


def test_only_the_built_in_exemplars_are_cached(home):
    image = np.eye(40)
    Recognizer(metric="hog", train=builtin().take(slice(300))).predict(image)
    assert not files(home)
    for metric in ("manhattan", "hog"):  # whichever an earlier test left in memory
        Recognizer(metric=metric).predict(image)
    assert files(home)
