"""The command line. Commands import the engine when they run, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from digitpad.errors import import_cause

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if arguments is None:
        # Importing numba makes many objects that live to the end. Searching them for cycles, on
        # the way in and again on the way out, is a tenth of a short run.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    try:
        # Imported here, so that Ctrl-C is quiet from the first moment.
        if arguments is None and len(sys.argv) == 1 and "_DIGITPAD_COMPLETE" not in os.environ:
            # With nothing to parse, the pad need not wait for the commands to be built.
            from digitpad_app.cli.display import run_window

            run_window(None)
        from digitpad_app.cli.commands import run

        run(arguments)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if not (cause := import_cause(error)):
            raise
        print(f"digitpad: {cause}", file=sys.stderr)
        sys.exit(1)
