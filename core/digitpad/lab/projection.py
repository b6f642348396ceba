"""A flat map of exemplars under one metric, on which any other bitmap can be placed."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import smacof
from sklearn.preprocessing import StandardScaler

from digitpad.arrays import Array
from digitpad.bitmap.bits import pack
from digitpad.datasets.dataset import Dataset
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.lab.options import NUMERIC_METRICS
from digitpad.lab.playground.points import View
from digitpad.lab.splits import draw
from digitpad.plots.colours import label_colour, series_colour
from digitpad.plots.plot import Layer, Names, Path, Plot, Scatter
from digitpad.prediction import Prediction
from digitpad.progress import Progress, silent, stages
from digitpad.recognition.feature_index import FeatureIndex, vectors_of
from digitpad.recognition.settings import Settings

SHOWN = 1500
LANDMARKS = 200
_PLACING_STEPS = 30
_MOST_NAMES = 30


class Projection:
    """`pca` takes the vectors' first two principal components; `mds` keeps their distances.

    That is landmark MDS: SMACOF lays out a few samples, and the rest are placed by those.
    """

    def __init__(
        self,
        exemplars: Dataset,
        settings: Settings,
        method: str = "pca",
        seed: int = 0,
        progress: Progress = silent,
        taught: Dataset | None = None,
        standardise: bool = False,
    ) -> None:
        """The `taught` samples are drawn apart, so that a rare label keeps its place.

        A table is mapped by its columns, which `standardise` first gives a variance of 1.
        """
        if exemplars.is_table and len(exemplars.names) < 2:
            raise InputError("a map needs two features or more")
        if exemplars.is_table and settings.metric not in NUMERIC_METRICS:
            settings = replace(settings, metric="euclidean")
        parts = [part for part in (exemplars, taught) if part]
        if method not in ("pca", "mds"):
            raise InputError(f"a map is made by pca or mds, not {method!r}")
        if sum(map(len, parts)) < 3:
            raise InputError("a map needs three exemplars or more")
        describing, measuring, placing = stages(progress, 1, 1, 6)
        self.settings, self.total = settings, sum(map(len, parts))
        shown = [part.take(draw(part.labels, SHOWN, seed)) for part in parts]
        self.exemplars = Dataset.join(shown[::-1])
        if len(shown) > 1:
            vectors = np.vstack([vectors_of(part, settings, describing) for part in shown[::-1]])
            self.exemplars = self.exemplars.with_derived(settings.vectors_key, vectors)
        compared = self.exemplars
        if standardise and compared.is_table:
            compared = replace(compared, features=StandardScaler().fit_transform(compared.raw()))
        self._index = FeatureIndex(compared, settings, describing)
        self._landmarks: FeatureIndex | None = None
        with np.errstate(invalid="ignore"):  # identical bitmaps have no variance to explain
            self._pca = PCA(2, svd_solver="randomized", random_state=seed)
            self.xy: Array = self._pca.fit_transform(self._floats(self._index.vectors))
        first, second = (
            f"principal component {number} ({share:.0%} of the variance)"
            for number, share in enumerate(np.nan_to_num(self._pca.explained_variance_ratio_), 1)
        )
        self.axes = first, second
        if method == "mds":
            rows = draw(self.exemplars.labels, LANDMARKS, seed)
            self._landmarks = self._index.take(rows)
            between = self._distances(self._landmarks.dataset, measuring)
            start = self.xy[rows].astype(np.float64)
            with np.errstate(invalid="ignore"):
                self._anchors, _ = smacof((between + between.T) / 2, init=start, n_init=1, eps=1e-6)
            self.xy = self.place(self._index.dataset, placing)
            unit = "" if compared.is_table else f", {settings.unit}"
            self.axes = (f"MDS axis 1{unit}", f"MDS axis 2{unit}")

    def place(self, samples: Dataset, progress: Progress = silent) -> Array:
        """Where samples lie on the map: shape (n, 2)."""
        if self._landmarks is None:
            xy: Array = self._pca.transform(self._floats(vectors_of(samples, self.settings)))
            return xy
        distances = self._distances(samples, progress)
        anchors = self._anchors @ [1, 1j]  # complex, so that a place is one number
        places = anchors[np.argsort(distances, axis=1)[:, :3]].mean(axis=1)
        for _ in range(_PLACING_STEPS):
            # Each landmark would put the point at the true distance from itself: take the mean.
            offsets = places[:, None] - anchors
            places = (anchors + distances * offsets / (np.abs(offsets) + 1e-12)).mean(axis=1)
        return np.column_stack([places.real, places.imag])

    def plot(self, prediction: Prediction | None = None, places: Array | None = None) -> Plot:
        """The map, with a drawing's star and neighbours at the `places` from `place_answer`."""
        layers, colours, xy = list(self._layers), dict(self._colours), self.xy
        if prediction and places is not None:
            labels = [neighbour.label for neighbour in prediction.neighbours]
            colours |= {label: label_colour(label) for label in labels}
            layers.append(Path.spokes(places[0], places[1:]))
            layers.append(Scatter(places[1:], np.array(labels), 11, rim=1))
            layers.append(Scatter(places[:1], None, 34, "*", rim=1, name="the drawing"))
            xy = np.vstack([xy, places])
        limits = View.around(xy, square=False)
        return Plot("Map", *self.axes, layers=layers, colours=colours, limits=limits, equal=True)

    @cached_property
    def _colours(self) -> dict[str, str]:
        return {
            label: series_colour(number) if self.exemplars.is_table else label_colour(label)
            for number, label in enumerate(self.exemplars.label_counts())
        }

    @cached_property
    def _layers(self) -> list[Layer]:
        """Each cluster is named, so that colour is not the only way to tell labels apart."""
        labels, names = self.exemplars.labels, list(self._colours)
        points = Scatter(self.xy, labels, rim=0.15, ids=self.exemplars.ids)
        if len(names) > _MOST_NAMES:
            return [points]
        centres = np.array([np.median(self.xy[labels == name], axis=0) for name in names])
        return [points, Names(centres, [name[:12] for name in names])]

    def place_answer(self, prediction: Prediction) -> Array:
        """The drawing's place, and then those of its neighbours."""
        bitmaps = [prediction.bitmap, *(neighbour.bitmap for neighbour in prediction.neighbours)]
        return self.place(Dataset.of_bitmaps(pack(np.array(bitmaps))))

    def _floats(self, vectors: Array) -> Array:
        if self.exemplars.features is not None:
            return vectors.astype(np.float32)
        metric, smoothing = METRICS[self.settings.metric], self.settings.smoothing
        values = np.unpackbits(vectors, axis=1) if metric.on_bits(smoothing) else vectors
        return values * np.float32(metric.step(smoothing))

    def _distances(self, samples: Dataset, progress: Progress) -> Array:
        """From each sample to each landmark."""
        assert self._landmarks is not None
        found = self._landmarks.search(samples, len(self._landmarks), progress)
        return found.sorted_by(found.rows).distances
