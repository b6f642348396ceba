"""The table of experiments. The Evaluate tab and the command line both follow it."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

from digitpad.errors import InputError
from digitpad.lab.options import Options
from digitpad.progress import Progress, silent, stages

if TYPE_CHECKING:
    from digitpad.lab.report import Report
    from digitpad.lab.study import Study
    from digitpad.recognition.exemplars import Data


@dataclass(frozen=True)
class Experiment:
    label: str
    help: str
    samples: int
    """How many samples of each part it uses unless told otherwise; 0 for all."""
    examples: tuple[str, ...]
    """Arguments for its command, shown by `--help`."""
    options: tuple[str, ...] = ()
    """The fields of `Options` that it reads, beyond the features, samples, seed and settings."""
    varies: tuple[str, ...] = ()
    """The fields of `Settings` and `Options` that it chooses for itself."""


EXPERIMENTS = {
    "confusion": Experiment(
        "Errors",
        "See which labels are taken for which, on any features.",
        0,
        ("cifar10/ --features hog,histogram --k 10",),
    ),
    "writers": Experiment(
        "Writers",
        "See whose handwriting is hardest to read.",
        0,
        ("our-class/", "taught --train builtin"),
    ),
    "tune": Experiment(
        "Tune",
        "Choose k, metric and vote by validation, then test once.",
        5000,
        ("digits.zip", "cifar10/ --features hog --metric manhattan,cosine --split 0.8"),
        ("metrics", "ks", "folds", "split"),
        ("k", "metric", "vote"),
    ),
    "curve": Experiment(
        "Learning curve",
        "See the error fall as training samples are added.",
        3000,
        ("digits.zip --metric hamming,hog --csv curve.csv",),
        ("metrics",),
        ("metric",),
    ),
    "scaling": Experiment(
        "Feature scaling",
        "See what scaling each feature does to the error.",
        5000,
        ("wine", "dating.txt --k 3 --plot scaling.svg"),
        ("ks", "folds"),
        ("standardise", "min_max"),
    ),
    "robustness": Experiment(
        "Robustness",
        "Spoil the test samples, with and without normalisation.",
        2000,
        ("digits.zip --metric learned,hamming",),
        ("metrics",),
        ("metric",),
    ),
    "compare": Experiment(
        "Compare models",
        "Set kNN beside linear models and neural networks.",
        5000,
        ("digits.zip", "cifar10/ --features hog,histogram,words"),
    ),
    "condense": Experiment(
        "Condense",
        "Shrink a set to the exemplars that matter.",
        0,
        ("builtin small.npz", "scans.zip small.npz --train builtin --keep 0.05"),
        ("keep",),
    ),
    "recall": Experiment(
        "Approximate search",
        "Trade some of the true neighbours for a faster search.",
        0,
        ("builtin --k 10",),
    ),
}
"""Each name is also a module in `experiments` with `run(study, progress) -> Report`."""


def run_experiment(
    name: str,
    data: "Data" = "builtin",
    options: Options | None = None,
    train: "Data | None" = None,
    progress: Progress = silent,
) -> "Report":
    """Run one of `EXPERIMENTS`.

    Parameters
    ----------
    data : what `open_dataset` takes, a `Dataset` or a pair (images, labels)
    train : any of the same, to take the place of the training samples of `data`
    """
    opening, running = stages(progress, 1, 19)
    return run(name, prepare(name, data, options or Options(), train, opening), running)


def prepare(
    name: str, data: "Data", options: Options, train: "Data | None", progress: Progress
) -> "Study":
    """The first half of `run_experiment`, after which the labels found can be shown."""
    from digitpad.lab.study import open_study

    if name not in EXPERIMENTS:
        raise InputError(f"the experiments are {', '.join(EXPERIMENTS)}, not {name!r}")
    if options.samples is None:
        options = replace(options, samples=EXPERIMENTS[name].samples)
    if "standardise" in EXPERIMENTS[name].varies:  # so that images are taken as features
        options = replace(options, standardise=True, min_max=False)
    return open_study(data, options, train, progress)


def run(name: str, study: "Study", progress: Progress) -> "Report":
    # By name, so that `--help` does not wait a second for scikit-learn.
    report: Report = import_module(f"digitpad.lab.experiments.{name}").run(study, progress)
    return report
