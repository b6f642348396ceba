"""A flat map of exemplars under one metric, on which any other bitmap can be placed."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from digitpad.arrays import Array, Packed
from digitpad.bitmap.bits import pack
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.lab.splits import draw
from digitpad.lab.stages import in_batches, stages
from digitpad.prediction import Prediction
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import Exemplars
from digitpad.recognition.settings import Settings
from digitpad.recognition.space import Space

SHOWN = 1500
LANDMARKS = 200
_PLACING_STEPS = 30


class Atlas:
    """`pca` turns the metric's vectors to their widest view; `mds` keeps its distances instead.

    MDS is run on a few landmarks, and everything else is placed by its distances to those.
    """

    def __init__(
        self,
        exemplars: Exemplars,
        settings: Settings,
        method: str = "pca",
        seed: int = 0,
        progress: Progress = silent,
    ) -> None:
        if method not in ("pca", "mds"):
            raise InputError(f"a map is made by pca or mds, not {method!r}")
        if len(exemplars) < 3:
            raise InputError("a map needs three exemplars or more")
        describing, measuring, placing = stages(progress, 1, 1, 6)
        self.settings, self.total = settings, len(exemplars)
        self.exemplars = exemplars.take(draw(exemplars.labels, SHOWN, seed))
        self._space = Space(self.exemplars, settings, describing)
        self._landmarks: Space | None = None
        with np.errstate(invalid="ignore"):  # identical bitmaps have no variance to explain
            self._pca = PCA(2, svd_solver="randomized", random_state=seed)
            self.xy: Array = self._pca.fit_transform(self._floats(self._space.vectors))
        self.axes = tuple(
            f"principal component {number} ({share:.0%} of the variance)"
            for number, share in enumerate(np.nan_to_num(self._pca.explained_variance_ratio_), 1)
        )
        if method == "mds":
            rows = draw(self.exemplars.labels, LANDMARKS, seed)
            self._landmarks = self._space.take(rows)
            between = self._distances(self._landmarks.exemplars.packed, measuring)
            start = self.xy[rows].astype(np.float64)
            with np.errstate(invalid="ignore"):
                self._anchors, _ = smacof((between + between.T) / 2, init=start, n_init=1, eps=1e-6)
            self.xy = self.place(self.exemplars.packed, placing)
            self.axes = (f"MDS axis 1, {settings.unit}", f"MDS axis 2, {settings.unit}")

    def place(self, packed: Packed, progress: Progress = silent) -> Array:
        """Where bitmaps lie on the map: (n, 2)."""
        if self._landmarks is None:
            xy: Array = self._pca.transform(self._floats(self._space.transform(packed)))
            return xy
        distances = self._distances(packed, progress)
        anchors = self._anchors @ [1, 1j]  # complex, so that a place is one number
        places = anchors[np.argsort(distances, axis=1)[:, :3]].mean(axis=1)
        for _ in range(_PLACING_STEPS):
            # Each landmark would put the point at the true distance from itself: take the mean.
            offsets = places[:, None] - anchors
            places = (anchors + distances * offsets / (np.abs(offsets) + 1e-12)).mean(axis=1)
        return np.column_stack([places.real, places.imag])

    def centres(self) -> dict[str, Array]:
        """The middle of each label's points."""
        labels = self.exemplars.labels
        return {name: np.median(self.xy[labels == name], axis=0) for name in set(labels.tolist())}

    def place_answer(self, prediction: Prediction) -> Array:
        """The drawing's place, and then those of its neighbours."""
        bitmaps = [prediction.bitmap, *(neighbour.bitmap for neighbour in prediction.neighbours)]
        return self.place(pack(np.array(bitmaps)))

    def _floats(self, vectors: Array) -> Array:
        metric, smoothing = METRICS[self.settings.metric], self.settings.smoothing
        values = np.unpackbits(vectors, axis=1) if metric.on_bits(smoothing) else vectors
        return values * np.float32(metric.step(smoothing))

    def _distances(self, packed: Packed, progress: Progress) -> Array:
        """From each bitmap to each landmark."""
        assert self._landmarks is not None
        table = np.empty((len(packed), len(self._landmarks.exemplars)))
        for batch in in_batches(len(packed), 100, progress):
            distances, rows = self._landmarks.search(packed[batch], table.shape[1])
            np.put_along_axis(table[batch], rows, distances, axis=1)
        return table
