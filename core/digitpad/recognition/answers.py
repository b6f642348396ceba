"""From bitmaps to predictions: one search feeds the vote, the verdict and the neighbours shown."""

import numpy as np

from digitpad.arrays import Array, Bitmap
from digitpad.bitmap.bits import pack
from digitpad.errors import InputError
from digitpad.prediction import Prediction, Verdict
from digitpad.recognition.confidence import EVIDENCE, judge, verdict
from digitpad.recognition.neighbourhood import Found, Neighbourhood
from digitpad.recognition.settings import Settings
from digitpad.search.vote import decided_by_tie, tally, winners

_TIE_LOOKAHEAD = 8


def answer(bitmaps: Bitmap, neighbourhood: Neighbourhood, settings: Settings) -> list[Prediction]:
    k, classes = settings.k, neighbourhood.classes.tolist()
    if k > len(neighbourhood):
        raise InputError(f"k is {k}, but there are only {len(neighbourhood)} exemplars")
    wanted = min(max(k + _TIE_LOOKAHEAD, EVIDENCE), len(neighbourhood))
    found = neighbourhood.search(pack(bitmaps), wanted)

    voters = found.codes
    if settings.vote == "distance":
        voters = _voters(found, len(neighbourhood.space.exemplars))
    shares = tally(voters[:, :k], found.distances[:, :k], len(classes), settings.vote)
    chosen = winners(shares, voters[:, :k])
    tied = decided_by_tie(voters, found.distances, k, len(classes), settings.vote)
    agrees = voters == chosen[:, np.newaxis]
    confidence, strangeness = judge(found.distances / neighbourhood.space.spacing, agrees, settings)
    rivals = _runners_up(shares, chosen, found.codes)

    predictions = []
    for n, bitmap in enumerate(bitmaps):
        if not bitmap.any():
            predictions.append(Prediction(None, Verdict.BLANK, 0.0, bitmap))
            continue
        columns = (each[n, :k].tolist() for each in (found.rows, found.distances, found.scales))
        predictions.append(
            Prediction(
                digit=classes[chosen[n]],
                verdict=verdict(confidence[n], strangeness[n]),
                confidence=float(confidence[n]),
                bitmap=bitmap,
                neighbours=tuple(map(neighbourhood.neighbour, *columns)),
                votes=dict(zip(classes, shares[n].tolist(), strict=True)),
                runner_up=classes[rivals[n]] if rivals[n] != chosen[n] else None,
                strangeness=float(strangeness[n]),
                tie_decided=bool(tied[n]),
            )
        )
    return predictions


def _voters(found: Found, first_taught_row: int) -> Array:
    """The label that each neighbour votes for: an exact match yields to a taught exact match."""
    taught_first = found.rows[:, :1] >= first_taught_row
    overruled = taught_first & (found.distances == 0) & (found.rows < first_taught_row)
    return np.where(overruled, found.codes[:, :1], found.codes)


def _runners_up(shares: Array, chosen: Array, codes: Array) -> Array:
    """The second in the vote or, if it was unanimous, the nearest other label; else the winner."""
    every = np.arange(len(chosen))
    others = shares.copy()
    others[every, chosen] = 0
    nearest_other = codes[every, (codes != chosen[:, np.newaxis]).argmax(axis=1)]
    rivals: Array = np.where(others.any(axis=1), others.argmax(axis=1), nearest_other)
    return rivals
