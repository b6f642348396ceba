"""From samples to answers: one search feeds the vote, the verdict and the neighbours shown."""

from dataclasses import replace

import numpy as np

from digitpad.arrays import Array, Bitmap
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.prediction import Neighbour, Prediction, Verdict
from digitpad.progress import Progress, silent
from digitpad.recognition.confidence import EVIDENCE, judge, judge_few_shot, verdict
from digitpad.recognition.personal_index import PersonalIndex
from digitpad.recognition.settings import Settings

_TIE_LOOKAHEAD = 8


class Answers:
    """The vote on a batch of queries, as arrays with a row a query."""

    def __init__(
        self,
        index: PersonalIndex,
        queries: Dataset,
        settings: Settings,
        progress: Progress = silent,
    ) -> None:
        k, vote = settings.k, settings.vote
        if k > len(index):
            raise InputError(f"k is {k}, but there are only {len(index)} exemplars")
        self._index, self._settings = index, settings
        found, self._scales = index.search(queries, max(k + _TIE_LOOKAHEAD, EVIDENCE), progress)
        self._found = self._voters = found
        if vote == "distance":  # an exact match yields to a taught exact match
            taught = self._scales < 1
            yields = taught[:, :1] & ~taught & (found.distances == 0)
            self._voters = replace(found, codes=np.where(yields, found.codes[:, :1], found.codes))
        self.neighbours = found.first(k)
        self.winners = self._voters.first(k).vote(vote)
        self.tied = self._voters.decided_by_tie(k, vote)

    def judged(self) -> list[tuple[float, float]]:
        """Each answer's confidence and strangeness. They are calibrated on bitmaps only."""
        distances = self._found.distances / self._index.base.spacing
        agrees = self._voters.codes == self.winners.codes[:, None]
        confidence, strangeness = judge(distances, agrees, self._settings)
        is_own = self._index.is_own[self.winners.codes]
        if self._settings.metric == "learned" and is_own.any():
            measured = (self._found.distances / self._scales)[is_own]
            confidence[is_own], strangeness[is_own] = judge_few_shot(measured, agrees[is_own])
        return list(zip(confidence.tolist(), strangeness.tolist(), strict=True))

    def predictions(self, bitmaps: Bitmap) -> list[Prediction]:
        """An object for each query, given the queries' bitmaps."""
        k, classes = self._settings.k, self._found.classes.tolist()
        shares = self._voters.first(k).shares(self._settings.vote)
        chosen, rivals = self.winners.codes, self._runners_up(shares)
        shown = self.neighbours.rows, self.neighbours.distances, self._scales[:, :k]
        return [
            Prediction(
                digit=classes[chosen[n]],
                verdict=verdict(confidence, strangeness),
                confidence=confidence,
                bitmap=bitmaps[n],
                neighbours=tuple(map(self._index.neighbour, *(each[n].tolist() for each in shown))),
                votes=dict(zip(classes, shares[n].tolist(), strict=True)),
                runner_up=classes[rivals[n]] if rivals[n] != chosen[n] else None,
                strangeness=strangeness,
                tie_decided=bool(self.tied[n]),
                runner_up_neighbour=self._nearest(n, rivals[n]) if rivals[n] != chosen[n] else None,
            )
            if bitmaps[n].any()
            else Prediction(None, Verdict.BLANK, 0.0, bitmaps[n])
            for n, (confidence, strangeness) in enumerate(self.judged())
        ]

    def _nearest(self, query: int, code: int) -> Neighbour:
        """One query's nearest exemplar of a label that is among those found."""
        place = query, int((self._found.codes[query] == code).argmax())
        columns = self._found.rows, self._found.distances, self._scales
        return self._index.neighbour(*(each.item(place) for each in columns))

    def _runners_up(self, shares: Array) -> Array:
        """The second in the vote or, if it was unanimous, the nearest other label, if any."""
        chosen, codes = self.winners.codes, self._found.codes
        every = np.arange(len(chosen))
        others = shares.copy()
        others[every, chosen] = 0
        nearest_other = codes[every, (codes != chosen[:, None]).argmax(axis=1)]
        rivals: Array = np.where(others.any(axis=1), others.argmax(axis=1), nearest_other)
        return rivals
