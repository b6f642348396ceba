"""The error on the test part, label by label."""

import numpy as np

from digitpad.lab.encoding import train_and_test
from digitpad.lab.outcome import Outcome
from digitpad.lab.report import Column, Report, Table
from digitpad.lab.study import Study
from digitpad.progress import Progress
from digitpad.recognition.scores import NO_ANSWER, Scores

_COLUMNS = (
    Column("label", "Label"),
    Column("samples", "Samples", "{:,}"),
    Column("precision", "Precision", "{:.1%}"),
    Column("recall", "Recall", "{:.1%}"),
)


def run(study: Study, progress: Progress) -> Report:
    study = study.drawn()
    settings = study.options.settings
    train, test, searching = train_and_test(study, progress)
    nearby = train.nearest(test, settings.k, searching)
    predicted, _ = nearby.vote(settings.k, settings.vote)
    if test.bitmaps is not None:
        predicted = np.where(test.bitmaps.packed.any(axis=1), predicted, NO_ANSWER)
    scores = Scores(test.labels, predicted)
    records = [
        {
            "label": label,
            "samples": sum(answers.values()),
            "precision": scores.precision[label],
            "recall": scores.recall[label],
        }
        for label, answers in scores.confusion.items()
    ]
    low, high = scores.interval
    figures = ("samples", "errors", "error_rate", "interval", "confusion", "precision", "recall")
    return Report(
        f"{scores.error_rate:.2%} error: {scores.errors:,} of {scores.samples:,} wrong. "
        f"The 95% interval is {low:.2%} to {high:.2%}.",
        study.used(),
        Table(_COLUMNS, records),
        summary={figure: getattr(scores, figure) for figure in figures},
        notes=[*study.notes, *study.flattery((settings.metric,), study.test)],
        outcome=Outcome.of(study, scores, nearby),
    )
