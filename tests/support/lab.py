"""Small seeded sets for the lab: sloppy digits by several writers, and colour photographs."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import ndimage

from digitpad.datasets.dataset import Dataset
from digitpad.datasets.pictures import Bits
from support.handwriting import coverage, digit_strokes


@cache
def digits(count, seed=0, writers=0):
    """Each digit in turn, as 32x32 bits. One label in 20 is wrong, so that there are errors."""
    rng = np.random.default_rng(seed)
    labels = [str(row % 10) for row in range(count)]
    bits = [Bits(coverage(digit_strokes(label, rng), (32, 32), 24, 3) > 0.5) for label in labels]
    for row in range(0, count - 1, 41):
        labels[row], labels[row + 1] = labels[row + 1], labels[row]
    hands = [f"writer {row // 10 % writers}" for row in range(count)] if writers else None
    return Dataset.of([f"{seed}-{row}" for row in range(count)], labels, bits, hands)


def digit_set():
    return replace(Dataset.of_parts(digits(300), digits(100, seed=1)), name="digits")


@cache
def photographs(count, seed=0):
    """Blotchy pictures. `red` and `blue` differ in colour, and `stripes` in its edges alone."""
    rng = np.random.default_rng(seed)
    labels = np.resize(["red", "blue", "stripes"], count)
    images = 128 + 300 * ndimage.gaussian_filter(rng.normal(size=(count, 16, 16, 3)), (0, 2, 2, 0))
    images[labels == "red", ..., 0] += 80
    images[labels == "blue", ..., 2] += 80
    phases = rng.uniform(0, 2 * np.pi, (np.sum(labels == "stripes"), 1, 1, 1))
    images[labels == "stripes"] += 70 * np.sin(np.arange(16)[:, None] * 1.5 + phases)
    names = [f"{seed}-{row}" for row in range(count)]
    writers = [f"camera {row // 3 % 5}" for row in range(count)]
    return Dataset.of_pixels(names, labels, images.clip(0, 255).astype(np.uint8), writers)


def photograph_set():
    return replace(Dataset.of_parts(photographs(90), photographs(30, seed=1)), name="photographs")


def save(dataset, path):
    arrays = {}
    for name, part in (("train", dataset.train), ("test", dataset.test)):
        arrays |= {f"x_{name}": np.array(list(part.images)), f"y_{name}": part.labels}
        arrays |= {} if part.writers is None else {f"writers_{name}": part.writers}
    np.savez(path, **arrays)
    return path
