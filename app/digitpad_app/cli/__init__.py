"""The command line. Commands import the engine when they run, so that `--help` is quick."""

import sys
from collections.abc import Sequence
from typing import NoReturn

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    try:
        # Imported here, so that Ctrl-C is quiet from the first moment.
        from digitpad_app.cli.commands import run

        run(arguments)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
