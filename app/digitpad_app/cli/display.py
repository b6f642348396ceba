"""Start Qt, or say what it lacks. Left to itself, Qt aborts the process with a core dump.

Run as a module, it prints the Debian packages that are missing, for `scripts/setup`.
"""

import ctypes
import os
import sys
from pathlib import Path
from typing import NoReturn

from digitpad_app.cli.output import warn

_DEBIAN_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_WITHOUT_A_WINDOW = "`digitpad predict FILE` and the other commands need no window"


def missing_packages() -> list[str]:
    if sys.platform != "linux":
        return []
    return [package for library, package in _DEBIAN_PACKAGES.items() if not _loads(library)]


def run_window(path: Path | None) -> NoReturn:
    _start_qt()
    from digitpad_app.window.launch import launch

    sys.exit(launch(path))


def _start_qt() -> None:
    """Create the application. The checks run only after a failure, so they cost no time."""
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        warn(_diagnosis(str(error)))
        sys.exit(1)
    complaints: list[str] = []

    def listen(kind: QtMsgType, _: object, message: str) -> None:
        complaints.append(message)
        if kind == QtMsgType.QtFatalMsg:
            warn(_diagnosis(complaints[0].partition("\n")[0]))
            # Qt aborts as soon as this handler returns, even by an exception.
            os._exit(1)

    if QApplication.instance() is None:
        qInstallMessageHandler(listen)
        QApplication(["digitpad"])
        qInstallMessageHandler(None)
    for complaint in complaints:
        print(complaint, file=sys.stderr)


def _diagnosis(complaint: str) -> str:
    causes = []
    if missing := missing_packages():
        causes.append(
            "Qt's system libraries are missing. On Debian or Ubuntu, run: "
            f"sudo apt-get install {' '.join(missing)}"
        )
    displays = [
        f"{name}={os.environ[name]}"
        for name in ("DISPLAY", "WAYLAND_DISPLAY")
        if os.environ.get(name)
    ]
    if sys.platform == "linux" and not displays:
        causes.append(
            "there is no display (DISPLAY and WAYLAND_DISPLAY are not set). "
            "Run it on a desktop, or connect with `ssh -X`"
        )
    elif not causes and displays and "display" in complaint.lower():
        causes.append(
            f"the display at {' or '.join(displays)} does not answer. "
            "Run it on a desktop, or connect again with `ssh -X`"
        )
    cause = "; also, ".join(causes) or f"Qt says: {complaint.rstrip('. ')}"
    return f"cannot open the window: {cause} ({_WITHOUT_A_WINDOW})"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    print(*missing_packages())
