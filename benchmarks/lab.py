"""The lab's target figures, as Markdown tables.

python benchmarks/lab.py [accuracy] [condense] [tune] [playground] [--data FOLDER]
"""

import argparse
import os
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from digitpad.datasets.named import builtin
from digitpad.datasets.open import open_dataset
from digitpad.lab.catalogue import prepare, run_experiment
from digitpad.lab.encoding import train_and_test
from digitpad.lab.experiments.tune import validate
from digitpad.lab.options import Options
from digitpad.lab.splits import folds
from digitpad.progress import silent
from digitpad.recognition.evaluation import evaluate
from digitpad.recognition.settings import MAX_K, Settings

UNSEEN_SETS = {
    "MNIST test": "mnist/t10k-images-idx3-ubyte.gz",
    "scans": "scans.zip",
    "photos": "photos.zip",
    "drawn": "drawn.zip",
    "pendigits `tes`": "pendigits/pendigits-orig.tes",
    "optdigits `windep`": "optdigits/optdigits-orig.windep",
}
REPEATS = 3


def table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
    print()


def accuracy(data):
    cifar, rows = open_dataset(data / "cifar10"), []
    for name, dataset, k, metric in (
        ("CIFAR-10", cifar, 1, "manhattan"),
        ("CIFAR-10", cifar, 1, "euclidean"),
        ("MNIST", data / "mnist", 3, "euclidean"),
    ):
        options = Options(Settings(k, metric, vote="majority"), features=("pixels",))
        error = run_experiment("confusion", dataset, options).summary["error_rate"]
        rows.append([name, "pixels", f"kNN, k = {k}, {metric}", f"{1 - error:.2%}"])
    combined = Options(features=("hog", "histogram", "words"))
    for record in run_experiment("compare", cifar, combined).records():
        right = f"{1 - record['error_rate']:.2%}"
        rows.append(["CIFAR-10", "hog, histogram, words", record["name"], right])
    table(["set", "features", "model", "accuracy"], rows)


def condense(data):
    """Judged on sets that neither the condensing nor the learned metric's network has seen."""
    small = run_experiment("condense").exemplars
    rows, counts = [], []

    def add(name, samples, full, condensed):
        rates = [f"{errors / samples:.2%}" for errors in (full, condensed)]
        rows.append([name, f"{samples:,}", *rates, f"{100 * (condensed - full) / samples:+.2f}"])

    for name, path in UNSEEN_SETS.items():
        part = open_dataset(data / path)
        dataset = part.normalised()
        results = [evaluate(dataset, Settings(taught=False), train) for train in (builtin(), small)]
        counts.append([results[0].samples, results[0].errors, results[1].errors])
        add(name, *counts[-1])
    add("all", *np.sum(counts, axis=0))
    header = ["set", "samples", f"all {len(builtin()):,}", f"{len(small):,} kept", "points more"]
    table(header, rows)


def tune(data):
    """k from 1 to 20 on 5 folds. Both sides get the features ready made, and the same folds."""
    mnist, rows = open_dataset(data / "mnist"), []
    for features, metric in (("bitmap", "learned"), ("bitmap", "hog"), ("pixels", "euclidean")):
        chosen = {"features": (features,), "metrics": (metric,), "votes": ("majority",)}
        study = prepare("tune", mnist, Options(Settings(metric=metric), **chosen), None, silent)
        study = study.drawn()
        train, _, _ = train_and_test(study, silent)
        study = replace(study, train=train.dataset)  # which now holds its vectors
        vectors, splits = train.vectors.astype(np.float32), folds(study.train, 5, seed=0)
        peer = GridSearchCV(
            KNeighborsClassifier(), {"n_neighbors": study.options.ks}, cv=splits, refit=False
        )
        validate(study, splits, silent)
        ours, theirs = [], []
        for _ in range(REPEATS):
            started = time.perf_counter()
            trials = validate(study, splits, silent)
            between = time.perf_counter()
            peer.fit(vectors, train.dataset.labels)
            ours.append(between - started)
            theirs.append(time.perf_counter() - between)
        errors = [trial["validation_error"] for trial in trials]
        gaps = np.abs(errors - (1 - peer.cv_results_["mean_test_score"]))
        assert gaps[0] < 0.001, "at k = 1 no vote can tie, so the errors must agree"
        ours, theirs = statistics.median(ours), statistics.median(theirs)
        size = "{:,} x {:,}".format(*vectors.shape)
        times = [f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.0f}x"]
        rows.append([f"{features}, {metric}", size, *times, f"{100 * gaps.max():.2f}"])
    table(
        ["features", "size", "tune", "GridSearchCV", "ratio", "gap from tied votes, points"], rows
    )


def playground(data):
    """From a move of a slider until the plane has been painted again, at 1280x720."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    from digitpad_app.window.kit import theme
    from digitpad_app.window.lab.playground_tab import PlaygroundTab
    from digitpad_app.window.model.session import Session
    from digitpad_app.window.model.tasks import Worker, wait_for_threads

    application = QApplication([])
    theme.apply("light")
    tab = PlaygroundTab(Session())
    tab.resize(1280, 640)
    tab.show()
    workers, painted = tab.findChildren(Worker), []
    paint = tab.plane.widget.paintEvent
    tab.plane.widget.paintEvent = lambda event: (paint(event), painted.append(tab.scene))[0]

    def wait_until(condition):
        while not condition():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def move(slider, value):
        painted.clear()
        before, started = tab.scene, (time.perf_counter(), time.process_time())
        slider.setValue(value)
        wait_until(lambda: painted and painted[-1] not in (before, None))
        return 1000 * (np.array([time.perf_counter(), time.process_time()]) - started)

    rows = []
    sliders = {
        "k": (tab.form.k_slider, [*range(1, MAX_K), *range(MAX_K, 1, -1)]),
        "noise": (tab.source.noise.slider, [*range(50, 300, 7)]),
        "number": (tab.source.count.slider, [*range(101, 1000, 25)]),
    }
    for example, vote in (("Five blobs", "majority"), ("Spirals", "distance")):
        for name, (slider, sweep) in sliders.items():
            tab.form.vote.setCurrentIndex(tab.form.vote.findData(vote))
            tab.form.k.setValue(5)
            tab.source.data.choose(example)
            wait_until(lambda: not any(worker.busy for worker in workers))
            wall, processor = np.transpose([move(slider, value) for value in sweep])
            times = [*np.percentile(wall, [50, 95]), np.median(processor)]
            rows.append([example, vote, name, *(f"{each:.1f} ms" for each in times)])
    wait_for_threads()
    table(["points", "vote", "slider", "median", "95th percentile", "processor time"], rows)


FIGURES = {figure.__name__: figure for figure in (accuracy, condense, tune, playground)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("figures", nargs="*", help=f"any of {', '.join(FIGURES)}; default: all")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    arguments = parser.parse_args()
    if unknown := set(arguments.figures) - set(FIGURES):
        parser.error(f"no such figure: {min(unknown)}")
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        for name in arguments.figures or FIGURES:
            FIGURES[name](arguments.data)
