"""The systems that a download is built for, and how their programs run on this one."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from distribution.project import HERE, VERSION, WORK, run

# Python 3.12 needs a call that Wine 8 lacks, and a download should be what was tried.
PYTHON = "3.11"
OLDEST_MACOS = "13.0"


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    wheel_platform: str
    suffix: str
    processors: tuple[str, ...] = ("x86-64-v3", "x86-64-v2")
    """LLVM's names for those that get compiled kernels."""
    conda_packages: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    interpreter: str = f"bin/python{PYTHON}"
    library: str = f"lib/python{PYTHON}"

    @property
    def site_packages(self) -> str:
        return f"{self.library}/site-packages"

    @property
    def file_name(self) -> str:
        return f"digitpad-{VERSION}-{self.name}{self.suffix}"

    @property
    def under_wine(self) -> bool:
        return self is WINDOWS and sys.platform != "win32"

    def path(self, path: Path) -> str:
        """An absolute path as the target's programs write it."""
        return "Z:" + str(path).replace("/", "\\") if self.under_wine else str(path)

    def command(self, program: str | Path, *arguments: str | Path) -> list[str]:
        words = [self.path(word) if isinstance(word, Path) else word for word in arguments]
        return [*(["wine"] if self.under_wine else []), str(program), *words]

    @contextmanager
    def environment(self, prefix: Path = WORK / "wine") -> Iterator[dict[str, str]]:
        """The variables to run the target's programs with. Wine is stopped afterwards."""
        variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "NUMBA_", "DIGITPAD_", "QT_"))
        }
        if not self.under_wine:
            yield variables
            return
        variables.pop("DISPLAY", None)
        variables |= {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # NumPy needs more of the C runtime than Wine has. Wine's debugger would turn a
            # crash into status 0. The rest would ask for downloads.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe,mscoree,mshtml,winemenubuilder.exe=",
            "LC_ALL": "C.UTF-8",
        }
        ready = prefix / "ready"
        if not ready.exists():  # Wine cannot finish a prefix that was interrupted
            shutil.rmtree(prefix, ignore_errors=True)
            prefix.mkdir(parents=True)
        # Wine's services inherit the first program's output, and a pipe would never close.
        quiet = 'exec "$@" >/dev/null 2>&1'
        run("sh", "-c", quiet, "sh", "wineserver", "--persistent", env=variables)
        try:
            run("sh", "-c", quiet, "sh", "wine", "winecfg", "-v", "win10", env=variables)
            forwarder = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
            exports = HERE / "bcryptprimitives.def"
            run("ld", "-m", "i386pep", "--shared", "--entry=0", exports, "-o", forwarder)
            ready.touch()
            yield variables
        finally:
            run("wineserver", "--kill", env=variables)


WINDOWS = Target(
    "windows-x64",
    "win-64",
    "x86_64-pc-windows-msvc",
    "-setup.exe",
    constraints=("PySide6-Essentials<6.9",),  # the newest that loads under Wine 8
    interpreter="python.exe",
    library="Lib",
)
LINUX = Target(
    "linux-x64",
    "linux-64",
    "x86_64-manylinux_2_34",
    ".tar.xz",
    # Qt needs these on X11, and desktops often lack them.
    conda_packages=("xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm"),
)
MACOS = (
    Target("macos-arm64", "osx-arm64", "aarch64-apple-darwin", ".dmg", ("apple-m1",))
    if platform.machine() == "arm64"
    else Target("macos-x64", "osx-64", "x86_64-apple-darwin", ".dmg")
)
TARGETS = {"windows": WINDOWS, "linux": LINUX, "macos": MACOS}
