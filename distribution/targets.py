"""The systems that a download is built for, and how their programs run on this one."""

import os
import platform
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from distribution import wine
from distribution.project import VERSION, WORK

OLDEST_MACOS = "13.0"


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    wheel_platform: str
    suffix: str
    python: str
    """The newest that both conda-forge and numba build for it."""
    processors: tuple[str, ...] = ("x86-64-v3", "x86-64-v2")
    """LLVM's names for those that get compiled kernels."""
    conda_packages: tuple[str, ...] = ()

    @property
    def interpreter(self) -> str:
        return "python.exe" if self is WINDOWS else "bin/python3"

    @property
    def library(self) -> str:
        return "Lib" if self is WINDOWS else f"lib/python{self.python}"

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
        return [*(wine.command() if self.under_wine else []), str(program), *words]

    def environment(self, prefix: Path = WORK / "wine") -> AbstractContextManager[dict[str, str]]:
        """The variables to run the target's programs with. Wine is stopped afterwards."""
        variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "NUMBA_", "DIGITPAD_", "QT_"))
        }
        return wine.running(prefix, variables) if self.under_wine else nullcontext(variables)


WINDOWS = Target("windows-x64", "win-64", "x86_64-pc-windows-msvc", "-setup.exe", "3.14")
LINUX = Target(
    "linux-x64",
    "linux-64",
    "x86_64-manylinux_2_34",
    ".tar.xz",
    "3.15",
    # Qt needs these on X11, and desktops often lack them.
    conda_packages=("xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm"),
)
MACOS = (
    Target("macos-arm64", "osx-arm64", "aarch64-apple-darwin", ".dmg", "3.14", ("apple-m1",))
    if platform.machine() == "arm64"
    else Target("macos-x64", "osx-64", "x86_64-apple-darwin", ".dmg", "3.13")
)
TARGETS = {"windows": WINDOWS, "linux": LINUX, "macos": MACOS}
