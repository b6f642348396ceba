"""Whose handwriting is hardest: each writer is read without any of their own samples."""

from dataclasses import replace

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.lab.by_writer import by_writer, writers_plot, writers_table
from digitpad.lab.encoding import prepared, train_and_test
from digitpad.lab.outcome import Outcome
from digitpad.lab.report import Report
from digitpad.lab.study import Study
from digitpad.progress import Progress, in_stages, stages
from digitpad.recognition.evaluation import Evaluation, classify
from digitpad.recognition.personal_index import PersonalIndex
from digitpad.search.neighbours import Neighbours

MOST_ROUNDS = 50
"""With more writers than this, several are left out at a time."""


def run(study: Study, progress: Progress) -> Report:
    if study.trained_on:
        study = study.drawn()
        _writers(study.test)
        train, test, searching = train_and_test(study, progress)
        scores = classify(PersonalIndex(train), test, study.options.settings, searching)
        outcome, used = Outcome.of(train.dataset, test, scores, study.test), study.used()
    else:
        study = study.pooled().drawn()
        outcome = _leave_one_out(study, progress)
        used = study.used() | {"validation": "each writer in turn"}
    records = by_writer(outcome.scores, _writers(outcome.test))
    hardest, easiest = records[0], records[-1]
    return Report(
        f"The hardest to read is {hardest['writer']}, with {hardest['error_rate']:.1%} error; "
        f"the easiest is {easiest['writer']}, with {easiest['error_rate']:.1%}.",
        used,
        writers_table(records),
        plots=[writers_plot(records)],
        notes=[
            *study.notes,
            *study.leakage_warning((study.options.settings.metric,), outcome.test),
            "Where two writers' intervals overlap, chance may explain the gap.",
        ],
        outcome=outcome,
    )


def _writers(samples: Dataset) -> Array:
    if samples.writers is None or len(set(samples.writers)) < 2:
        raise InputError(
            f"{samples.name}: needs two writers or more; name them with a folder each "
            "(ada/7_1.png), with a `writer` column, or when importing their samples"
        )
    return samples.writers


def _leave_one_out(study: Study, progress: Progress) -> Outcome:
    """The samples come back in the order of the rounds that tested them."""
    settings = study.options.settings
    rounds = np.unique(_writers(study.train), return_inverse=True)[1] % MOST_ROUNDS
    preparing, searching = stages(progress, 1, 1)
    pool = prepared(study, study.train, (settings.metric,), preparing)
    found, predicted = [], []
    for number, stage in in_stages(range(rounds.max() + 1), searching):
        others = np.flatnonzero(rounds != number)
        parts = replace(study, train=pool.take(others), test=pool.take(rounds == number))
        train, test, rest = train_and_test(parts, stage)
        scores = classify(PersonalIndex(train), test, settings, rest)
        found.append(replace(scores.neighbours, rows=others[scores.neighbours.rows]))
        predicted.append(scores.predicted)
    order = np.argsort(rounds, kind="stable")
    tested = pool.take(order)
    neighbours = Neighbours.join(found)
    classes, codes = np.unique(pool.labels, return_inverse=True)  # a round may lack a label
    neighbours = replace(neighbours, codes=codes[neighbours.rows], classes=classes)
    scores = Evaluation(tested.labels, np.concatenate(predicted), neighbours, 0, None)
    return Outcome.of(pool, tested, scores, study.train.take(order))
