"""Labelled samples from a data set or from exemplars, seen as pixels or as bitmaps."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np
from PIL import Image

from digitpad.arrays import Array
from digitpad.bitmap.bits import pack, unpack
from digitpad.datasets.part import Part
from digitpad.features.metrics import METRICS
from digitpad.lab.stages import in_batches, stages
from digitpad.progress import Progress, silent
from digitpad.recognition.exemplars import Exemplars
from digitpad.recognition.settings import Settings

Shape = tuple[int, int, int]
"""Height, width and channels (1 or 3)."""


class Samples:
    def __init__(self, source: Part | Exemplars, within: "tuple[Samples, Array] | None" = None):
        self.source = source
        self.labels = source.labels
        self.names = source.names if isinstance(source, Part) else source.ids
        self._within = within
        self._derived: dict[Hashable, Array] = {}

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def writers(self) -> Array | None:
        """None unless every sample's writer is known, and there are several."""
        writers = self.source.writers if isinstance(self.source, Part) else None
        return writers if writers is not None and all(writers) and len(set(writers)) > 1 else None

    def label_counts(self) -> dict[str, int]:
        labels, counts = np.unique(self.labels, return_counts=True)
        return dict(zip(labels.tolist(), counts.tolist(), strict=True))

    def take(self, rows: Array) -> "Samples":
        return Samples(self.source.take(rows))

    def to_show(self, rows: Array) -> "Samples":
        """As `take`, with the pictures made so far, but without the vectors, which are large."""
        taken = self.take(rows)
        pictures = (key for key in self._derived if not isinstance(key, Settings))
        taken._derived = {key: self._derived[key][rows] for key in pictures}
        return taken

    def fold(self, rows: Array) -> "Samples":
        """As `take`, but what depends on one sample alone is worked out once for all folds."""
        return Samples(self.source.take(rows), (self, rows))

    def image(self, row: int) -> Array:
        """uint8, grey or colour, at its own size."""
        if isinstance(self.source, Part):
            return self.source.images[row]
        return unpack(self.source.packed[row]) * np.uint8(255)

    def images(self, shape: Shape, progress: Progress = silent) -> Array:
        """Every image in one shape: uint8, (n, height, width, channels)."""

        def stack(samples: Samples) -> Array:
            images = np.empty((len(samples), *shape), np.uint8)
            for batch in in_batches(len(samples), 64, progress):
                for row in range(len(samples))[batch]:
                    images[row] = _conform(samples.image(row), shape)
            return images

        return self._derive(shape, stack)

    def exemplars(self, progress: Progress = silent) -> Exemplars:
        """The samples' normalised bitmaps."""
        if isinstance(self.source, Exemplars):
            return self.source

        def normalise(samples: Samples) -> Array:
            assert isinstance(samples.source, Part)
            return pack(samples.source.bitmaps(progress))

        packed = self._derive("bitmaps", normalise)
        sources = np.broadcast_to("set", len(self))
        return Exemplars("set", self.names, self.labels, sources, packed)

    def described(self, settings: Settings, progress: Progress = silent) -> Exemplars:
        """The bitmaps with their vectors under one metric."""
        normalising, describing = stages(progress, 1, 1)
        exemplars = self.exemplars(normalising)
        if settings.metric in exemplars.vectors:
            return exemplars

        def describe(samples: Samples) -> Array:
            metric = METRICS[settings.metric]
            return metric.vectors(samples.exemplars().packed, settings.smoothing, describing)

        vectors = self._derive(settings.geometry, describe)
        return replace(exemplars, vectors={settings.metric: vectors})

    def _derive(self, key: Hashable, make: "Callable[[Samples], Array]") -> Array:
        if self._within:
            whole, rows = self._within
            part: Array = whole._derive(key, make)[rows]
            return part
        if key not in self._derived:
            self._derived[key] = make(self)
        return self._derived[key]


def unstacked(image: Array) -> Array:
    """One of `Samples.images` as an ordinary grey or colour image."""
    return image[..., 0] if image.shape[-1] == 1 else image


def _conform(image: Array, shape: Shape) -> Array:
    if np.atleast_3d(image).shape != shape:
        picture = Image.fromarray(image).convert("RGB" if shape[2] == 3 else "L")
        image = np.asarray(picture.resize(shape[1::-1], Image.Resampling.BILINEAR))
    return image.reshape(shape)
