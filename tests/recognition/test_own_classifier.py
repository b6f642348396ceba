from collections import Counter

import pytest

from digitpad import InputError, Recognizer, open_dataset
from digitpad.datasets.named import builtin
from digitpad.features.metrics import METRICS
from digitpad.recognition.borderline import PAIRS, blend, find_borderline
from digitpad.recognition.exemplars import per_label
from digitpad.recognition.practice import leave_one_out
from digitpad.recognition.sweep import Sweep
from digitpad.store.samples import Store
from support.symbols import symbol


def test_a_new_collection_answers_from_its_first_sample_and_alone():
    recognizer = Recognizer(collection="shapes")
    with pytest.raises(InputError, match="no collection is named 'shapes'"):
        recognizer.predict(symbol("A"))
    recognizer.teach(symbol("A"), "A")
    assert len(recognizer.predict(symbol("A", 1)).neighbours) == 1
    recognizer.teach(symbol("star"), "star")
    answer = Recognizer(collection="shapes").predict(symbol("star", 1))
    assert (answer.digit, set(answer.votes)) == ("star", {"A", "star"})
    assert "star" not in Recognizer().predict(symbol("star")).votes
    assert open_dataset("taught:shapes").label_counts() == {"A": 1, "star": 1}


def test_a_collection_can_stand_beside_the_built_in_exemplars():
    Store(collection="more").collection.create(builtin=True)
    Recognizer(collection="more").teach(symbol("A"), "A")
    assert set(Recognizer(collection="more").predict(symbol("A")).votes) == {*"0123456789A"}
    assert set(Recognizer(train="taught:more").predict(symbol("A")).votes) == {"A"}


def test_the_default_recognizer_keeps_its_digits_whatever_the_window_chose():
    Store().collection.set_builtin(False)
    assert Recognizer().predict(blend(("1", "7"), 1)).digit == "7"


def test_leave_one_out_names_the_confused_pair_and_skips_a_label_with_one_sample():
    recognizer = Recognizer(k=1, collection="shapes")
    for seed, (shape, label) in enumerate(zip("AAEEEE", "AAEEFF", strict=True)):
        recognizer.teach(symbol(shape, seed), label)
    recognizer.teach(symbol("star"), "star")
    result = leave_one_out(recognizer)
    assert (result.labels.tolist(), result.lonely) == (list("AAEEFF"), ("star",))
    assert result.confused == ("E", "F", 6 - result.right)


def test_a_larger_draw_of_exemplars_holds_the_smaller():
    few, more = per_label(builtin(), 1), per_label(builtin(), 10)
    assert Counter(more.labels.tolist()) == dict.fromkeys("0123456789", 10)
    assert len(few) == 10
    assert set(few.ids) < set(more.ids)


def test_the_sweep_agrees_with_the_recognizer_for_each_k_and_metric():
    few, drawing = per_label(builtin(), 10), blend(("4", "9"))
    recognizer = Recognizer(train=few, vote="majority")
    recognizer.teach(blend(("4", "9"), 0.4), "q")
    recognizer.store.hide(recognizer.predict(drawing).neighbours[1].id)
    rows = dict(Sweep().answers(recognizer, recognizer.predict(drawing).bitmap))
    assert list(rows) == list(METRICS)
    for metric, answers in rows.items():
        for k in (1, 2, 7, 50):
            expected = Recognizer(k, metric, train=few, vote="majority").predict(drawing).digit
            assert answers[k - 1] == expected
    assert len({answer for answers in rows.values() for answer in answers}) > 1


@pytest.mark.parametrize("pair", PAIRS)
def test_a_hard_drawing_lies_between_its_two_digits(pair):
    recognizer = Recognizer()
    ends = tuple(recognizer.predict(blend(pair, share)).digit for share in (0, 1))
    answer = recognizer.predict(find_borderline(pair, recognizer.predict_many))
    assert ends == pair
    assert {answer.digit, answer.runner_up_neighbour.label} == set(pair)
