"""The error on the test part, label by label."""

from digitpad.lab.by_writer import by_writer, writers_plot
from digitpad.lab.encoding import train_and_test
from digitpad.lab.outcome import Outcome
from digitpad.lab.report import Report
from digitpad.lab.study import Study
from digitpad.plots.figure import Column, Table
from digitpad.progress import Progress
from digitpad.recognition.evaluation import classify
from digitpad.recognition.personal_index import PersonalIndex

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
    scores = classify(PersonalIndex(train), test, settings, searching)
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
    writers = by_writer(scores, test.writers)
    return Report(
        f"{scores.error_rate:.2%} error: {scores.errors:,} of {scores.samples:,} wrong. "
        f"The 95% interval is {low:.2%} to {high:.2%}.",
        study.used(),
        Table(_COLUMNS, records),
        summary=scores.summary() | {"writers": writers},
        plots=[writers_plot(writers)] if len(writers) > 1 else [],
        notes=[*study.notes, *study.leakage_warning((settings.metric,), study.test)],
        outcome=Outcome.of(train.dataset, test, scores, study.test),
    )
