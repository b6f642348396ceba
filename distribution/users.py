"""A new user's account on each system: how a download gets in, runs, and goes again."""

import os
import shutil
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from contextlib import ExitStack
from pathlib import Path

from distribution.project import VERSION, WORK, run, say
from distribution.targets import LINUX, MACOS, WINDOWS, Target

NAME = "Zoë Müller"
"""With a space and accents, since those break careless paths."""


class User(ABC):
    target: Target
    work: Path
    """The folder in which commands run."""
    program: Path
    """The installed bundle."""
    command: Path
    menu_entry: Path
    samples: Path
    qt_platform: tuple[str, ...] = ()

    @abstractmethod
    def __init__(self, cleanup: ExitStack) -> None: ...

    @abstractmethod
    def run(self, *command: str | Path) -> str: ...

    @abstractmethod
    def install(self, download: Path) -> None: ...

    @abstractmethod
    def uninstall(self) -> None: ...

    def start_desktop(self) -> None:  # noqa: B027 (most systems always have one)
        """Called before the first window opens."""

    def finds_command(self) -> bool:
        """Whether a new terminal would."""
        return self.command.exists()

    def python(self, *arguments: str | Path) -> str:
        return self.run(self.program / "python" / self.target.interpreter, "-I", *arguments)


class WindowsUser(User):
    """In a new Wine prefix; or on Windows itself, in an account that has never used digitpad."""

    target = WINDOWS

    def __init__(self, cleanup: ExitStack) -> None:
        prefix = _emptied(WORK / "wine-for-trial")
        if WINDOWS.under_wine:
            os.environ["USER"] = NAME
            self.qt_platform = ("offscreen",)
        self.variables = cleanup.enter_context(WINDOWS.environment(prefix))
        home = prefix / "drive_c/users" / NAME if WINDOWS.under_wine else Path.home()
        self.work = _emptied(prefix / "work")
        self.program = home / "AppData/Local/Programs/digitpad"
        self.command = self.program / "bin/digitpad.exe"
        menu = home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        self.menu_entry = menu / "digitpad.lnk"
        self.samples = home / "AppData/Local/digitpad/samples.sqlite"
        if self.samples.exists() or self.program.exists():
            sys.exit("This account uses digitpad, and the trial would change it.")

    def run(self, *command: str | Path) -> str:
        return run(*WINDOWS.command(*command), cwd=self.work, env=self.variables)

    def install(self, download: Path) -> None:
        self.run(download, "/S")

    def finds_command(self) -> bool:
        return r"\Programs\digitpad\bin" in self.run("reg", "query", r"HKCU\Environment")

    def uninstall(self) -> None:
        self.run(self.program / "uninstall.exe", "/S")
        for _ in range(120):  # it hands over to a copy of itself, and returns at once
            if not self.program.exists():
                break
            time.sleep(1)


class LinuxUser(User):
    """Without privileges, in a Debian root that has no Python, and at first no desktop either."""

    target = LINUX
    _ID = "1000"
    _DESKTOP = (
        "libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-randr0 libxcb-render0 "
        "libxcb-shape0 libxkbcommon-x11-0 fonts-dejavu-core"
    )

    def __init__(self, cleanup: ExitStack) -> None:
        if os.geteuid():
            sys.exit("Entering a clean root needs root: run this through sudo.")
        self._cleanup, self._display = cleanup, ""
        bare, self._desktop = WORK / "debian/bare", WORK / "debian/desktop"
        if not self._desktop.exists():
            self._make_roots(bare)
        for root in (bare, self._desktop):
            assert not list(root.glob("usr/bin/python*")), f"{root} has a Python"
            _emptied(root / "home")
        self._move_to(bare)
        self.work.mkdir(parents=True)
        run("chown", "-R", self._ID, self._home)

    def _make_roots(self, bare: Path) -> None:
        say("making a Debian root")
        if not (bare / "etc/debian_version").exists() or (bare / "debootstrap").exists():
            run("debootstrap", "--variant=minbase", "bookworm", _emptied(bare))
        unfinished = _emptied(bare.with_name("unfinished"))
        run("cp", "-aT", bare, unfinished)
        apt = ("chroot", unfinished, "apt-get", "--yes", "--no-install-recommends")
        run(*apt, "update")
        run(*apt, "install", *self._DESKTOP.split())
        unfinished.rename(self._desktop)

    def _move_to(self, root: Path) -> None:
        self._root, self._home = root, root / "home" / NAME
        self.work = self._home / "work"
        local = self._home / ".local"
        self.program, self.command = local / "lib/digitpad", local / "bin/digitpad"
        self.menu_entry = local / "share/applications/digitpad.desktop"
        self.samples = local / "share/digitpad/samples.sqlite"

    def _inside(self, word: str | Path) -> str:
        return f"/{word.relative_to(self._root)}" if isinstance(word, Path) else word

    def run(self, *command: str | Path) -> str:
        return run(
            *("unshare", "--pid", "--fork", "--mount-proc", "--root", self._root),
            *("--setuid", self._ID, "--setgid", self._ID, "--wd", self._inside(self.work)),
            *("env", "-i", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", f"DISPLAY={self._display}"),
            *(f"HOME={self._inside(self._home)}", *map(self._inside, command)),
        )

    def install(self, download: Path) -> None:
        # Unpacked by root, so this copy also shows that a read-only one runs.
        unpacked = _emptied(self._home / "Downloads")
        run("tar", "--extract", "--file", download, "--directory", unpacked)
        folder = unpacked / f"digitpad-{VERSION}"
        if (self.work / "seven.png").exists():
            self.run(folder / "digitpad", "predict", "seven.png", "--metric", "hamming")
        self.run(folder / "install")
        shutil.rmtree(unpacked)

    def start_desktop(self) -> None:
        self._home.rename(self._desktop / "home" / NAME)
        self._move_to(self._desktop)
        options = ["-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"]
        server = subprocess.Popen(["Xvfb", *options], stdout=subprocess.PIPE, text=True)
        self._cleanup.callback(server.terminate)
        assert server.stdout
        self._display = f":{server.stdout.readline().strip()}"

    def finds_command(self) -> bool:
        return self.command.is_symlink()  # its target is a path inside the root

    def uninstall(self) -> None:
        self.run(self.program / "uninstall")


class MacUser(User):
    """With a home folder of its own."""

    target = MACOS

    def __init__(self, cleanup: ExitStack) -> None:
        home = _emptied(WORK / "trial" / NAME)
        self.variables = cleanup.enter_context(MACOS.environment()) | {"HOME": str(home)}
        self.work = _emptied(home / "work")
        self.menu_entry = home / "Applications/digitpad.app"
        self.program = self.menu_entry / "Contents/Resources"
        self.command = self.menu_entry / "Contents/MacOS/digitpad"
        self.samples = home / "Library/Application Support/digitpad/samples.sqlite"

    def run(self, *command: str | Path) -> str:
        return run(*command, cwd=self.work, env=self.variables)

    def install(self, download: Path) -> None:
        volume = WORK / "trial/volume"
        run("hdiutil", "attach", "-nobrowse", "-mountpoint", volume, download)
        try:
            run("ditto", volume / "digitpad.app", _emptied(self.menu_entry))
        finally:
            run("hdiutil", "detach", volume)

    def uninstall(self) -> None:
        shutil.rmtree(self.menu_entry)


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


USERS: dict[str, type[User]] = {"windows": WindowsUser, "linux": LinuxUser, "macos": MacUser}
