"""Drive the window with seeded random actions, and watch its widgets and memory.

    python benchmarks/endurance.py [--actions 10000] [--seed 0]

It fails on an exception, a hang, a stale answer, a leaked widget or memory that keeps growing.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from timing.probes.memory import peak_megabytes, resting_megabytes

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.endurance import User

LAPS = 10
SECONDS_TO_A_HANG = 900
MOST_GROWTH = 1.15
"""Of the memory at rest, from the first half of the laps to the second.

The peak says little about leaks: it depends on which jobs happen to run at once. What is at rest
also varies with the last metric used, so the least of each half is compared.
"""


def endure(folder, actions, seed):
    user, began, resting = User(folder, seed), time.monotonic(), []
    print("| actions | windows opened | answers checked | widgets left | at rest | peak | time |")
    print("|---|---|---|---|---|---|---|")
    for _ in range(LAPS):
        faulthandler.dump_traceback_later(SECONDS_TO_A_HANG, exit=True)
        user.run(actions // LAPS)
        user.close()
        resting.append(resting_megabytes())
        print(
            f"| {user.done.total():,} | {user.windows} | {user.done['check']} "
            f"| {len(QApplication.allWidgets())} | {resting[-1]:.0f} MB "
            f"| {peak_megabytes():.0f} MB | {time.monotonic() - began:.0f} s |",
            flush=True,
        )
    if min(resting[LAPS // 2 :]) > MOST_GROWTH * min(resting[: LAPS // 2]):
        sys.exit("memory keeps growing")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--actions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    faulthandler.enable()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setQuitOnLastWindowClosed(False)
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as files:
        os.environ["DIGITPAD_HOME"] = home
        endure(Path(files), options.actions, options.seed)


if __name__ == "__main__":
    main()
