"""Feed every parser damaged files under a memory cap and a time cap (Linux).

    python benchmarks/mutate_files.py [--mutants 3000] [--first-seed 0]

Each must give a result or a one-line refusal. Exits with 1, and names the seeds, if one does not.
"""

import argparse
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.files import write
from support.mutation import originals, try_mutant

EXTRA_MEGABYTES = 300
CPU_SECONDS = 2


class TooSlow(BaseException):
    """Not an Exception, so that no reader mistakes it for damage."""


def interrupt(*_: object) -> None:
    raise TooSlow


def cap_memory() -> None:
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + EXTRA_MEGABYTES * 10**6,) * 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mutants", type=int, default=3000, help="for each parser")
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    inputs = originals()
    for contents, read in inputs.values():
        # Kernels compile and libraries load before the caps apply.
        with tempfile.TemporaryDirectory() as folder:
            read(write(Path(folder), contents))
    cap_memory()
    signal.signal(signal.SIGPROF, interrupt)

    failures = 0
    print("| parser | read | refused | failed | slowest, ms |\n|---|---|---|---|---|")
    for name, original in inputs.items():
        outcomes: Counter[bool | None] = Counter()
        slowest = 0.0
        with tempfile.TemporaryDirectory() as folder:
            for seed in range(options.first_seed, options.first_seed + options.mutants):
                started = time.process_time()
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
                try:
                    outcomes[try_mutant(original, seed, Path(folder))] += 1
                except (Exception, TooSlow) as error:
                    outcomes[None] += 1
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    print(f"{name}, seed {seed}: {error!r} in {place.name}", file=sys.stderr)
                signal.setitimer(signal.ITIMER_PROF, 0)
                slowest = max(slowest, time.process_time() - started)
        failures += outcomes[None]
        cells = [name, outcomes[True], outcomes[False], outcomes[None], round(slowest * 1000)]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
