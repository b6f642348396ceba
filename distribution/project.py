"""The checkout, and where the tools keep their work."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYPROJECT = ROOT / "pyproject.toml"
PROJECT: dict[str, Any] = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
VERSION: str = PROJECT["version"]
WORK = Path(os.environ.get("DIGITPAD_BUILD", ROOT / "build")).resolve()
"""Holds the Pythons, Wine prefixes and Debian roots, which later runs use again."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path, **options: Any) -> str:
    """Return a command's output. If it fails, end the program with what it printed."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            **options,
        )
    except FileNotFoundError:
        sys.exit(f"{command[0]} was not found; docs/downloads.md lists what is needed")
    if done.returncode:
        words = " ".join(map(str, command))
        sys.exit(f"{done.stdout}{done.stderr}\nStatus {done.returncode} from: {words}")
    return str(done.stdout)
