"""The window: launch, pen to answer, memory, and the playground."""

import json
import os
import shutil
import tempfile
from itertools import starmap
from pathlib import Path
from statistics import median

import numpy as np

import digitpad
from digitpad.datasets.open import open_dataset
from digitpad.features.metrics import METRICS
from digitpad.store.samples import FILE_NAME, Store
from timing.harness import (
    RACE_HEADER,
    against,
    alternate_processes,
    duration,
    race_row,
    run_python,
    table,
)

_FRAME = 1 / 60
_MEGABYTES = 1000
_WITHIN_ONE_FRAME = ("learned", "hamming", "jaccard", "cosine")
_WRITTEN, _TAUGHT = 20, 30
_LAUNCH = "-m", "timing.probes.launch"


def launch(options):
    def until(event, runs):
        return median(run.records[0][event] - run.began for run in runs)

    def stages(name, runs):
        stall = median(run.records[0]["longest_stall"] for run in runs)
        return [name, *map(duration, (until("ink", runs), until("answer", runs), stall))]

    run_python(*_LAUNCH)  # compiles the kernels, if need be
    commands = _LAUNCH, ("-m", "timing.probes.bare_window")
    ours, bare = alternate_processes(commands, 2 * options.repeats + 1)
    work, peer = "launch until the pad shows ink", "a PySide6 window with one pyqtgraph plot"
    table(
        "Launch", RACE_HEADER, [race_row(work, until("ink", ours), peer, until("shown", bare), 1)]
    )
    with tempfile.TemporaryDirectory() as folder:  # a copy of the engine, without its kernels
        engine = Path(digitpad.__file__).parent
        shutil.copytree(engine, Path(folder, engine.name), ignore=shutil.ignore_patterns("*.nbc"))
        paths = os.pathsep.join([folder, str(Path(__file__).parents[1])])
        first = run_python(*_LAUNCH, PYTHONPATH=paths, DIGITPAD_HOME=folder, NUMBA_CACHE_DIR="")
    header = ["launch", "first ink", "first answer", "longest wait for ink between them"]
    table("Getting ready", header, [stages("the first ever", [first]), stages("later", ours)])


def _pen_path(strokes):
    """In the middle of the pad."""
    low, high = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
    scale = 280 / (high - low).max()
    return [((stroke - (low + high) / 2) * scale + (320, 240)).tolist() for stroke in strokes]


def _as_number(digits):
    """Side by side across the pad."""
    step = 640 / len(digits)
    return [
        ((np.array(stroke) - (320, 240)) * 0.4 + ((place + 0.5) * step, 240)).tolist()
        for place, strokes in enumerate(digits)
        for stroke in strokes
    ]


def pen(options):
    tablet = open_dataset(options.data / "pendigits" / "pendigits-orig.tra")
    paths = [_pen_path(trace.strokes) for trace in tablet.pictures[:_WRITTEN]]
    taught = tablet.take(range(_WRITTEN, _WRITTEN + _TAUGHT))

    def row(metric, paths=paths, remark=""):
        with tempfile.TemporaryDirectory() as home:  # the window remembers its settings
            for label, bitmap in zip(taught.labels.tolist(), taught.bitmaps(), strict=True):
                Store(Path(home, FILE_NAME)).add(label, bitmap)
            (digits := Path(home, "digits.json")).write_text(json.dumps(paths))
            run = run_python("-m", "timing.probes.pen", metric, digits, DIGITPAD_HOME=home)
        (waits,) = run.records
        answer, ink = (np.percentile(waits[name], 95) for name in ("answer", "ink"))
        frames = 1 if metric in _WITHIN_ONE_FRAME else 6
        return [
            f"`{metric}`{remark}",
            duration(answer),
            against(duration(frames * _FRAME), answer <= frames * _FRAME),
            duration(ink),
            duration(waits["ready"]),
            duration(waits["longest_stall"]),
            f"{run.megabytes:.0f} MB",
            against(f"{_MEGABYTES} MB", run.megabytes < _MEGABYTES),
        ]

    header = [
        "metric",
        "pen to answer",
        "target",
        "pen to ink",
        "change to this metric",
        "longest wait for ink meanwhile",
        "peak memory",
        "target",
    ]
    title = f"The pad at k = 50, {_TAUGHT} taught samples, 125 events a second: 95th percentiles"
    numbers = [_as_number(paths[start : start + 5]) for start in range(0, _WRITTEN, 5)]
    runs = [("learned", numbers, ", five digits a number"), *((metric,) for metric in METRICS)]
    table(title, header, starmap(row, runs))


def tabs(options):
    def rows(metric):
        with tempfile.TemporaryDirectory() as home:
            run = run_python("-m", "timing.probes.tabs", metric, DIGITPAD_HOME=home)
        for step in run.records:
            memory = (f"{step[name]:.0f} MB" for name in ("held", "peak"))
            yield [f"`{metric}`", step["tab"], duration(step["seconds"]), *memory]

    list(rows("learned"))  # compiles the kernels, if need be
    header = ["metric", "tab", "until it is filled", "memory then", "peak so far"]
    title = f"Each tab in turn, in one window (target: {_MEGABYTES} MB)"
    table(title, header, (row for metric in ("learned", "manhattan") for row in rows(metric)))


def playground(options):
    print(f"### Playground, redraw while dragging k (target: {duration(2 * _FRAME)})\n")
    print(run_python("lab.py", "playground").output, end="")
