"""How well the user's samples are read, by leave-one-out cross-validation."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from digitpad.arrays import Array
from digitpad.datasets.named import NothingTaught
from digitpad.progress import Progress, silent
from digitpad.recognition.recognizer import Recognizer

MOST_TESTED = 2000
"""The newest samples are tested, so that the figure keeps up with the pen."""


@dataclass(frozen=True)
class LeaveOneOut:
    labels: Array
    """Of the samples tested."""
    answers: Array
    """For each, by all the exemplars but itself."""
    untaught: Array | None
    """For each, without any of the user's samples; None where there are no other exemplars."""
    lonely: tuple[str, ...]
    """Labels that were not tested: with their one sample left out, nothing would have them."""

    @property
    def right(self) -> int:
        return int(np.sum(self.answers == self.labels))

    @property
    def confused(self) -> tuple[str, str, int] | None:
        """The two labels most often taken for each other, either way, and how often."""
        pairs = zip(self.labels.tolist(), self.answers.tolist(), strict=True)
        mistakes = Counter(tuple(sorted(pair)) for pair in pairs if pair[0] != pair[1])
        return next(((a, b, count) for (a, b), count in mistakes.most_common(1)), None)


def leave_one_out(
    recognizer: Recognizer, ids: Collection[str] | None = None, progress: Progress = silent
) -> LeaveOneOut:
    """Read each taught sample, or those in `ids`, with only itself left out of the vote."""
    index, k, vote = recognizer.personal_index(), recognizer.settings.k, recognizer.settings.vote
    if index.taught is None:
        raise NothingTaught
    samples, first_row = index.taught
    others = set(index.base.knn.classes_.tolist() if first_row else ())
    counts = samples.label_counts()
    lonely = tuple(label for label in counts if counts[label] == 1 and label not in others)
    wanted = np.isin(samples.ids, list(ids)) if ids is not None else True
    rows = np.flatnonzero(wanted & ~np.isin(samples.labels, lonely))[-MOST_TESTED:]
    tested = samples.take(rows)
    if not tested:
        return LeaveOneOut(tested.labels, tested.labels, None, lonely)
    found, _ = index.search(tested, k + 1, progress)
    itself = found.rows == first_row + rows[:, np.newaxis]
    answers = found.sorted_by(itself).first(min(k, len(index) - 1)).vote(vote).labels
    untaught = index.base.search(tested, k).vote(vote).labels if first_row else None
    return LeaveOneOut(tested.labels, answers, untaught, lonely)
