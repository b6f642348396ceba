"""How well a list of answers agrees with the true labels."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.listing import natural_order

NO_ANSWER = "(blank)"
"""Stands among the predicted labels for a sample without ink."""

_Z_95 = 1.959964


@dataclass(frozen=True, eq=False)
class Scores:
    true: Array
    predicted: Array

    @property
    def samples(self) -> int:
        return len(self.true)

    @cached_property
    def errors(self) -> int:
        return int(np.count_nonzero(self.true != self.predicted))

    @property
    def error_rate(self) -> float:
        return self.errors / self.samples

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the error rate, which holds even with no errors at all."""
        spread = _Z_95 * math.sqrt(self.errors * (1 - self.error_rate) + _Z_95**2 / 4)
        centre, total = self.errors + _Z_95**2 / 2, self.samples + _Z_95**2
        return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)

    def summary(self) -> dict[str, object]:
        """The figures as plain values, ready for JSON."""
        return {
            "samples": self.samples,
            "errors": self.errors,
            "error_rate": self.error_rate,
            "interval": self.interval,
            "confusion": self.confusion,
            "precision": self.precision,
            "recall": self.recall,
        }

    @cached_property
    def labels(self) -> list[str]:
        """Every label that is true or predicted of some sample."""
        return sorted({*self.true.tolist(), *self.predicted.tolist()}, key=natural_order)

    @cached_property
    def confusion(self) -> dict[str, dict[str, int]]:
        """`{true: {predicted: count}}`, without the zeros."""
        place = {label: at for at, label in enumerate(self.labels)}
        pairs = Counter(zip(self.true.tolist(), self.predicted.tolist(), strict=True))
        table: dict[str, dict[str, int]] = {}
        for true, predicted in sorted(pairs, key=lambda pair: (place[pair[0]], place[pair[1]])):
            table.setdefault(true, {})[predicted] = pairs[true, predicted]
        return table

    @cached_property
    def precision(self) -> dict[str, float | None]:
        """Of the answers that gave each label, the share that is right; None if none gave it."""
        answers = Counter(self.predicted.tolist())
        return {
            label: row.get(label, 0) / answers[label] if answers[label] else None
            for label, row in self.confusion.items()
        }

    @cached_property
    def recall(self) -> dict[str, float]:
        """Of each label's samples, the share that was read as it."""
        return {
            label: row.get(label, 0) / sum(row.values()) for label, row in self.confusion.items()
        }
