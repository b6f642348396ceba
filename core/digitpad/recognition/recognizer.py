"""The way in for programs, the command line and the window alike."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from string import digits
from weakref import WeakKeyDictionary

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap, Ink
from digitpad.bitmap.bits import pack
from digitpad.bitmap.normalise import normalise, normalise_many
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.in_memory import as_label
from digitpad.datasets.named import BUILTIN, NothingTaught, means_taught, store_of, taught_samples
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.finder.segment import Segment, upright_ink
from digitpad.finder.writing import Writing, find_one, find_writing, to_ink
from digitpad.ink.sources import Source
from digitpad.ink.strokes import Box, Drawing
from digitpad.numbers.page import read_page
from digitpad.numbers.reading import Reading
from digitpad.numbers.region import within
from digitpad.numbers.single import predict_each
from digitpad.numbers.votes import Predict
from digitpad.prediction import Prediction, Verdict
from digitpad.progress import Progress, in_batches, silent
from digitpad.recognition.answers import Answers
from digitpad.recognition.exemplars import Data, open_exemplars
from digitpad.recognition.feature_index import FeatureIndex, shared_index
from digitpad.recognition.personal_index import PersonalIndex
from digitpad.recognition.settings import Settings
from digitpad.recognition.vector_cache import taught_vectors
from digitpad.store.collections import UnknownCollection
from digitpad.store.database import StoreError
from digitpad.store.samples import Sample, Store

_BITMAPS_AT_ONCE = 1024
_IMAGES_AT_ONCE = 256


@dataclass(frozen=True)
class Lesson:
    sample: Sample
    contradicts: str | None
    """The other label that the sample's neighbours were sure of, if there is one."""


