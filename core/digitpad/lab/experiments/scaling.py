"""What feature scaling does to the error. Unscaled, the feature with the largest numbers rules."""

from dataclasses import replace

from digitpad.lab.experiments.tune import validate
from digitpad.lab.report import Report
from digitpad.lab.splits import folds
from digitpad.lab.study import Study
from digitpad.plots.figure import RATE, Column, Table
from digitpad.plots.plot import Line, Plot
from digitpad.progress import Progress, in_stages

SCALINGS = {
    "Unscaled": (False, False),
    "From 0 to 1": (False, True),
    "Standardised": (True, False),
}
"""Each one's `standardise` and `min_max`."""

_COLUMNS = (
    Column("scaling", "Scaling"),
    Column("error_rate", "Error at this k", RATE),
    Column("spread", "Spread", RATE),
    Column("best_k", "Best k"),
    Column("best_error_rate", "Its error", RATE),
)


def run(study: Study, progress: Progress) -> Report:
    study = study.pooled().drawn()
    settings = study.options.settings
    ks = tuple(sorted({*study.options.ks, settings.k}))
    options = replace(study.options, metrics=(settings.metric,), votes=(settings.vote,), ks=ks)
    splits = folds(study.train, options.folds, options.seed)
    study.check_k(min(len(rows) for rows, _ in splits))
    records, lines = [], []
    for name, stage in in_stages(list(SCALINGS), progress):
        standardise, min_max = SCALINGS[name]
        scaled = replace(study, options=replace(options, standardise=standardise, min_max=min_max))
        trials = {trial["k"]: trial for trial in validate(scaled, splits, stage)}
        errors = {k: trial["validation_error"] for k, trial in trials.items()}
        lines.append(Line(name, list(errors), list(errors.values())))
        best = min(errors, key=errors.__getitem__)
        spread = trials[settings.k]["validation_spread"]
        values = (name, errors[settings.k], spread, best, errors[best])
        records.append({each.key: value for each, value in zip(_COLUMNS, values, strict=True)})
    plain, ranged, standard = (record["error_rate"] for record in records)
    return Report(
        f"The error is {plain:.1%} unscaled, {ranged:.1%} with each feature from 0 to 1, "
        f"and {standard:.1%} standardised.",
        study.used("standardise", "min_max") | {"validation": f"{len(splits)} folds"},
        Table(_COLUMNS, records),
        plots=[Plot("Feature scaling", "k", "validation error", lines)],
        notes=study.notes,
    )
