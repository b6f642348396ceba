"""Run Windows programs on Linux, with the system's Wine or, if that is too old, Debian 13's."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from distribution.project import HERE, WORK, run, say

_OLDEST = 10
_PACKAGES = "wine,wine64,fonts-dejavu-core"
# For one command only, and every other path stays as it is.
_BORROW_SYSTEM = 'mount --bind "$0/etc" /etc && mount --bind "$0/usr" /usr && exec "$@"'
_SETTINGS = {
    "WINEDEBUG": "-all",
    # NumPy needs more of the C runtime than Wine has. Wine's debugger would turn a crash into
    # status 0. The rest would ask for downloads.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe,mscoree,mshtml,winemenubuilder.exe=",
    "LC_ALL": "C.UTF-8",
}


def command(program: str = "wine") -> list[str]:
    return [*_wrapper(), program]


@cache
def _wrapper() -> tuple[str, ...]:
    version = shutil.which("wine") and re.search(r"\d+", run("wine", "--version"))
    if version and int(version[0]) >= _OLDEST:
        return ()
    if os.geteuid():
        sys.exit(f"Install Wine {_OLDEST} or later, or run this as root to use Debian 13's.")
    root = WORK / "debian/wine"
    if not (root / "usr/lib/wine").exists() or (root / "debootstrap").exists():
        say("making a Debian root with Wine")
        shutil.rmtree(root, ignore_errors=True)
        root.mkdir(parents=True)
        run("debootstrap", "--variant=minbase", f"--include={_PACKAGES}", "trixie", root)
    return "unshare", "--mount", "sh", "-c", _BORROW_SYSTEM, str(root)


@contextmanager
def running(prefix: Path, inherited: dict[str, str]) -> Iterator[dict[str, str]]:
    """Start Wine in a prefix, and stop it afterwards. Yields the variables for its programs."""
    variables = inherited | _SETTINGS | {"WINEPREFIX": str(prefix)}
    variables.pop("DISPLAY", None)
    ready = prefix / "ready"
    if not ready.exists():  # Wine cannot finish a prefix that was interrupted
        shutil.rmtree(prefix, ignore_errors=True)
        prefix.mkdir(parents=True)
    # Wine's services inherit the first program's output, and a pipe would never close.
    quietly = "sh", "-c", 'exec "$@" >/dev/null 2>&1', "sh"
    run(*quietly, *command("wineserver"), "--persistent", env=variables)
    try:
        run(*quietly, *command(), "winecfg", "-v", "win10", env=variables)
        icu = prefix / "drive_c/windows/system32/icuuc.dll"
        if not icu.exists():
            run("ld", "-m", "i386pep", "--shared", "--entry=0", HERE / "icuuc.def", "-o", icu)
        ready.touch()
        yield variables
    finally:
        run(*command("wineserver"), "--kill", env=variables)
