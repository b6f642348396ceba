"""Results go to standard output; progress and messages go to standard error."""

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from digitpad import InputError
from digitpad.progress import Progress
from digitpad_app.wording import plural

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_BAR_AFTER_SECONDS = 0.7
_LABELS_SHOWN = 20


def plain(text: str) -> str:
    """Users' text, without the control characters that a terminal would obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def coloured(text: str, colour: str | None = None, bold: bool = False) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not sys.stdout.isatty():
        return text
    from typer import style

    return style(text, fg=colour, bold=bold)


def say(line: str = "") -> None:
    # Flushed at once: a line is a promise ("taught"), and a closed pipe should stop the work.
    if "\x1b" in line:  # from `coloured` alone, since `plain` escapes users' text
        _print_in_colour(line)
    else:
        print(line, flush=True)


def _print_in_colour(line: str) -> None:
    """Through Rich, which also colours the classic Windows console, where escape codes show."""
    from rich.console import Console
    from rich.file_proxy import FileProxy
    from rich.text import Text

    if isinstance(sys.stdout, FileProxy):  # Rich's own, which prints above a progress bar
        print(line, flush=True)
    else:
        Console(soft_wrap=True).print(Text.from_ansi(line))


def say_json(record: Mapping[str, Any]) -> None:
    say(json.dumps(record))


def warn(message: str) -> None:
    print(f"digitpad: {plain(message)}", file=sys.stderr, flush=True)


def report_bad_file(file: str, message: str, as_json: bool) -> None:
    if as_json:
        say_json({"file": file, "error": message})
    warn(message)


def report_damage(messages: Iterable[str], as_json: bool) -> None:
    """Each message starts with a sample's name, and perhaps its line."""
    for message in messages:
        report_bad_file(re.split(r", line [0-9]+: |: ", message)[0], message, as_json)


@contextmanager
def failing_as(file: str, as_json: bool) -> Iterator[None]:
    """Give a program its `{"file", "error"}` line when a whole command's input is bad."""
    try:
        yield
    except InputError as error:
        report_bad_file(file, str(error), as_json)
        raise SystemExit(1) from error


def report_labels(what: str, counts: Mapping[str, int]) -> None:
    """Shown before a set is used, so that a wrong guess at its labels is seen at once."""
    shown = [f"{label} ({count:,})" for label, count in list(counts.items())[:_LABELS_SHOWN]]
    more = f" and {len(counts) - len(shown):,} more" if len(counts) > len(shown) else ""
    warn(f"{what}: {plural(sum(counts.values()), 'sample')} labelled {', '.join(shown)}{more}")


def say_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column to the left, the others to the right. No cell is cut or read as markup."""
    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, (first, *others) in enumerate(lines):
        line = "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]).rstrip()
        say(line if number else coloured(line, bold=True))


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar that appears on a terminal once the work has proved long. A total of 0 is unknown."""
    due = time.monotonic() + _BAR_AFTER_SECONDS
    on_terminal = sys.stderr.isatty()
    show: Progress | None = None
    with ExitStack() as stack:

        def progress(done: int, total: int) -> None:
            nonlocal show
            if show is None and on_terminal and time.monotonic() > due:
                show = stack.enter_context(_rich_bar(description))
            if show is not None:
                show(done, total)

        yield progress


@contextmanager
def _rich_bar(description: str) -> Iterator[Progress]:
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True, markup=False, highlight=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(plain(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
