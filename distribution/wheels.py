"""Check that installing needs no compiler, on every platform and Python that digitpad claims."""

import os
import subprocess
import sys

from distribution.project import PROJECT, PYPROJECT
from distribution.targets import OLDEST_MACOS

PYTHONS = [
    classifier.rpartition(" ")[2]
    for classifier in PROJECT["classifiers"]
    if classifier.startswith("Programming Language :: Python :: 3.")
]
PLATFORMS = {
    "Windows, x64": "x86_64-pc-windows-msvc",
    "macOS, Apple silicon": "aarch64-apple-darwin",
    "macOS, Intel": "x86_64-apple-darwin",
    "Linux, x64": "x86_64-manylinux_2_34",
    "Linux, Arm": "aarch64-manylinux_2_39",
}
# numba's last wheels for Intel Macs are for Python 3.13.
NEWEST_PYTHON = {"macOS, Intel": "3.13"}


def resolve(platform: str, python: str, *options: str) -> set[str]:
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", str(PYPROJECT)]
    target = ["--extra=test", f"--python-platform={platform}", f"--python-version={python}"]
    done = subprocess.run(
        [*command, *target, *options],
        capture_output=True,
        text=True,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )
    if done.returncode:
        raise LookupError(done.stderr.strip()[-600:])
    return set(done.stdout.split())


def problem(platform: str, python: str) -> str | None:
    # That some set of wheels exists is not enough: pip takes the newest version allowed, even if
    # it must compile it. So both resolutions have to agree.
    try:
        wheels = resolve(platform, python, "--only-binary=:all:")
        newest = resolve(platform, python)
    except LookupError as error:
        return str(error)
    if newest == wheels:
        return None
    taken, available = (", ".join(sorted(pins)) for pins in (newest - wheels, wheels - newest))
    return f"pip would take {taken}, but the wheels are {available}"


def main() -> None:
    failed = False
    for name, platform in PLATFORMS.items():
        for python in PYTHONS[: PYTHONS.index(NEWEST_PYTHON.get(name, PYTHONS[-1])) + 1]:
            found = problem(platform, python)
            print(f"{name}, Python {python}: {found or 'all wheels'}", flush=True)
            failed |= found is not None
    sys.exit(failed)


if __name__ == "__main__":
    main()
