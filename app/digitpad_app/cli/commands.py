"""The table of commands, and what all of them do on failure."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from digitpad import InputError
from digitpad.errors import import_cause, system_cause
from digitpad_app.cli import collections, evaluate, exemplars, lab, open_window, predict
from digitpad_app.cli.options import examples
from digitpad_app.cli.output import warn

app = typer.Typer(
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"digitpad {version('digitpad')}")
        raise typer.Exit


@app.callback(
    invoke_without_command=True,
    epilog=examples(
        "digitpad",
        "digitpad predict photo.jpg",
        "digitpad read scans/ --csv numbers.csv",
        "digitpad evaluate digits.zip --k 3 --metric hamming",
        "digitpad teach 7 my-seven.png",
    ),
)
def digitpad(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Read handwritten digits by their nearest neighbours. With no command, open the pad."""
    if context.invoked_subcommand is None:
        open_window.open_pad(None)


for module in (open_window, predict, evaluate, exemplars, collections, lab):
    module.register(app)


def run(arguments: Sequence[str] | None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file name or a label may hold characters that the terminal's encoding lacks.
            stream.reconfigure(errors="backslashreplace")
            if not stream.isatty():
                # The same bytes on every system: Windows would write cp1252, and CSV as CR CR LF.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    if arguments is None and sys.platform == "win32":
        # Given arguments, Typer does not expand each as a pattern; see `expand_patterns`.
        arguments = list(map(os.path.expanduser, sys.argv[1:]))
    try:
        app(arguments, prog_name="digitpad")
    except InputError as error:
        warn(str(error))
    except MemoryError:
        warn("there is not enough memory for this input")
    except OSError as error:
        warn(import_cause(error) or f"{error.filename or 'the output'}: {system_cause(error)}")
    sys.exit(1)
