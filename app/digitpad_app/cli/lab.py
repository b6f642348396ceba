"""A command for each of the lab's experiments."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from digitpad import InputError
from digitpad.features import METRICS, PLAIN_METRICS
from digitpad.lab import BITMAP, EXPERIMENTS, FEATURES, LARGEST_K, Experiment, Options, prepare, run
from digitpad.plots import format_of
from digitpad.recognition import Settings
from digitpad.search import VOTES
from digitpad_app.cli.options import (
    Force,
    Json,
    LabelColumn,
    P,
    Smoothing,
    examples,
    one_of,
    settings_of,
    with_consent,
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

if TYPE_CHECKING:
    from digitpad.lab import Report

# The parameters that only some experiments take, by the entry in `Experiment.options` they need.
_NEEDS = {"max_k": "ks", "folds": "folds", "split": "split", "keep": "keep", "out": "keep"}


def register(app: typer.Typer) -> None:
    for name, experiment in EXPERIMENTS.items():
        epilog = examples(*(f"digitpad {name} {arguments}" for arguments in experiment.examples))
        app.command(name, help=experiment.help, epilog=epilog)(_command(name, experiment))


def _command(name: str, experiment: Experiment) -> Callable[..., None]:
    """`_run` for one experiment, less the parameters that the experiment does not read."""

    def command(**values: Any) -> None:
        _run(name, **values)

    _, *parameters = inspect.signature(_run).parameters.values()
    read = [p for p in parameters if _NEEDS.get(p.name) in (None, *experiment.options)]
    read = [p.replace(default=p.empty) if p.name == "out" else p for p in read]
    read = [p.replace(default=experiment.samples) if p.name == "samples" else p for p in read]
    vars(command)["__signature__"] = inspect.Signature(read)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in read}
    return command


def _option(name: str, help: str, **more: Any) -> Any:
    return typer.Option(name, help=help, **more)


def _run(
    name: str,
    path: Annotated[
        str,
        typer.Argument(
            metavar="SET", help="A labelled set, or builtin, taught, uci-digits, iris, wine."
        ),
    ],
    out: Annotated[str, typer.Argument(metavar="OUT", help="The .npz file to write.")] = "",
    k: Annotated[
        int | None,
        typer.Option("--k", "-k", help=f"How many neighbours vote: {Settings.k}, unless tuned."),
    ] = None,
    max_k: Annotated[int, _option("--max-k", "Try each k up to this.", min=1, max=LARGEST_K)] = max(
        Options.ks
    ),
    metric: Annotated[
        list[str] | None,
        _option(
            "--metric",
            f"One of {', '.join(METRICS)}. Where several are compared: a list with commas, or all.",
            metavar="NAME",
        ),
    ] = None,
    p: P = Settings.p,
    smoothing: Smoothing = Settings.smoothing,
    vote: Annotated[str | None, one_of(VOTES, "--vote", help="How neighbours are weighted")] = None,
    features: Annotated[
        list[str] | None,
        _option(
            "--features",
            f"{BITMAP}, or any of {', '.join(FEATURES)} with commas between. "
            f"Otherwise {BITMAP} for writing and pixels for photographs.",
            metavar="NAMES",
        ),
    ] = None,
    raw: Annotated[bool, _option("--raw", "The same as --features pixels.")] = False,
    standardise: Annotated[
        bool, _option("--standardise", "Give each feature mean 0 and variance 1.")
    ] = False,
    min_max: Annotated[bool, _option("--min-max", "Scale each feature from 0 to 1.")] = False,
    label: LabelColumn = None,
    pca: Annotated[int, _option("--pca", "Keep this many principal components; 0 for no PCA.")] = 0,
    folds: Annotated[int, _option("--folds", "Cross-validate on this many.")] = Options.folds,
    split: Annotated[
        float | None, _option("--split", "Validate on one split, training on 0.7 to 0.9 of it.")
    ] = None,
    keep: Annotated[float, _option("--keep", "The share to keep.")] = Options.keep,
    train: Annotated[
        str | None,
        _option("--train", "Train on this set, and only test on SET.", metavar="SET|builtin"),
    ] = None,
    samples: Annotated[int, _option("--samples", "Draw at most this many a part; 0 for all.")] = 0,
    seed: Annotated[int, _option("--seed", "Decides every random choice.")] = Options.seed,
    no_taught: Annotated[
        bool, _option("--no-taught", "The lab never counts taught samples.", hidden=True)
    ] = False,
    csv: Annotated[Path | None, _option("--csv", "Write the table here.", metavar="OUT")] = None,
    plot: Annotated[
        Path | None,
        _option(
            "--plot", "Save the first figure here, and any others beside it.", metavar="OUT.svg|png"
        ),
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    chosen = _names(features) + (("pixels",) if raw else ())
    metrics = _names(metric)
    if metrics == ("all",):
        metrics = tuple(METRICS) if chosen in ((), (BITMAP,)) else PLAIN_METRICS
    if len(metrics) > 1 and "metrics" not in EXPERIMENTS[name].options:
        raise typer.BadParameter(f"{name} takes one metric")
    first = metrics[0] if metrics else Settings.metric
    settings = settings_of(
        Settings.k if k is None else k, first, p, smoothing, vote or Settings.vote, taught=False
    )
    try:
        options = Options(
            settings,
            chosen,
            standardise,
            pca,
            seed,
            samples,
            metrics,
            ks=(k,) if k and "k" in EXPERIMENTS[name].varies else tuple(range(1, max_k + 1)),
            votes=(vote,) if vote else tuple(VOTES),
            folds=folds,
            split=split,
            keep=keep,
            min_max=min_max,
            label=label,
        )
        if plot:
            format_of(plot)
    except InputError as error:
        raise typer.BadParameter(str(error)) from error
    _carry_out(name, path, options, train, Path(out) if out else None, csv, plot, force, as_json)


def _names(values: list[str] | None) -> tuple[str, ...]:
    words = " ".join(values or []).lower().replace(",", " ").replace("+", " ").split()
    return tuple(dict.fromkeys(words))


def _carry_out(
    name: str,
    path: str,
    options: Options,
    train: str | None,
    out: Path | None,
    csv: Path | None,
    plot: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    from digitpad.store import write_csv

    # Asked before the long work, and not after it.
    overwrite = {
        file: with_consent(partial(_claim, file), force) for file in (out, csv, plot) if file
    }
    with failing_as(path, as_json):
        with progress_bar("Reading") as progress:
            study = prepare(name, path, options, train, progress)
        report_labels("training on", study.train.label_counts())
        report_labels("testing", study.test.label_counts())
        report_damage(study.damaged, as_json)
        with progress_bar(EXPERIMENTS[name].label) as progress:
            report = run(name, study, progress)
    if out:
        report.save_exemplars(out, overwrite[out])
        warn(f"saved {out}; use it with --train, or from the settings panel")
    if csv:
        write_csv(csv, report.table.rows(), overwrite[csv])
    _say(report, as_json)
    if plot:
        first, *others = report.figures()
        first.save(plot, overwrite[plot])
        for figure in others:
            beside = plot.with_stem("-".join([plot.stem, *figure.title.lower().split()]))
            with_consent(partial(figure.save, beside), force)
            warn(f"also saved {beside}")
    raise typer.Exit(bool(study.damaged))


def _claim(file: Path, overwrite: bool) -> bool:
    from digitpad.store import AlreadyExists

    if file.is_dir():
        raise InputError(f"{file}: is a folder; name a file")
    if file.exists() and file.stat().st_size and not overwrite:
        raise AlreadyExists(f"{file} already exists")
    return overwrite


def _say(report: "Report", as_json: bool) -> None:
    if as_json:
        for record in report.records():
            say_json(record)
        return
    say(coloured(plain(report.headline), bold=True))
    for line in (*report.notes, report.settings_line(), ""):
        say(plain(line))
    say_table([column.heading for column in report.table.columns], report.table.cells())
