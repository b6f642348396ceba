import numpy as np
import pytest

from digitpad import InputError, Recognizer, open_dataset
from digitpad.datasets.named import builtin
from digitpad.recognition.practice import leave_one_out
from digitpad.recognition.settings import TAUGHT_SCALE, TEXTBOOK, UNSUPPORTED_SCALE
from support.handwriting import digit_strokes, ink_of

TRIANGLE = [np.array([(0.5, 0), (0, 1), (1, 1), (0.5, 0)])]


def written(digit, seed=0):
    return ink_of(digit_strokes(digit, np.random.default_rng(seed)))


def jittered(strokes, rng):
    linear = np.eye(2) + rng.normal(0, 0.03, (2, 2))
    return ink_of([each @ linear + rng.normal(0, 0.004, each.shape) for each in strokes])


def test_one_lesson_puts_a_drawing_and_its_near_copies_right():
    rng, recognizer = np.random.default_rng(0), Recognizer()
    lesson = recognizer.teach(ink_of(TRIANGLE), 8)
    answer = recognizer.predict(ink_of(TRIANGLE))
    first = answer.neighbours[0]
    assert (answer.digit, answer.verdict) == ("8", "sure")
    assert (first.id, first.source, first.distance) == (lesson.sample.id, "taught", 0)
    copies = recognizer.predict_many(jittered(TRIANGLE, rng) for _ in range(30))
    assert sum(each.digit == "8" for each in copies) >= 27


def test_a_wrong_lesson_is_pointed_out_and_does_not_spoil_the_digit():
    recognizer = Recognizer()
    assert recognizer.teach(written("3"), "3").contradicts is None
    assert recognizer.teach(written("7"), "2").contradicts == "7"
    assert recognizer.predict(written("7")).digit == "2"
    sevens = builtin().take(builtin().labels == "7").take(slice(None, None, 40))
    answers = recognizer.predict_many(np.unpackbits(sevens.packed, axis=1).reshape(-1, 32, 32) > 0)
    assert np.mean([each.digit == "2" for each in answers]) < 0.02


def test_the_newest_lesson_about_one_drawing_counts():
    recognizer = Recognizer()
    for label in "171":
        recognizer.teach(written("4"), label)
        assert recognizer.predict(written("4")).digit == label


def test_a_taught_exact_match_outvotes_built_in_exact_matches():
    twins = builtin().take([0, 0, 0, 1, 2, 3])
    bitmap = np.unpackbits(twins.packed[0]).reshape(1, 32, 32) > 0
    recognizer = Recognizer(metric="hamming", train=twins)
    recognizer.store.add("seven", bitmap[0])
    assert recognizer.predict_bitmaps(bitmap)[0].digit == "seven"


@pytest.mark.parametrize(("label", "scale"), [("3", TAUGHT_SCALE), ("4", UNSUPPORTED_SCALE)])
def test_a_taught_distance_is_scaled_less_where_no_exemplar_agrees(label, scale):
    recognizer, rng = Recognizer(metric="hamming"), np.random.default_rng(1)
    strokes = digit_strokes("3", rng)
    recognizer.teach(ink_of(strokes), label)
    answer = recognizer.predict(jittered(strokes, rng))
    first = answer.neighbours[0]
    assert (first.source, first.scale) == ("taught", scale)
    assert first.distance == pytest.approx(scale * (answer.bitmap ^ first.bitmap).sum())
    assert first.distance > 0


def test_lessons_reach_other_recognizers_unless_they_opt_out():
    earlier = Recognizer()
    assert earlier.predict(written("6")).digit == "6"
    Recognizer().teach(written("6"), "0")
    assert earlier.predict(written("6")).digit == "0"
    assert Recognizer(taught=False).predict(written("6")).digit == "6"
    assert Recognizer.of(TEXTBOOK).predict(written("6")).digit == "6"


def test_a_hidden_exemplar_gives_its_place_to_the_next():
    before = Recognizer(k=6).predict(written("2")).neighbours
    recognizer = Recognizer(k=5)
    recognizer.store.hide(before[0].id)
    assert recognizer.predict(written("2")).neighbours == before[1:]


def test_a_damaged_store_leaves_the_built_in_exemplars_working():
    recognizer = Recognizer()
    recognizer.store.path.write_bytes(b"not a database at all" * 100)
    assert recognizer.predict(written("9")).digit == "9"
    assert str(recognizer.store.path) in recognizer.store_problem


def test_a_blank_image_cannot_be_taught():
    with pytest.raises(InputError, match="no ink"):
        Recognizer().teach(np.zeros((20, 20), np.uint8), "1")


def test_leave_one_out_never_lets_a_sample_vote_for_itself():
    rng, recognizer = np.random.default_rng(2), Recognizer()
    odd = [recognizer.teach(jittered(TRIANGLE, rng), "3").sample for _ in range(3)]
    lonely = recognizer.teach(written("5"), "1").sample
    result = leave_one_out(recognizer)
    assert (result.answers.tolist(), result.right) == (["3", "3", "3", "5"], 3)
    assert result.confused == ("1", "5", 1)
    assert not np.any(result.untaught == result.labels)
    assert leave_one_out(recognizer, [odd[0].id, lonely.id]).labels.tolist() == ["3", "1"]


@pytest.mark.parametrize("label", [7, "7", 7.0, np.float32(7), np.uint8(7), np.array([7.0]), b"7"])
def test_a_whole_number_is_one_label_in_any_type(label):
    assert Recognizer().teach(written("7"), label).sample.label == "7"


@pytest.mark.parametrize("label", [None, float("nan"), [1, 2]])
def test_what_is_no_label_is_not_taught(label):
    with pytest.raises(InputError, match="a label is one text or number"):
        Recognizer().teach(written("7"), label)


def test_the_taught_samples_can_be_the_only_exemplars():
    recognizer = Recognizer(k=1, train="taught")
    with pytest.raises(InputError, match="no sample has been taught"):
        recognizer.predict(written("1"))
    for digit, label in ("0a", "1b", "1c"):
        recognizer.teach(written(digit), label)
    assert recognizer.predict(written("1", seed=1)).votes == {"a": 0, "c": 1}
    assert open_dataset("taught").label_counts() == {"a": 1, "c": 1}
