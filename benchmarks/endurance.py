"""Drive the window with seeded random actions, and watch its widgets and memory.

    python benchmarks/endurance.py [--actions 10000] [--seed 0]

It fails on an exception, a hang, a stale answer, a leaked widget or memory that keeps growing.
"""

import argparse
import faulthandler
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from digitpad_app.window.launch import hand_back_freed_memory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.endurance import User

LAPS = 10
SECONDS_TO_A_HANG = 900
MOST_GROWTH = 1.15
"""Of the peak, from half way to the end. By half way every tab and metric has been loaded."""


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def endure(folder, actions, seed):
    user, began, peaks = User(folder, seed), time.monotonic(), []
    print("| actions | windows opened | answers checked | widgets left | peak memory | time |")
    print("|---|---|---|---|---|---|")
    for _ in range(LAPS):
        faulthandler.dump_traceback_later(SECONDS_TO_A_HANG, exit=True)
        user.run(actions // LAPS)
        user.close()
        peaks.append(peak_megabytes())
        print(
            f"| {user.done.total():,} | {user.windows} | {user.done['check']} "
            f"| {len(QApplication.allWidgets())} | {peaks[-1]:.0f} MB "
            f"| {time.monotonic() - began:.0f} s |",
            flush=True,
        )
    if peaks[-1] > MOST_GROWTH * peaks[LAPS // 2 - 1]:
        sys.exit("memory keeps growing")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--actions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    faulthandler.enable()
    hand_back_freed_memory()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setQuitOnLastWindowClosed(False)
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as files:
        os.environ["DIGITPAD_HOME"] = home
        endure(Path(files), options.actions, options.seed)


if __name__ == "__main__":
    main()
