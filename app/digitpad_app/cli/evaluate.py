"""`evaluate`: the error on a labelled set."""

import math
from dataclasses import replace
from typing import Annotated, Any

import typer

from digitpad import lab, recognition
from digitpad.datasets import BUILTIN, TAUGHT
from digitpad.features import METRICS, PLAIN_METRICS
from digitpad.recognition import NO_ANSWER, Settings
from digitpad.store import Store
from digitpad_app.cli.options import (
    CollectionName,
    Json,
    K,
    LabelColumn,
    P,
    SetPath,
    Smoothing,
    Taught,
    TrainSet,
    Vote,
    examples,
    one_of,
    settings_of,
)
from digitpad_app.cli.output import (
    coloured,
    failing_as,
    plain,
    progress_bar,
    report_damage,
    report_labels,
    say,
    say_json,
    say_table,
    warn,
)
from digitpad_app.wording import plural

_RAW_METRIC = "euclidean"
_WIDEST_MATRIX = 26
_MOST_WRITERS = 30

Metric = Annotated[
    str | None,
    one_of(
        METRICS,
        "--metric",
        help="What makes two digits near",
        show_default=f"{Settings.metric}, or {_RAW_METRIC} with --raw or a table",
    ),
]


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "digitpad evaluate digits.zip --k 3 --metric hamming --vote majority --raw",
            "digitpad evaluate mnist/ --train builtin",
            "digitpad evaluate my-class/ --per-file --json",
        )
    )(evaluate)


def evaluate(
    path: SetPath,
    k: K = Settings.k,
    metric: Metric = None,
    p: P = Settings.p,
    smoothing: Smoothing = Settings.smoothing,
    vote: Vote = Settings.vote,
    train: TrainSet = None,
    taught: Taught = False,
    collection: CollectionName = None,
    label: LabelColumn = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Compare samples' own pixels, without normalising.")
    ] = False,
    per_file: Annotated[
        bool, typer.Option("--per-file", help="First print each sample's answer and label.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure the error on a labelled set.

    A set with training and test parts is used that way, unless --train is given. Any other set is
    tested against the built-in exemplars. With --collection, it is read as `predict` would read it.
    """
    taught = taught or collection is not None
    settings = settings_of(k, metric or Settings.metric, p, smoothing, vote, taught)

    if raw and metric not in (None, *PLAIN_METRICS):
        raise typer.BadParameter(f"--raw works with {', '.join(PLAIN_METRICS)}, but not {metric}")
    if raw and taught:
        raise typer.BadParameter("--raw cannot count taught samples, which are normalised")
    with failing_as(path, as_json):
        store = None if collection is None else Store(collection=collection)
        if store and train is None:
            train = BUILTIN if store.collection.info().builtin else TAUGHT
        if store and train == TAUGHT:  # they are the exemplars then, and must not count twice
            train, settings = f"{TAUGHT}:{collection}", replace(settings, taught=False)
        with progress_bar("Reading") as progress:
            trial = recognition.open_trial(path, train, progress, label=label)
        if metric is None and (raw or trial.train.is_table):
            settings = replace(settings, metric=_RAW_METRIC)
        _introduce(trial, as_json)
        with progress_bar("Evaluating") as progress:
            result = recognition.evaluate(trial, settings, raw=raw, progress=progress, store=store)
    writers = lab.by_writer(result, trial.test.writers)
    if per_file:
        _say_samples(trial, result, as_json)
    if as_json:
        say_json(_record(result, len(trial.damaged)) | {"writers": writers})
    else:
        _say_report(result, len(trial.damaged))
        _say_writers(writers)
    raise typer.Exit(bool(trial.damaged))


def _introduce(trial: "recognition.Trial", as_json: bool) -> None:
    if trial.trained_on != BUILTIN:
        report_labels("training on", trial.train.label_counts())
    counts = trial.test.label_counts()
    report_labels("testing", counts)
    if unknown := counts.keys() - set(trial.train.labels.tolist()):
        warn(
            f"no exemplar has the label {min(unknown)!r}, so "
            f"{plural(sum(counts[label] for label in unknown), 'sample')} cannot be read rightly"
        )
    for note in trial.notes:
        warn(note)
    report_damage(trial.damaged, as_json)


def _say_samples(
    trial: "recognition.Trial", result: "recognition.Evaluation", as_json: bool
) -> None:

    columns = (trial.test.ids.tolist(), result.true.tolist(), result.predicted.tolist())
    for name, label, digit in zip(*columns, strict=True):
        if as_json:
            say_json({"file": name, "label": label, "digit": None if digit == NO_ANSWER else digit})
        else:
            mark = "" if digit == label else coloured("  wrong", "red")
            say(plain(f"{name}: predicted {digit}, true {label}") + mark)


def _record(result: "recognition.Evaluation", damaged: int) -> dict[str, Any]:
    return {
        **result.summary(),
        "ties": result.ties,
        "verdicts": result.verdict_shares,
        "sure_accuracy": result.sure_accuracy,
        "damaged": damaged,
        # JSON has no infinity, which p may be.
        "settings": {
            name: "inf" if value == math.inf else value for name, value in result.used.items()
        },
    }


def _say_report(result: "recognition.Evaluation", damaged: int) -> None:
    low, high = result.interval
    headline = f"{plural(result.errors, 'error')} in {plural(result.samples, 'sample')}"
    say(coloured(f"{headline}: {result.error_rate:.2%}", bold=True))
    say(f"95% interval: {low:.2%} to {high:.2%}")
    say(f"Decided by a tie: {plural(result.ties, 'answer')}")
    if shares := result.verdict_shares:
        say("Verdicts: " + ", ".join(f"{name} {share:.1%}" for name, share in shares.items()))
    if result.sure_accuracy is not None:
        say(f"Right when sure: {result.sure_accuracy:.2%}")
    if damaged:
        say(coloured(f"Left out as damaged: {plural(damaged, 'sample')}", "red"))
    used = (f"{name} {_word(value)}" for name, value in result.used.items() if value is not None)
    say(plain(f"Settings: {', '.join(used)}"))
    say()
    columns = result.labels if len(result.labels) <= _WIDEST_MATRIX else []
    say_table(
        ["true \\ read" if columns else "label", *columns, "precision", "recall"],
        (
            [
                label,
                *(str(row.get(column, ".")) for column in columns),
                "-" if (precision := result.precision[label]) is None else f"{precision:.1%}",
                f"{result.recall[label]:.1%}",
            ]
            for label, row in result.confusion.items()
        ),
    )


def _say_writers(writers: list[dict[str, Any]]) -> None:

    if len(writers) > 1:
        table = lab.writers_table(writers[:_MOST_WRITERS])
        say()
        say_table([column.heading for column in table.columns], table.cells())
    if easier := writers[_MOST_WRITERS:]:
        say(f"--json also has the {plural(len(easier), 'easier writer')}.")


def _word(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
