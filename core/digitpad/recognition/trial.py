"""Which samples are tested, and against which. `evaluate` and every experiment follow this rule."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.named import builtin, means_taught
from digitpad.datasets.sections import Role
from digitpad.errors import InputError
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import Data, as_dataset


@dataclass(frozen=True, eq=False)
class Trial:
    """Training and test samples. They can be shown to the user before the long work."""

    name: str
    trained_on: str | None
    """The name of the training set, if that is another set."""
    train: Dataset
    test: Dataset
    notes: tuple[str, ...]

    @property
    def damaged(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.train.damaged + self.test.damaged))


def against_builtin(dataset: Dataset) -> Trial:
    if dataset is builtin() or dataset.is_table:
        raise InputError(
            f"{dataset.name}: cannot be tested against the built-in exemplars; "
            "`digitpad confusion` holds some of its samples out instead"
        )
    return Trial(dataset.name, builtin().name, builtin(), dataset, dataset.notes)


def open_trial(
    data: Data,
    train: Data | None = None,
    progress: Progress = silent,
    one_part: Callable[[Dataset], Trial] = against_builtin,
    label: str | None = None,
) -> Trial:
    """The test part of `data` against `train`, else against its own training part.

    `one_part` decides for a set that has neither. `label` names a table's column of labels.
    """
    dataset = as_dataset(data, progress, None if train is None else Role.TEST, label)
    itself = means_taught(data) and means_taught(train) and data == train
    other = dataset if train is None or itself else as_dataset(train, progress, Role.TRAIN, label)
    if other is not dataset:
        other.check_comparable(dataset)
        name = str(train) if isinstance(train, str | PathLike) else other.name
        notes = dataset.notes + other.notes
        return Trial(dataset.name, name, other.train or other, dataset.test, notes)
    if dataset.train is not None:
        return Trial(dataset.name, None, dataset.train, dataset.test, dataset.notes)
    return one_part(dataset)
