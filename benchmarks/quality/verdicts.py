"""Whether verdicts and confidence tell the truth, and whether neighbours look like the drawing."""

import numpy as np

from digitpad import KNN, Recognizer
from digitpad.bitmap.bits import unpack
from digitpad.ink.strokes import Drawing, Stroke
from quality.sets import header, percent, row
from quality.symbols import LIKE_DIGITS, read_letters

SETTINGS = ({}, {"k": 1}, {"k": 50, "vote": "majority"}, {"metric": "hog"}, {"metric": "hamming"})


def title(settings):
    return ", ".join(f"{name}={value}" for name, value in settings.items()) or "default"


def calibration_error(confidence, right):
    bins = np.minimum(confidence * 15, 14).astype(int)
    return 100 * float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def verdicts(sets):
    header("settings", "sure, %", "of those right, %", "not a digit, %", "calibration error, %")
    for settings in SETTINGS:
        predictions = sets.predictions(**settings)
        right = np.concatenate(list(sets.right(predictions).values()))
        pooled = [each for some in predictions.values() for each in some]
        verdict = np.array([each.verdict for each in pooled])
        confidence = np.array([each.confidence for each in pooled])
        sure = verdict == "sure"
        refused = percent(verdict == "not a digit")
        error = calibration_error(confidence, right)
        row(title(settings), percent(sure), percent(right[sure]), refused, error)

    inked = [each for some in sets.predictions().values() for each in some if each.digit]
    first = np.mean([(each.bitmap ^ each.neighbours[0].bitmap).sum() for each in inked])
    closest = KNN(1, "hamming").fit(
        unpack(sets.exemplars.packed).reshape(-1, 1024), sets.exemplars.labels
    )
    least = closest.kneighbors(np.array([each.bitmap.ravel() for each in inked]))[0].mean()
    print(f"\nPixels that differ: first {first:.1f}, closest {least:.1f}: {first / least:.2f}x")


def scribble(rng):
    """A pen that wanders, with some momentum, and keeps to the middle of the pad."""
    place, velocity, points = rng.uniform(-80, 80, 2), np.zeros(2), []
    for _ in range(rng.integers(60, 300)):
        velocity = 0.9 * velocity + rng.normal(0, 7, 2) - 0.03 * place
        place = place + velocity
        points.append((*np.clip(np.add(place, (320, 240)), 10, (630, 470)), 1.0))
    return Drawing((Stroke(tuple(points), rng.uniform(6, 24)),))


def filled_pad(rng):
    rows = np.arange(rng.uniform(0, 80), rng.uniform(400, 480), rng.uniform(8, 22))
    edges = rng.uniform(0, 120), rng.uniform(520, 640)
    points = tuple((edges[n % 2] + rng.normal(0, 15), y, 1.0) for n, y in enumerate(rows))
    return Drawing((Stroke(points, rng.uniform(24, 48)),))


def refusals(sets):
    rng = np.random.default_rng(0)
    symbols = sets.open("symbols.zip")
    letters, names = read_letters(sets)
    like_digits = np.isin(names, list(LIKE_DIGITS))
    kinds = {
        "scribbles": [scribble(rng) for _ in range(300)],
        "filled pads": [filled_pad(rng) for _ in range(100)],
        f"letters {LIKE_DIGITS}": list(letters.take(like_digits).images),
        "other letters": list(letters.take(~like_digits).images),
        **{
            name: list(symbols.take(symbols.labels == name).images)
            for name in np.unique(symbols.labels)
        },
    }
    header("settings", "share, %", *kinds)
    for settings in ({}, {"metric": "hog"}, {"metric": "hamming"}):
        recognizer = Recognizer(**settings, taught=False)
        given = [
            np.array([each.verdict for each in recognizer.predict_many(images)])
            for images in kinds.values()
        ]
        for verdict in ("not a digit", "sure"):
            row(title(settings), verdict, *(f"{percent(each == verdict):.1f}" for each in given))
