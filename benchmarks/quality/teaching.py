"""Replay each writer, teaching every misread sample, through the real store."""

import numpy as np

from digitpad import Recognizer
from digitpad.bitmap.normalise import normalise
from digitpad.datasets.formats.unipen import Trace
from digitpad.finder.writing import to_ink
from digitpad.ink.raster import rasterise
from digitpad.ink.strokes import Drawing, Stroke
from quality.sets import header, percent, row


def digits(recognizer, bitmaps):
    return np.array([each.digit for each in recognizer.predict_bitmaps(bitmaps)])


def teach(recognizer, part, n, label):
    picture = part.pictures[n]
    ink = picture.ink() if isinstance(picture, Trace) else to_ink(part.images[n])
    recognizer.teach_ink(ink, label)


def replay(part, bitmaps, rng):
    """Errors without and with teaching, and the mean rise in the other writers' error."""
    recognizer = Recognizer()
    recognizer.store.forget_all()
    wrong = digits(recognizer, bitmaps) != part.labels
    errors, rises = 0, []
    for writer in np.unique(part.writers):
        for n in rng.permutation(np.flatnonzero(part.writers == writer)):
            if digits(recognizer, bitmaps[n : n + 1])[0] != part.labels[n]:
                errors += 1
                teach(recognizer, part, n, part.labels[n])
        others = part.writers != writer
        after = digits(recognizer, bitmaps[others]) != part.labels[others]
        rises.append(percent(after) - percent(wrong[others]))
        recognizer.store.forget_all()
    return int(wrong.sum()), errors, float(np.mean(rises)), max(rises)


def jittered(drawing, rng):
    """Each point moves by about 1% of the digit's size, and the whole turns by about 3 degrees."""
    linear = np.eye(2) + rng.normal(0, 0.05, (2, 2))
    strokes = []
    for stroke in drawing.strokes:
        points = np.array(stroke.points)[:, :2] @ linear + 100
        points += rng.normal(0, 2, points.shape)
        strokes.append(Stroke(tuple((x, y, 1.0) for x, y in points), stroke.width))
    return Drawing(tuple(strokes))


def one_lesson(part, bitmaps, rows, labels, rng):
    """The share of jittered copies that follow the lesson, and of that digit's others that do."""
    recognizer, copies, spoiled = Recognizer(), [], []
    for n, label in zip(rows, labels, strict=True):
        kin = np.flatnonzero((part.labels == part.labels[n]) & (part.writers == part.writers[n]))
        kin = kin[kin != n]
        before = digits(recognizer, bitmaps[kin]) == part.labels[n]
        teach(recognizer, part, n, label)
        drawing = part.pictures[n].drawing()
        shaken = np.array([normalise(rasterise(jittered(drawing, rng))) for _ in range(10)])
        copies += list(digits(recognizer, shaken) == label)
        spoiled += list(digits(recognizer, bitmaps[kin])[before] != part.labels[n])
        recognizer.store.forget_all()
    return percent(copies), percent(spoiled)


def teaching(sets):
    rng = np.random.default_rng(0)
    header("set", "errors untaught", "errors taught", "others' rise, mean points", "worst")
    for name in ("scans", "pendigits"):
        row(name, *replay(sets.parts[name], sets.bitmaps[name], rng))

    part, bitmaps = sets.parts["pendigits"], sets.bitmaps["pendigits"]
    misread = np.flatnonzero(digits(Recognizer(), bitmaps) != part.labels)
    anyone = rng.choice(len(part), 100, replace=False)
    mistakes = (part.labels[anyone].astype(int) + rng.integers(1, 10, len(anyone))) % 10
    print()
    header("one lesson", "jittered copies that follow, %", "the writer's same digit now misread, %")
    row("a misread digit put right", *one_lesson(part, bitmaps, misread, part.labels[misread], rng))
    row("a digit taught wrongly", *one_lesson(part, bitmaps, anyone, mistakes.astype(str), rng))
