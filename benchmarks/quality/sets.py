"""The public sets, each opened and normalised once, and how their figures are printed."""

from functools import cached_property

import numpy as np

from digitpad import Recognizer
from digitpad.datasets.named import builtin
from digitpad.datasets.open import open_dataset

ZIPS = {"scans": "scans.zip", "photos": "photos.zip", "drawn": "drawn.zip"}
REPORTED = {
    "MNIST": "mnist/t10k-images-idx3-ubyte.gz",
    **ZIPS,
    "pendigits": "pendigits/pendigits-orig.tes",
    "optdigits": "optdigits/optdigits-orig.windep",
}
DEVELOPED_ON = {
    "MNIST": "mnist/train-images-idx3-ubyte.gz",
    **ZIPS,
    "pendigits": "pendigits/pendigits-orig.tra",
    "optdigits": "optdigits/optdigits-orig.tra",
}
UNSEEN = slice(57_000, 60_000)  # of MNIST's training part: the network is not trained on these


class Sets:
    def __init__(self, data, develop):
        self.data, self.develop = data, develop

    def open(self, file):
        return open_dataset(self.data / file)

    @cached_property
    def parts(self):
        files = DEVELOPED_ON if self.develop else REPORTED
        parts = {name: self.open(file) for name, file in files.items()}
        if self.develop:
            parts["MNIST"] = parts["MNIST"].take(UNSEEN)
        return parts

    @cached_property
    def bitmaps(self):
        return {name: part.bitmaps() for name, part in self.parts.items()}

    @cached_property
    def exemplars(self):
        if not self.develop:
            return builtin()
        unseen = [f"mnist-{row}" for row in range(UNSEEN.start, UNSEEN.stop)]
        return builtin().take(~np.isin(builtin().ids, unseen))

    def predictions(self, **settings):
        recognizer = Recognizer(**settings, taught=False, train=self.exemplars)
        return {name: recognizer.predict_bitmaps(each) for name, each in self.bitmaps.items()}

    def right(self, predictions):
        return {
            name: np.array([each.digit for each in predictions[name]]) == part.labels
            for name, part in self.parts.items()
        }


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells):
    print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|")


def percent(flags):
    return 100 * float(np.mean(flags))
