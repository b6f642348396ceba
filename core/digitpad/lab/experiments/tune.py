"""Choose k, the metric and the vote on the training part; then test the choice, once."""

from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from digitpad.features.metrics import METRICS
from digitpad.lab.encoding import check_k, prepared, train_and_test, under_metrics
from digitpad.lab.report import RATE, Column, Line, Plot, Record, Report, Table
from digitpad.lab.splits import Split, folds, hold_out, known_writers
from digitpad.lab.study import Study
from digitpad.progress import Progress, in_stages, stages
from digitpad.recognition.settings import Settings

TRAINING_PROBES = 400
"""The most training samples of a fold that its training error is measured on."""

_COLUMNS = (
    Column("metric", "Metric"),
    Column("vote", "Vote"),
    Column("k", "Best k"),
    Column("validation_error", "Validation error", RATE),
    Column("validation_spread", "Spread", RATE),
    Column("training_error", "Training error", RATE),
)


def run(study: Study, progress: Progress) -> Report:
    choosing, testing = stages(progress, 4, 1)
    drawn = study.drawn(test=False)
    splits = _splits(drawn)
    trials = validate(drawn, splits, choosing)
    best = min(trials, key=_rank)
    settings = replace(
        study.options.settings, **{key: best[key] for key in ("k", "metric", "vote")}
    )
    chosen = replace(study, options=replace(study.options, settings=settings))
    train, test, searching = train_and_test(chosen, testing)
    error_rate = train.error_rate(test, searching)

    groups = defaultdict(list)
    for trial in trials:
        groups[trial["metric"], trial["vote"]].append(trial)
    return Report(
        f"k = {settings.k}, {settings.metric}, {settings.vote} vote: "
        f"{best['validation_error']:.2%} validation error, then {error_rate:.2%} on the test part.",
        study.used("k", "metric", "vote") | _validation_used(drawn, splits, trials),
        Table(_COLUMNS, sorted((min(group, key=_rank) for group in groups.values()), key=_rank)),
        summary={**best, "error_rate": error_rate, "trials": trials},
        plots=[_plot(groups, vote) for vote in sorted(study.options.votes, reverse=True)],
        notes=[
            *drawn.notes,
            *study.leakage_warning(study.options.metrics, drawn.train, "validation"),
        ],
        settings=settings if study.options.on_bitmaps else None,
    )


def validate(study: Study, splits: list[Split], progress: Progress) -> list[Record]:
    """The mean errors over the splits for each metric, vote and k. It never reads the test part."""
    options, fewest = study.options, min(len(rows) for rows, _ in splits)
    check_k(min(options.ks), fewest)
    ks = [k for k in options.ks if k <= fewest]
    rng = np.random.default_rng(options.seed)
    errors = defaultdict(list)
    preparing, searching = stages(progress, 1, 1)
    samples = prepared(study, study.train, options.metrics, preparing)
    for number, stage in in_stages(range(len(splits)), searching):
        training, held = splits[number]
        parts = samples.take(training), samples.take(held)
        # First those that another fold holds out: then both errors rest on the same samples.
        paired = np.isin(training, splits[number - 1][1])
        probes = np.argsort(rng.random(len(training)) - paired)[: min(len(held), TRAINING_PROBES)]
        for index, validation, rest in under_metrics(study, *parts, options.metrics, stage):
            queries = (validation, index.dataset.take(probes))
            searches = [(index.search(each, max(ks), rest), each.labels) for each in queries]
            for vote, k in product(options.votes, ks):
                rates = [found.first(k).error_rate(labels, vote) for found, labels in searches]
                errors[index.settings.metric, vote, k].append(rates)
    trials = []
    for (metric, vote, k), by_split in errors.items():
        validation_errors, training_errors = np.transpose(by_split)
        trials.append(
            {
                "k": k,
                "metric": metric,
                "vote": vote,
                "validation_error": float(validation_errors.mean()),
                "validation_spread": float(validation_errors.std()),
                "training_error": float(training_errors.mean()),
            }
        )
    return trials


def _splits(study: Study) -> list[Split]:
    options = study.options
    if options.split is None:
        return folds(study.train, options.folds, options.seed)
    return [hold_out(study.train, 1 - options.split, options.seed)]


def _validation_used(study: Study, splits: list[Split], trials: list[Record]) -> Record:
    options = study.options
    method = f"{len(splits)} folds" if options.split is None else f"{options.split:.0%} split"
    return {
        "votes": ",".join(options.votes),
        "ks": f"{trials[0]['k']} to {trials[-1]['k']}",
        "validation": method + ("" if known_writers(study.train) is None else ", by writer"),
        "validation_samples": len(study.train),
    }


def _rank(trial: Record) -> tuple[float, bool, int]:
    """Of equally good trials, the one nearest to the default settings wins."""
    error = round(trial["validation_error"], 12)
    return error, trial["vote"] != Settings.vote, abs(trial["k"] - Settings.k)


def _plot(groups: dict[tuple[str, str], list[Record]], vote: str) -> Plot:
    lines = []
    for (metric, its_vote), trials in groups.items():
        if its_vote == vote:
            series = {key: [trial[key] for trial in trials] for key in trials[0]}
            name, ks = METRICS[metric].label, series["k"]
            lines.append(Line(name, ks, series["validation_error"], series["validation_spread"]))
            lines.append(Line(f"{name}, training", ks, series["training_error"], dashed=True))
    return Plot(f"{vote.capitalize()} vote", "k", "error", lines, styles=("validation", "training"))
