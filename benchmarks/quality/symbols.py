"""A classifier of one's own: a few samples of ten letters, and a guided round of digits."""

import numpy as np

from digitpad import Recognizer
from quality.sets import header, percent, row

LIKE_DIGITS = "bglIoOqsSzZ"
"""People cannot tell these from digits without their neighbours."""
_ONE_SHAPE = "ckmpuvwxyfj"  # small letters that many hands write as their capitals


def read_letters(sets):
    """The set, and each sample's letter."""
    letters = sets.open("letters.zip")
    names = [
        label[-1].upper() if label.startswith("upper") else label[-1] for label in letters.labels
    ]
    return letters, np.array(names)


def teach(recognizer, part, rows, labels):
    recognizer.store.forget_all()
    for n in rows:
        recognizer.teach_ink(part.pictures[n].ink(), labels[n])


def answers(recognizer, bitmaps):
    predictions = recognizer.predict_bitmaps(bitmaps)
    columns = ((each.digit, each.verdict.value, each.confidence) for each in predictions)
    return [np.array(column) for column in zip(*columns, strict=True)]


def letters(sets):
    """Each writer teaches ten letters, chosen at random from those that are not like digits."""
    part, names = read_letters(sets)
    bitmaps, rng, recognizer = part.bitmaps(), np.random.default_rng(0), Recognizer()
    shapes = np.array([name.upper() if name in _ONE_SHAPE else name for name in names])
    unlike = np.setdiff1d(names, list(LIKE_DIGITS + _ONE_SHAPE))
    digits, truth = sets.bitmaps["photos"][::4], sets.parts["photos"].labels[::4]
    untaught_error = percent(answers(Recognizer(taught=False), digits)[0] != truth)
    header(
        *("samples a letter", "right, %", "and not refused, %", "`sure`, %", "of those right, %"),
        *("untaught refused, %", "digits lose, points"),
    )
    for shots in (1, 3):
        own, refused, losses = [], [], []
        for writer in np.repeat(np.unique(part.writers), 2):
            his = part.writers == writer
            taught = rng.choice(unlike, 10, replace=False)
            rows = np.array([rng.permutation(np.flatnonzero(his & (names == x))) for x in taught])
            teach(recognizer, part, rows[:, :shots].ravel(), names)
            label, verdict, _ = answers(recognizer, bitmaps[rest := rows[:, shots:].ravel()])
            own += zip(
                label == names[rest], verdict != "not a digit", verdict == "sure", strict=True
            )
            others = his & ~np.isin(shapes, taught) & ~np.isin(names, list(LIKE_DIGITS))
            refused += list(answers(recognizer, bitmaps[others])[1] == "not a digit")
            losses.append(percent(answers(recognizer, digits)[0] != truth) - untaught_error)
        right, accepted, sure = np.array(own).T
        shares = map(percent, (right, right & accepted, sure, right[sure], refused))
        row(shots, *shares, float(np.mean(losses)))
    recognizer.store.forget_all()


def guided_round(sets):
    """Each writer teaches five of each digit. Errors are counted on that writer's other digits."""
    part, bitmaps = sets.parts["pendigits"], sets.bitmaps["pendigits"]
    rng, recognizer = np.random.default_rng(0), Recognizer()
    wrong = answers(Recognizer(taught=False), bitmaps)[0] != part.labels
    before = after = 0
    for writer in np.unique(part.writers):
        his = rng.permutation(np.flatnonzero(part.writers == writer))
        rows = np.concatenate([his[part.labels[his] == str(digit)][:5] for digit in range(10)])
        teach(recognizer, part, rows, part.labels)
        rest = np.setdiff1d(his, rows)
        before += wrong[rest].sum()
        after += (answers(recognizer, bitmaps[rest])[0] != part.labels[rest]).sum()
    recognizer.store.forget_all()
    header("set", "errors before the round", "after")
    row("pendigits", before, after)
