"""Error in percent: by metric, and by k and vote."""

import numpy as np

from digitpad.bitmap.bits import pack
from digitpad.features.embedding import embed
from digitpad.features.metrics import METRICS
from digitpad.recognition.settings import TEXTBOOK
from digitpad.search.vote import VOTES
from quality.sets import Sets, header, percent, row


def errors(sets, **settings):
    return [percent(~right) for right in sets.right(sets.predictions(**settings)).values()]


def metrics(sets):
    header("error, %", *sets.parts)
    for name in METRICS:
        row(f"`{name}`", *errors(sets, metric=name))
    textbook = {name: getattr(TEXTBOOK, name) for name in ("k", "metric", "smoothing", "vote")}
    row("Textbook preset", *errors(sets, **textbook))
    own = {name: embed(pack(each))[:, :10].argmax(axis=1) for name, each in sets.bitmaps.items()}
    wrong = (own[name] != part.labels.astype(int) for name, part in sets.parts.items())
    row("the `learned` network's own class", *map(percent, wrong))


def choice(sets):
    """A choice is a kind of tuning, so this never reads a test part."""
    sets = sets if sets.develop else Sets(sets.data, develop=True)
    header("k", *(f"{vote}: mean error, %" for vote in VOTES))
    for k in (1, 3, 5, 7, 9, 15, 25, 50):
        row(k, *(float(np.mean(errors(sets, k=k, vote=vote))) for vote in VOTES))
