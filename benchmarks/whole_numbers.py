"""How often a string of 2 to 8 digits, composed from one writer's pen strokes, is read exactly.

python benchmarks/whole_numbers.py [--part tes] [--strings 1000] [--data ../shared/data]
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

from digitpad.arrays import INK_EDGE, Array, Ink
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.open import open_dataset
from digitpad.recognition.recognizer import Recognizer

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.handwriting import coverage, number_strokes  # noqa: E402

HEIGHT = 64
KINDS = {
    "apart": "apart, by 0.05 to 0.5 of their height",
    "signed": "apart, with a minus sign and a decimal point or comma",
    "close": "pushed together, short of touching",
    "touching": "one pair touches",
}


def glyph(strokes: tuple[Array, ...], pen: float, rng: np.random.Generator) -> Ink:
    """One digit, up to a fifth larger or smaller and a tenth off the baseline."""
    across, down = np.ptp(np.concatenate(strokes), axis=0)
    scale = HEIGHT * rng.uniform(0.8, 1.2) / max(down, across / 1.2)
    size = (int(across * scale + pen + 3), 2 * HEIGHT)
    centre = (size[0] / 2, HEIGHT * (1 + rng.uniform(-0.1, 0.1)))
    return (255 * coverage(list(strokes), size, scale, pen, centre)).astype(np.uint8)


def sign(character: str, pen: float, rng: np.random.Generator) -> Ink:
    (stroke,) = number_strokes(character, rng)
    size = (int(np.ptp(stroke[:, 0]) * HEIGHT + pen + 3), 2 * HEIGHT)
    centre = (size[0] / 2, HEIGHT * (0.5 + stroke[:, 1].mean() + rng.uniform(-0.08, 0.08)))
    return (255 * coverage([stroke], size, HEIGHT, pen, centre)).astype(np.uint8)


def place_at_contact(page: Ink, digit: Ink, end: int, clearance: int) -> int:
    """Slide the digit leftwards from `end` until it is `clearance` pixels from other ink."""
    near = ndimage.maximum_filter(page >= INK_EDGE, 2 * clearance + 1)
    left = end + clearance + 1
    while left and not (near[:, left : left + digit.shape[1]] & (digit >= INK_EDGE)).any():
        left -= 1
    return left


def compose(digits: list[Ink], kind: str, pen: float, rng: np.random.Generator) -> Ink:
    page = np.zeros((2 * HEIGHT, 2 * HEIGHT * (len(digits) + 1)), np.uint8)
    touching = rng.integers(1, len(digits)) if kind == "touching" else None
    end = 0
    for place, digit in enumerate(digits):
        if place == touching:
            left = place_at_contact(page, digit, end, 0) - int(rng.uniform(0, pen))
        elif place and kind == "close":
            left = place_at_contact(page, digit, end, int(rng.uniform(0.05, 0.2) * HEIGHT))
        else:
            left = end + int(rng.uniform(0.05, 0.5) * HEIGHT)
        left = max(left, 0)
        window = page[:, left : left + digit.shape[1]]
        np.maximum(window, digit, out=window)
        end = max(end, left + digit.shape[1])
    return page[:, : end + 8]


def strings(part: Dataset, kind: str, count: int) -> Iterator[tuple[str, Ink]]:
    for seed in range(count):
        rng = np.random.default_rng(seed)
        own = np.flatnonzero(part.writers == rng.choice(np.unique(part.writers)))
        rows = rng.choice(own, rng.integers(2, 9))
        pen = HEIGHT * rng.uniform(0.04, 0.1)
        digits = [glyph(part.pictures[row].strokes, pen, rng) for row in rows]
        text = part.labels[rows].tolist()
        if kind == "signed":
            separator = rng.integers(1, len(rows)), rng.choice([".", ","])
            for place, character in (separator, (0, "-")):
                text.insert(place, character)
                digits.insert(place, sign(character, pen, rng))
        yield "".join(text), compose(digits, kind, pen, rng)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--part", choices=["tra", "tes"], default="tes")
    parser.add_argument("--strings", type=int, default=1000)
    options = parser.parse_args()
    part = open_dataset(options.data / "pendigits" / f"pendigits-orig.{options.part}")
    recognizer = Recognizer(taught=False)
    print("| digits | exactly right | right number of marks | wrong, and no mark unsure |")
    print("|---|---|---|---|")
    for kind, description in KINDS.items():
        outcomes = []
        for text, ink in strings(part, kind, options.strings):
            reading = recognizer.read(255 - ink)
            right, warned = reading.text == text, reading.unsure
            outcomes.append((right, len(reading.marks) == len(text), not (right or warned)))
        shares = " | ".join(f"{share:.1%}" for share in np.mean(outcomes, axis=0))
        print(f"| {description} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
