"""The user's samples and the other exemplars as one list to filter. It runs off the UI thread."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad import Dataset, InputError
from digitpad.arrays import Array
from digitpad.datasets import natural_order, taught_samples
from digitpad.progress import Progress
from digitpad.recognition import Portrait, portraits_of
from digitpad_app.window.model.engine import Setup

HIDDEN = "hidden"


@dataclass(frozen=True, eq=False)
class Catalogue:
    exemplars: Dataset
    """The user's own come first, newest first."""
    hidden: frozenset[str]
    writers: dict[str, str]

    @classmethod
    def load(cls, setup: Setup, progress: Progress) -> "Catalogue":
        try:
            own, hidden = taught_samples(setup.store, corrected=False), setup.store.hidden()
        except InputError:  # the banner has said why
            own, hidden = None, set()
        others = setup.exemplars(progress)
        joined = Dataset.join([own.take(slice(None, None, -1)), others]) if own else others
        hands = () if own is None or own.writers is None else zip(own.ids, own.writers, strict=True)
        writers = {str(id): str(writer) for id, writer in hands if writer}
        catalogue = cls(joined, frozenset(hidden), writers)
        _ = catalogue.labels, catalogue.sources
        return catalogue

    @cached_property
    def labels(self) -> list[str]:
        return sorted(set(self.exemplars.labels.tolist()), key=natural_order)

    @cached_property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(self.exemplars.sources.tolist()))

    def rows(self, label: str, source: str) -> Array:
        """An empty label or source stands for all of them."""
        wanted = np.ones(len(self.exemplars), np.bool_)
        if label:
            wanted &= self.exemplars.labels == label
        if source == HIDDEN:
            wanted &= np.isin(self.exemplars.ids, np.array(list(self.hidden), str))
        elif source:
            wanted &= self.exemplars.sources == source
        return np.flatnonzero(wanted)

    def portraits(self, source: str, progress: Progress) -> list[Portrait]:
        return portraits_of(self.exemplars, self.rows("", source), progress)
