"""Small public sets that are installed with scikit-learn, and so need no download."""

from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image

from digitpad.arrays import SIDE
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.pictures import Bits

BUNDLED = {"uci-digits": "UCI digits", "iris": "Iris flowers", "wine": "Wines"}
"""Each one's name, and its title in the window."""


@cache
def load_bundled(name: str) -> Dataset:
    from sklearn import datasets  # it takes a second, which no other set should cost

    if name != "uci-digits":
        table = datasets.load_iris() if name == "iris" else datasets.load_wine()
        labels = table.target_names[table.target]
        return replace(Dataset.of_features(table.data, labels, table.feature_names), name=name)
    digits = datasets.load_digits()
    # Each of the 8x8 values counts the ink in 4x4 bits. Interpolation brings back the outline.
    counts = (Image.fromarray(image.astype(np.float32)) for image in digits.images)
    bitmaps = (
        np.asarray(each.resize((SIDE, SIDE), Image.Resampling.BICUBIC)) > 8 for each in counts
    )
    ids = [f"{name}#{row}" for row in range(len(digits.target))]
    return replace(Dataset.of(ids, digits.target.astype(str), map(Bits, bitmaps)), name=name)
