"""Alternating runs, whole processes and Markdown tables."""

import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

BENCHMARKS = Path(__file__).parents[1]
DIGITPAD = ("-m", "digitpad_app")
RACE_HEADER = ["work", "digitpad", "beside", "its time", "ratio", "target"]

# Thread pools spin for a while after a call, which would slow whoever runs next.
_PAUSE_SECONDS = 0.1


def alternate(contenders, repeats):
    """Call each in turn, `repeats` times over. Returns their median seconds and last results."""
    seconds, results = [[] for _ in contenders], [None] * len(contenders)
    for _ in range(repeats):
        for place, contender in enumerate(contenders):
            time.sleep(_PAUSE_SECONDS)
            started = time.perf_counter()
            results[place] = contender()
            seconds[place].append(time.perf_counter() - started)
    return [statistics.median(times) for times in seconds], results


@dataclass(frozen=True)
class Finished:
    began: float
    """By `time.time`, so that a process can say how long after its launch something happened."""
    seconds: float
    megabytes: float
    output: str

    @property
    def records(self):
        return [json.loads(line) for line in self.output.splitlines()]


def run_python(*arguments, **environment):
    """Run Python to its end, and return its wall time, peak memory and standard output."""
    watcher = BENCHMARKS / "timing" / "probes" / "watch.py"
    command = [sys.executable, "-I", watcher, sys.executable, *map(str, arguments)]
    report = subprocess.check_output(command, cwd=BENCHMARKS, env=os.environ | environment)
    return Finished(**json.loads(report))


def alternate_processes(commands, repeats):
    """Each command's runs, taken in turn."""
    rounds = [[run_python(*command) for command in commands] for _ in range(repeats)]
    return list(zip(*rounds, strict=True))


def duration(seconds):
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    value = seconds / size
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}"


def against(target, met):
    return f"{target}, {'met' if met else '**missed**'}"


def race_row(work, ours, peer, theirs, target):
    """`target` is the least ratio of the peer's time to ours, or None."""
    goal = against(f"{target}x", theirs / ours >= target) if target else ""
    return [work, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}x", goal]


def table(title, header, rows):
    """Print each row as soon as it is measured."""
    print(f"### {title}\n")
    for lines in ([header, ["---"] * len(header)], rows):
        for cells in lines:
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()
