"""Choose k, the metric and the vote on the training part; then test the choice, once."""

from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from digitpad.features.metrics import METRICS
from digitpad.lab.encoding import prepared, train_and_test, under_metrics
from digitpad.lab.report import Report
from digitpad.lab.splits import Split, folds, hold_out, known_writers
from digitpad.lab.study import Study, check_k
from digitpad.plots.figure import RATE, Column, Record, Table
from digitpad.plots.plot import Line, Plot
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
    winners = sorted((min(group, key=_rank) for group in groups.values()), key=_rank)
    return Report(
        f"{METRICS[settings.metric].label} with k = {settings.k} and the {settings.vote} vote is "
        f"best, at {best['validation_error']:.2%} validation error. "
        f"Trained on all {len(train):,} samples, it has {error_rate:.2%} test error.",
        study.used("k", "metric", "vote") | _validation_used(drawn, splits, trials),
        Table(_COLUMNS, winners, best=0),
        summary={**best, "error_rate": error_rate, "trials": trials},
        plots=_plots(groups, best),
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


def _plots(groups: dict[tuple[str, str], list[Record]], best: Record) -> list[Plot]:
    """One question a plot: which metric, why not k = 1, and which vote."""

    def line(name: str, metric: str, vote: str, key: str = "validation_error") -> Line:
        trials = groups[metric, vote]
        return Line(name, [trial["k"] for trial in trials], [trial[key] for trial in trials])

    metric, vote, label = best["metric"], best["vote"], METRICS[best["metric"]].label
    mark = (best["k"], best["validation_error"], f"best: {label}, k = {best['k']}")
    metrics = [line(METRICS[each].label, each, vote) for each, other in groups if other == vote]
    votes = [line(f"{each} vote", metric, each) for other, each in groups if other == metric]
    # Under the distance vote a sample outweighs its neighbours, so the training error stays at 0.
    plain = "majority" if (metric, "majority") in groups else vote
    spread = [trial["validation_spread"] for trial in groups[metric, plain]]
    errors = [
        replace(line(f"{label}, {plain} vote", metric, plain), spread=spread),
        replace(line("training", metric, plain, "training_error"), dashed=True),
    ]
    return [
        Plot("Metrics", "k", f"validation error, {vote} vote", metrics, mark=mark),
        Plot("Overfitting", "k", "error", errors, styles=("validation", "training")),
        Plot("Votes", "k", f"validation error, {label}", votes, mark=mark),
    ]
