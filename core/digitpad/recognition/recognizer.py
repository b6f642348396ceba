"""The way in for programs, the command line and the window alike."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap, Ink
from digitpad.bitmap.bits import pack
from digitpad.bitmap.normalise import normalise
from digitpad.errors import InputError
from digitpad.features.metrics import METRICS
from digitpad.ink.marks import holds_several
from digitpad.ink.sources import Source, to_ink
from digitpad.ink.strokes import Drawing
from digitpad.prediction import Prediction, Verdict
from digitpad.progress import Progress, silent
from digitpad.recognition.answers import answer
from digitpad.recognition.exemplars import BUILTIN, Exemplars, Train, open_exemplars
from digitpad.recognition.neighbourhood import Neighbourhood
from digitpad.recognition.settings import Settings
from digitpad.recognition.space import Space, shared_space
from digitpad.store.samples import Sample, Store, StoreError

if TYPE_CHECKING:
    from digitpad.numbers.reading import Reading

_BITMAPS_AT_ONCE = 1024


@dataclass(frozen=True)
class Lesson:
    sample: Sample
    contradicts: str | None
    """The other label that the sample's neighbours were sure of, if there is one."""


class Recognizer:
    """Reads digits by the vote of their k nearest exemplars.

    An image is a path, a Pillow image, an array or a `Drawing`. `train` is "builtin" or a data
    set's path. With `taught`, the user's own samples count too.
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
        train: Train = BUILTIN,
        store: Store | None = None,
    ) -> None:
        self.settings = Settings(k, metric, p, smoothing, vote, taught)
        self.store = Store() if store is None else store
        self.store_problem: str | None = None
        """Why the user's samples could not be read, if the last answer had to do without them."""
        self._train = train
        self._latest: tuple[object, Neighbourhood] | None = None

    @classmethod
    def of(
        cls, settings: Settings, train: Train = BUILTIN, store: Store | None = None
    ) -> "Recognizer":
        return cls(**asdict(settings), train=train, store=store)

    @cached_property
    def exemplars(self) -> Exemplars:
        return open_exemplars(self._train)

    @cached_property
    def space(self) -> Space:
        return shared_space(self.exemplars, self.settings)

    def predict(self, image: Source) -> Prediction:
        return self.predict_ink(to_ink(image))

    def predict_many(self, images: Iterable[Source]) -> list[Prediction]:
        return self.predict_inks(map(to_ink, images))

    def predict_ink(self, ink: Ink) -> Prediction:
        return self.predict_inks([ink])[0]

    def predict_inks(self, inks: Iterable[Ink]) -> list[Prediction]:
        # Each ink is let go as soon as it is a bitmap: photos are large.
        seen = ((normalise(ink), holds_several(ink)) for ink in inks)
        predictions: list[Prediction] = []
        while batch := list(islice(seen, _BITMAPS_AT_ONCE)):
            bitmaps, several = zip(*batch, strict=True)
            predictions += map(_heed_several, self.predict_bitmaps(np.array(bitmaps)), several)
        return predictions

    def predict_bitmaps(self, bitmaps: Bitmap, progress: Progress = silent) -> list[Prediction]:
        """Answer for bitmaps of shape (n, 32, 32) that are normalised already."""
        neighbourhood = self._neighbourhood()
        predictions: list[Prediction] = []
        for start in range(0, len(bitmaps), _BITMAPS_AT_ONCE):
            batch = bitmaps[start : start + _BITMAPS_AT_ONCE]
            predictions += answer(batch, neighbourhood, self.settings)
            progress(len(predictions), len(bitmaps))
        return predictions

    def read(self, image: Source) -> "Reading":
        """Read whole numbers, a line of writing a line."""
        from digitpad.numbers.reading import read_ink

        return read_ink(to_ink(image), self)

    def transform(self, images: Iterable[Source]) -> Array:
        """Float32 vectors of shape (n, d) in the metric's feature space."""
        bitmaps = np.array([normalise(to_ink(image)) for image in images], dtype=np.bool_)
        metric, smoothing = METRICS[self.settings.metric], self.settings.smoothing
        if metric.on_bits(smoothing):
            return bitmaps.reshape(-1, SIDE * SIDE).astype(np.float32)
        return metric.vectors(pack(bitmaps), smoothing) * np.float32(metric.step(smoothing))

    def teach(self, image: Source, label: str | int, writer: str | None = None) -> Lesson:
        """Store the image as an exemplar of `label`, for good."""
        drawing = image if isinstance(image, Drawing) else None
        return self.teach_ink(to_ink(image), label, writer, drawing)

    def teach_ink(
        self, ink: Ink, label: str | int, writer: str | None = None, drawing: Drawing | None = None
    ) -> Lesson:
        before = self.predict_bitmaps(normalise(ink)[np.newaxis])[0]
        if before.verdict is Verdict.BLANK:
            raise InputError("there is no ink to teach")
        sample = self.store.add(str(label), before.bitmap, ink, drawing, writer)
        contradicted = before.verdict is Verdict.SURE and before.digit != sample.label
        return Lesson(sample, before.digit if contradicted else None)

    def _neighbourhood(self) -> Neighbourhood:
        """The exemplars with the user's samples as they are now, whoever changed them last."""
        if self.settings.taught:
            try:
                self.store_problem = None
                revision = self.store.revision()
                if self._latest is None or self._latest[0] != revision:
                    taught = Exemplars.of_samples(_newest(self.store.samples()))
                    self._latest = revision, Neighbourhood(self.space, taught, self.store.hidden())
                return self._latest[1]
            except StoreError as error:
                self.store_problem = str(error)
        return self._untaught

    @cached_property
    def _untaught(self) -> Neighbourhood:
        return Neighbourhood(self.space)


def _newest(samples: list[Sample]) -> list[Sample]:
    """Of samples with the same bitmap the newest counts, since it corrects the others."""
    return list({sample.bitmap.tobytes(): sample for sample in samples}.values())


def _heed_several(prediction: Prediction, several: bool) -> Prediction:
    """One digit is never the sure answer for a picture of several."""
    if not several:
        return prediction
    verdict = Verdict.UNSURE if prediction.verdict is Verdict.SURE else prediction.verdict
    confidence = min(prediction.confidence, 0.5)
    return replace(prediction, several=True, verdict=verdict, confidence=confidence)
