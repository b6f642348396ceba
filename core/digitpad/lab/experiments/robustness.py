"""Error as the test samples are spoilt more and more, with and without normalisation.

Writing is put on a sheet of paper and spoilt there. With normalisation the sheet takes the path
of any image; without, its middle 32x32 pixels are thresholded where they lie. A photograph is
spoilt as it is, and normalising it evens out its brightness and contrast.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from digitpad.arrays import SIDE, Array
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.pictures import Bits, Normalised, Picture, Pixels
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.lab.encoding import prepared, under_metrics
from digitpad.lab.images import STACK, stacked, unstacked
from digitpad.lab.perturbations import PERTURBATIONS
from digitpad.lab.report import Report
from digitpad.lab.splits import draw
from digitpad.lab.study import Study
from digitpad.plots.figure import RATE, Column, Gallery, Record, Table
from digitpad.plots.plot import Line, Plot
from digitpad.progress import Progress, in_stages, stages

TESTED = 200
MARGIN = 12
"""The paper round a bitmap, so that no perturbation pushes ink off the sheet."""

_TELLING_GAP = 0.03
_TRIALS = [(name, amount) for name, kind in PERTURBATIONS.items() for amount in kind.amounts]
_COLUMNS = (
    Column("perturbation", "Perturbation"),
    Column("amount", "Amount", "{:g}"),
    Column("metric", "Metric"),
    Column("error_rate", "Error, normalised", RATE),
    Column("plain_error_rate", "Error, not normalised", RATE),
)


@dataclass(frozen=True)
class _Way:
    """The training samples and how a spoilt image is read, with or without normalisation."""

    train: Dataset
    read: Callable[[Array], Picture]


def run(study: Study, progress: Progress) -> Report:
    if study.train.is_table:
        raise InputError(f"{study.name}: is a table, but robustness spoils images")
    study = study.drawn(test=False)
    options = study.options
    study.check_k()
    study = replace(study, test=study.test.take(draw(study.test.labels, TESTED, options.seed)))
    preparing, spoiling, testing = stages(progress, 1, 1, 4)
    clean, zoom, ways = (_on_paper if options.on_bitmaps else _as_photographs)(study, preparing)
    batches = [clean]
    for (name, amount), _ in in_stages(_TRIALS, spoiling):
        rng = np.random.default_rng(options.seed)  # the same directions at every amount
        spoilt = PERTURBATIONS[name].apply(clean / np.float32(255), amount, zoom, rng)
        batches.append(np.rint(spoilt * 255).astype(np.uint8))

    errors: dict[str, list[Array]] = {metric: [] for metric in options.metrics}
    labels = np.tile(study.test.labels, len(batches))
    for way, stage in in_stages(ways, testing):
        tested = _samples([way.read(image) for batch in batches for image in batch], labels)
        for index, test, rest in under_metrics(study, way.train, tested, options.metrics, stage):
            neighbours = index.search(test, options.settings.k, rest)
            wrong = neighbours.vote(options.settings.vote).labels != labels
            errors[index.settings.metric].append(wrong.reshape(len(batches), -1).mean(axis=1))

    records = _records(errors)
    return Report(
        _headline(records),
        study.used("metric"),
        Table(_COLUMNS, records),
        plots=[_plot(name, options.metrics, records) for name in PERTURBATIONS],
        gallery=_examples(batches, str(study.test.labels[0])),
        notes=[*study.notes, *study.leakage_warning(options.metrics, study.test)],
    )


def _headline(records: list[Record]) -> str:
    """The mean alone would hide that normalising undoes some harms and magnifies others."""
    rates = {
        name: np.mean(
            [
                (record["error_rate"], record["plain_error_rate"])
                for record in records
                if record["perturbation"] == name and record["amount"]
            ],
            axis=0,
        )
        for name in PERTURBATIONS
    }
    normalised, plain = np.mean(list(rates.values()), axis=0)
    findings = [f"The mean error is {normalised:.1%} with normalising, and {plain:.1%} without."]
    for verb, sign in (("helps against", 1), ("hurts under", -1)):
        if names := [name for name, (a, b) in rates.items() if sign * (b - a) > _TELLING_GAP]:
            findings.append(f"It {verb} {', '.join(names)}.")
    return " ".join(findings)


def _on_paper(study: Study, progress: Progress) -> tuple[Array, float, list[_Way]]:
    def where_it_lies(sheet: Array) -> Picture:
        return Normalised(sheet[MARGIN:-MARGIN, MARGIN:-MARGIN, 0] < 128)

    bitmaps = study.test.bitmaps()
    paper = ~np.pad(bitmaps, ((0, 0), (MARGIN, MARGIN), (MARGIN, MARGIN)))
    first, second = stages(progress, 1, 1)
    train = prepared(study, study.train, study.options.metrics, first)
    # A sheet's ink is normalised a second time, so its training samples must be too.
    again = _samples(list(map(Bits, train.bitmaps())), train.labels)
    again = prepared(study, again, study.options.metrics, second)
    ways = [_Way(again, _as_it_is), _Way(train, where_it_lies)]
    return paper[..., None] * np.uint8(255), 1, ways


def _as_photographs(study: Study, progress: Progress) -> tuple[Array, float, list[_Way]]:
    train = prepared(study, study.train, (), progress)
    evened = _samples([_evened(image) for image in train.derived[STACK]], train.labels)
    ways = [_Way(evened, _evened), _Way(train, _as_it_is)]
    return stacked(study.test, study.shape), max(study.shape[:2]) / SIDE, ways


def _as_it_is(image: Array) -> Picture:
    return Pixels(unstacked(image))


def _evened(image: Array) -> Picture:
    standard = (image - image.mean()) / (image.std() + 1)
    return _as_it_is(np.clip(128 + 48 * standard, 0, 255).astype(np.uint8))


def _samples(pictures: list[Picture], labels: Array) -> Dataset:
    return Dataset.of([""] * len(labels), labels, pictures)


def _examples(batches: list[Array], label: str) -> Gallery:
    verbs = {name: kind.apply.__name__ for name, kind in PERTURBATIONS.items()}
    captions = ["clean", *(f"{verbs[name]} {amount:g}" for name, amount in _TRIALS)]
    pictures = [unstacked(batch[0]) for batch in batches]
    legend = "The first test sample under each perturbation."
    return Gallery("Examples", [label] * len(batches), captions, pictures, legend)


def _records(errors: dict[str, list[Array]]) -> list[Record]:
    return [
        {
            "perturbation": name,
            "amount": amount,
            "metric": metric,
            "error_rate": float(normalised[batch]),
            "plain_error_rate": float(plain[batch]),
        }
        for name, kind in PERTURBATIONS.items()
        for metric, (normalised, plain) in errors.items()
        for amount in (0, *kind.amounts)
        for batch in [_TRIALS.index((name, amount)) + 1 if amount else 0]
    ]


def _plot(name: str, metrics: tuple[str, ...], records: list[Record]) -> Plot:
    lines = []
    for metric in metrics:
        own = [r for r in records if (r["perturbation"], r["metric"]) == (name, metric)]
        label, amounts = METRICS[metric].label, [r["amount"] for r in own]
        lines.append(Line(label, amounts, [r["error_rate"] for r in own]))
        plain = [r["plain_error_rate"] for r in own]
        lines.append(Line(f"{label}, not normalised", amounts, plain, dashed=True))
    styles = ("normalised", "not normalised")
    return Plot(name.capitalize(), PERTURBATIONS[name].unit, "error", lines, styles=styles)
