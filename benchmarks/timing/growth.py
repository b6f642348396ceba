"""Time and peak memory as the exemplars, or a batch of files, grow tenfold."""

import csv
import tempfile
from pathlib import Path

import numpy as np

from digitpad.bitmap.bits import pack, unpack
from digitpad.datasets.named import builtin
from timing.handwriting import vectors, write_images
from timing.harness import DIGITPAD, duration, run_python, table

_QUERIES = 1000


def _grown(metric, exemplars, count):
    """`count` distinct exemplars: the real ones, then copies that are shifted or jittered."""
    rng = np.random.default_rng(0)
    real = rng.permutation(exemplars)
    copies = [real]
    for copy in range(1, -(-count // len(real))):
        if metric == "hamming":
            copies.append(pack(np.roll(unpack(real), divmod(copy, 4), axis=(1, 2))))
        else:
            jittered = real + rng.integers(-3, 4, real.shape, np.int16)
            copies.append(jittered.clip(-127, 127).astype(np.int8))
    return np.vstack(copies)[:count]


def exemplars(options):
    def rows(folder):
        for metric, distance in (("learned", "euclidean"), ("hamming", "hamming")):
            real, queries = vectors(options.data, metric)
            np.save(folder / "queries.npy", queries[:_QUERIES])
            for count in (10_000, 100_000, 1_000_000):
                np.save(folder / "exemplars.npy", _grown(metric, real, count))
                run = run_python("-m", "timing.probes.index", folder, distance)
                times = map(duration, run.records[0].values())
                yield [f"`{metric}`", f"{count:,}", *times, f"{run.megabytes:.0f} MB"]

    header = ["metric", "exemplars", "prepare", "one query", f"{_QUERIES:,} queries", "peak memory"]
    title = f"More exemplars (past {len(builtin()):,}, altered copies of the built-in ones)"
    with tempfile.TemporaryDirectory() as folder:
        table(title, header, rows(Path(folder)))


def files(options):
    def row(folder, count):
        write_images(options.data, folder / "images", count)
        answers = folder / f"{count}.csv"
        run = run_python(*DIGITPAD, "predict", folder / "images", "--csv", answers)
        with answers.open(newline="") as file:
            assert len(list(csv.DictReader(file))) == count
        times = duration(run.seconds), duration(run.seconds / count)
        return [f"{count:,}", *times, f"{run.megabytes:.0f} MB"]

    counts = (1_000, 10_000, 100_000) if options.large else (1_000, 10_000)
    with tempfile.TemporaryDirectory() as folder:
        rows = (row(Path(folder), count) for count in counts)
        table("More files for `predict --csv`", ["files", "time", "each", "peak memory"], rows)
