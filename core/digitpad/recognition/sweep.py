"""One bitmap's answer for every k under every metric."""

from collections.abc import Iterator
from dataclasses import replace

from digitpad.arrays import Bitmap
from digitpad.bitmap.bits import pack
from digitpad.datasets.dataset import Dataset
from digitpad.features.metrics import METRICS
from digitpad.recognition.feature_index import FeatureIndex, with_cached_vectors
from digitpad.recognition.recognizer import Recognizer
from digitpad.recognition.settings import MAX_K, Settings


class Sweep:
    """It keeps each metric's index between calls. Metrics with one feature map share vectors."""

    def __init__(self) -> None:
        self._exemplars: Dataset | None = None
        self._indexes: dict[Settings, FeatureIndex] = {}

    def answers(self, recognizer: Recognizer, bitmap: Bitmap) -> Iterator[tuple[str, list[str]]]:
        """Each metric's name, and the winners for k = 1 to `MAX_K`, or to the last exemplar."""
        settings, query = recognizer.settings, Dataset.of_bitmaps(pack(bitmap))
        personal = recognizer.personal_index()
        exemplars = personal.base.dataset if personal.is_taught_alone else recognizer.exemplars
        wanted = {name: replace(settings, metric=name).geometry for name in METRICS}
        kept = self._indexes if exemplars is self._exemplars else {}
        self._indexes = {key: index for key, index in kept.items() if key in wanted.values()}
        self._exemplars = exemplars
        for name, geometry in wanted.items():
            found, _ = personal.over(self._index(exemplars, geometry)).search(query, MAX_K)
            ks = range(1, found.rows.shape[1] + 1)
            yield name, [found.first(k).vote(settings.vote).labels.item(0) for k in ks]

    def _index(self, exemplars: Dataset, geometry: Settings) -> FeatureIndex:
        if geometry not in self._indexes:
            key = geometry.vectors_key
            alike = (each.dataset for each in self._indexes.values() if key in each.dataset.derived)
            samples = next(alike, None) or with_cached_vectors(exemplars, geometry)
            self._indexes[geometry] = FeatureIndex(samples, geometry)
        return self._indexes[geometry]
