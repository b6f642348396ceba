"""Whole commands beside their peers, and single calls from Python."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np

import lab
from digitpad import Recognizer
from digitpad.features.metrics import METRICS
from digitpad.store.samples import Store
from timing.handwriting import mnist, write_images
from timing.harness import (
    DIGITPAD,
    RACE_HEADER,
    alternate,
    alternate_processes,
    duration,
    race_row,
    run_python,
    table,
)

_LONE_IMAGES = 20
_BATCH = 300


def _fewer(repeats):
    """For peers that take tens of seconds a run."""
    return max(repeats - 1, 1)


def whole_processes(options):
    def race(ours, theirs, repeats):
        runs = alternate_processes([(*DIGITPAD, *ours, "--json"), theirs], repeats)
        return [median(run.seconds for run in side) for side in runs], [side[0] for side in runs]

    def rows(folder):
        (image,) = write_images(options.data, folder, 1)
        run_python(*DIGITPAD, "predict", image)  # compiles the kernels, if need be
        bare = "-c", "import sklearn.neighbors"
        (ours, theirs), (run, _) = race(("predict", image), bare, 2 * options.repeats + 1)
        assert run.records[0]["digit"] == mnist(options.data).test.labels[0]
        peer = "`import sklearn.neighbors`"
        yield [*race_row("`predict`, one image", ours, peer, theirs, 1), f"{run.megabytes:.0f} MB"]

        command = "evaluate", options.data / "mnist", "--train", "builtin"
        run_python(*DIGITPAD, *command)
        script = "-m", "timing.probes.scikit_learn_mnist", options.data / "mnist"
        (ours, theirs), runs = race(command, script, _fewer(options.repeats))
        wrong = [f"{run.records[-1]['error_rate']:.2%} wrong" for run in runs]
        work = f"`evaluate --train builtin` on MNIST ({wrong[0]})"
        peer = f"scikit-learn on raw pixels ({wrong[1]})"
        yield [*race_row(work, ours, peer, theirs, 2), f"{runs[0].megabytes:.0f} MB"]

    with tempfile.TemporaryDirectory() as folder:
        table("Commands, whole process", [*RACE_HEADER, "peak memory"], rows(Path(folder)))


def python_calls(options):
    images = list(mnist(options.data).test.take(range(_BATCH)).images)
    number = np.hstack(images[:6])

    def row(metric, folder):
        recognizer = Recognizer(metric=metric, store=Store(folder / f"{metric}.sqlite"))
        (first,), _ = alternate([lambda: recognizer.predict(images[0])], 1)

        def one_by_one():
            return [recognizer.predict(image).digit for image in images[:_LONE_IMAGES]]

        def teach_and_predict():
            recognizer.teach(images[0], "7")
            return recognizer.predict(images[1])

        (lone, read), (digits, _) = alternate(
            [one_by_one, lambda: recognizer.read(number)], options.repeats
        )
        (batch,), (predictions,) = alternate([lambda: recognizer.predict_many(images)], 2)
        assert digits == [prediction.digit for prediction in predictions[:_LONE_IMAGES]]
        (teach,), _ = alternate([teach_and_predict], options.repeats)
        times = first, lone / _LONE_IMAGES, batch / _BATCH, read, teach
        return [f"`{metric}`", *map(duration, times)]

    header = [
        "metric",
        "first `predict`",
        "`predict`",
        f"`predict_many`, each of {_BATCH}",
        "`read`, six digits",
        "`teach`, then `predict`",
    ]
    with tempfile.TemporaryDirectory() as folder:
        table("Calls from Python", header, (row(metric, Path(folder)) for metric in METRICS))


def tune(options):
    print("### `tune`, k from 1 to 20, 5 folds (target: 20x)\n")
    lab.REPEATS = _fewer(options.repeats)
    lab.tune(options.data)