class Recognizer:
    """Reads digits by the vote of their k nearest exemplars.

    An image is a path, a Pillow image, an array or a `Drawing`.

    Parameters
    ----------
    k : how many neighbours vote
    metric : a name in `digitpad.features.metrics.METRICS`
    p : the power of the minkowski metric
    smoothing : the blur's standard deviation in pixels, for the metrics that use it
    vote : "distance" for weights of 1 / d^8, or "majority"
    taught : whether the user's own samples count beside `train`
    train : "builtin", a data set's path, a `Dataset`, a pair (images, labels), or "taught" for the
        user's own samples alone; by default "builtin", unless `collection` was started without it
    collection : the name of a collection of the user's samples, in place of the default one
    store : where those samples are kept; the user's own file by default

    Examples
    --------
    >>> stroke = np.zeros((40, 40))
    >>> stroke[5:35, 19:22] = 1
    >>> Recognizer().predict(stroke).digit
    '1'
    """

    def __init__(
        self,
        k: int = Settings.k,
        metric: str = Settings.metric,
        *,
        p: float = Settings.p,
        smoothing: float = Settings.smoothing,
        vote: str = Settings.vote,
        taught: bool = Settings.taught,
        train: Data | None = None,
        collection: str | None = None,
        store: Store | None = None,
    ) -> None:
        self.settings = Settings(k, metric, p, smoothing, vote, taught)
        if collection is not None:
            store = Store(store.path if store else None, collection)
        self.store = store or (store_of(str(train)) if means_taught(train) else Store())
        self.store_problem: str | None = None
        """Why the user's samples could not be read, if the last answer had to do without them."""
        self._train = train
        self._latest: tuple[str, PersonalIndex] | None = None

    @classmethod
    def of(
        cls, settings: Settings, train: Data | None = None, store: Store | None = None
    ) -> "Recognizer":
        return cls(**asdict(settings), train=train, store=store)

    @cached_property
    def _taught_alone(self) -> bool:
        if self._train is None and self.store.collection.is_named:
            return not self.store.collection.info().builtin
        return means_taught(self._train)

    @property
    def exemplars(self) -> Dataset:
        """The samples of `train`, as bitmaps."""
        return self._taught_samples() if self._taught_alone else self._given_exemplars

    @cached_property
    def _given_exemplars(self) -> Dataset:
        return open_exemplars(BUILTIN if self._train is None else self._train)

    @property
    def index(self) -> FeatureIndex:
        """`exemplars` under this metric, for searching many samples at once."""
        return self.personal_index().base

    def predict(self, image: Source | Writing) -> Prediction:
        """Read one digit. The answer holds the verdict, the confidence and the k neighbours."""
        return self.predict_many([image])[0]

    def predict_many(self, images: Iterable[Source | Writing]) -> list[Prediction]:
        """As `predict` for each image, but faster."""
        writings, predictions = map(find_one, images), list[Prediction]()
        while batch := list(islice(writings, _IMAGES_AT_ONCE)):
            predictions += predict_each(batch, self.predictor())
        return predictions

    def predict_inks(self, inks: Sequence[Ink]) -> list[Prediction]:
        """Answer for marks that have been told from their paper already."""
        return self.predict_bitmaps(normalise_many(inks))

    def predict_bitmaps(self, bitmaps: Bitmap, progress: Progress = silent) -> list[Prediction]:
        """Answer for bitmaps of shape (n, 32, 32) that are normalised already."""
        return self._answer(bitmaps, self.personal_index(), progress)

    def _answer(
        self, bitmaps: Bitmap, index: PersonalIndex, progress: Progress = silent
    ) -> list[Prediction]:
        settings = self.settings
        if self._taught_alone:  # a new collection answers from its first sample on
            settings = replace(settings, k=min(settings.k, len(index)))
        predictions: list[Prediction] = []
        for rows in in_batches(len(bitmaps), _BITMAPS_AT_ONCE, progress):
            queries = Dataset.of_bitmaps(pack(bitmaps[rows]))
            predictions += Answers(index, queries, settings).predictions(bitmaps[rows])
        return predictions

    def read(
        self, image: Source | Writing, region: Box | None = None, expect: str | None = None
    ) -> Reading:
        """Read whole numbers, lines of them and tables.

        Parameters
        ----------
        region : left, top, right and bottom of the part to read, as fractions of the page
        expect : a regular expression; a number that does not match it, whole, is flagged
        """
        reading = read_page(within(find_writing(image), region), self.predictor(), expect)
        return reading if isinstance(image, Writing) else replace(reading, source=image)

    def has_no_numbers(self) -> bool:
        """A collection of one's own reads a picture as one symbol, until it holds every digit."""
        try:
            return self._taught_alone and not set(digits) <= set(self.index.knn.classes_)
        except NothingTaught:
            return True

    def predictor(self) -> Predict:
        """Answers for marks, by the user's samples as they are now. It reads each mark once."""
        index, known = self.personal_index(), WeakKeyDictionary[Segment, Prediction]()

        def predict(segments: Sequence[Segment]) -> list[Prediction]:
            if new := [segment for segment in segments if segment not in known]:
                bitmaps = normalise_many(list(map(upright_ink, new)))
                known.update(zip(new, self._answer(bitmaps, index), strict=True))
            return [known[segment] for segment in segments]

        return predict

    def transform(self, images: Iterable[Source]) -> Array:
        """Float32 vectors of shape (n, d) in the metric's feature space."""
        bitmaps = np.array([normalise(to_ink(image)) for image in images], dtype=np.bool_)
        metric, smoothing = METRICS[self.settings.metric], self.settings.smoothing
        if metric.on_bits(smoothing):
            return bitmaps.reshape(-1, SIDE * SIDE).astype(np.float32)
        return metric.vectors(pack(bitmaps), smoothing) * np.float32(metric.step(smoothing))

    def teach(self, image: Source, label: str | float, writer: str | None = None) -> Lesson:
        """Store the image as an exemplar of `label`, for good."""
        drawing = image if isinstance(image, Drawing) else None
        return self.teach_ink(to_ink(image), label, writer, drawing)

    def teach_ink(
        self,
        ink: Ink,
        label: str | float,
        writer: str | None = None,
        drawing: Drawing | None = None,
    ) -> Lesson:
        text, bitmap = as_label(label), normalise(ink)
        if not bitmap.any():
            raise InputError("there is no ink to teach")
        try:
            before = self.predict_bitmaps(bitmap[np.newaxis])[0]
        except (NothingTaught, UnknownCollection):
            before = None
        sample = self.store.add(text, bitmap, ink, drawing, writer)
        sure_of = before.digit if before and before.verdict is Verdict.SURE else None
        return Lesson(sample, None if sure_of == sample.label else sure_of)

    def personal_index(self) -> PersonalIndex:
        """The exemplars with the user's samples as they are now, whoever changed them last."""
        if not (self.settings.taught or self._taught_alone):
            return self._untaught
        try:
            self.store_problem = None
            revision = self.store.revision()
            if self._latest is None or self._latest[0] != revision:
                self._latest = revision, self._build_personal_index()
            return self._latest[1]
        except StoreError as error:
            if self._taught_alone:
                raise
            self.store_problem = str(error)
            return self._untaught

    def _build_personal_index(self) -> PersonalIndex:
        taught = self._taught_samples()
        if not self._taught_alone:
            return PersonalIndex(self._untaught.base, taught, self.store.hidden())
        if not taught:
            raise NothingTaught
        return PersonalIndex(FeatureIndex(taught, self.settings))

    def _taught_samples(self) -> Dataset:
        samples = taught_samples(self.store)
        vectors = taught_vectors(samples.packed, self.settings, self.store.vectors_folder)
        return samples.with_derived(self.settings.vectors_key, vectors)

    @cached_property
    def _untaught(self) -> PersonalIndex:
        return PersonalIndex(shared_index(self.exemplars, self.settings.geometry))
