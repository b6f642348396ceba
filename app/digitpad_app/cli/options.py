"""The options that several commands share."""

import glob
import sys
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from digitpad import InputError
from digitpad.datasets import natural_order
from digitpad.features import METRICS
from digitpad.recognition import MAX_SMOOTHING, Settings
from digitpad.search import VOTES
from digitpad.store import AlreadyExists


def examples(*commands: str) -> str:
    """An epilog for `--help`, which keeps its lines as they are."""
    return "\b\nExamples:\n" + "\n".join(f"  {command}" for command in commands)


def one_of(choices: Iterable[str], *names: str, help: str, **more: Any) -> Any:
    """An option that takes one word of a table, in any letter case, and completes it."""
    words = list(choices)

    def check(value: str | None) -> str | None:
        if value is not None and value.lower() not in words:
            raise typer.BadParameter(f"choose from {', '.join(words)}, not {value!r}")
        return value and value.lower()

    def complete(incomplete: str) -> list[str]:
        return [word for word in words if word.startswith(incomplete)]

    return typer.Option(
        *names,
        help=f"{help}: {', '.join(words)}.",
        metavar="NAME",
        callback=check,
        autocompletion=complete,
        **more,
    )


def settings_of(
    k: int, metric: str, p: float, smoothing: float, vote: str, taught: bool
) -> Settings:
    """A value out of range is bad usage, with exit status 2."""
    try:
        return Settings(k, metric, p, smoothing, vote, taught)
    except InputError as error:
        raise typer.BadParameter(str(error)) from error


def require_consent(fact: str, verb: str) -> None:
    """Ask a person who is there, else refuse."""
    asked = sys.stdin is not None and sys.stdin.isatty()
    if not (asked and typer.confirm(f"{fact}. {verb.capitalize()} it?", err=True)):
        raise InputError(f"{fact}; add --force to {verb} it")


def with_consent[T](save: Callable[[bool], T], force: bool) -> T:
    """Call `save(overwrite)`; if the target exists, again once the user has agreed."""

    try:
        return save(force)
    except AlreadyExists as exists:
        require_consent(str(exists), "replace")
        return save(True)


def expand_patterns(names: list[str]) -> list[str]:
    """Windows' shells leave `*` and `?` to the program. Brackets are plain letters there."""
    if sys.platform == "win32":

        def matches(name: str) -> list[str]:
            found = glob.glob(name.replace("[", "[[]"), recursive=True)  # noqa: PTH207
            return sorted(found, key=natural_order)

        return [match for name in names for match in matches(name) or [name]]
    return names


Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE",
        help="Images and PDFs, or folders of them at any depth.",
        callback=expand_patterns,
    ),
]
SetPath = Annotated[
    str, typer.Argument(metavar="SET", help="A labelled set: a folder, an archive or one file.")
]
K = Annotated[int, typer.Option("--k", "-k", help="How many neighbours vote.")]
MetricName = Annotated[str, one_of(METRICS, "--metric", help="What makes two digits near")]
P = Annotated[float, typer.Option("--p", help="The power of the minkowski metric, 1 or more.")]
Smoothing = Annotated[
    float,
    typer.Option(
        "--smoothing",
        help=f"Blur in pixels, 0 to {MAX_SMOOTHING:g}, for "
        + ", ".join(name for name, metric in METRICS.items() if metric.uses_smoothing)
        + ".",
    ),
]
Vote = Annotated[str, one_of(VOTES, "--vote", help="How the neighbours are weighted")]
TrainSet = Annotated[
    str | None,
    typer.Option("--train", metavar="SET|builtin", help="The exemplars to compare with."),
]
Taught = Annotated[
    bool, typer.Option("--taught/--no-taught", help="Count the samples that you have taught.")
]
CollectionName = Annotated[
    str | None,
    typer.Option("--collection", "-c", metavar="NAME", help="Which collection of your samples."),
]
LabelColumn = Annotated[
    str | None,
    typer.Option("--label", metavar="COLUMN", help="A table's column of labels: a name or number."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Force = Annotated[
    bool, typer.Option("--force", "-f", help="Replace an existing file without asking.")
]
