"""`open`, and no command at all: the window."""

from pathlib import Path
from typing import Annotated

import typer

from digitpad import InputError
from digitpad_app.cli.display import run_window
from digitpad_app.cli.options import examples


def register(app: typer.Typer) -> None:
    app.command("open", epilog=examples("digitpad open photo.jpg", "digitpad open scans/"))(
        open_pad
    )


def open_pad(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="An image, or a folder of them.")
    ] = None,
) -> None:
    """Open the pad, with an image on it or a folder in its table."""
    path = None if file is None else Path(file)
    if path is not None and not path.exists():
        raise InputError(f"{file}: there is no such file or folder")
    run_window(path)
