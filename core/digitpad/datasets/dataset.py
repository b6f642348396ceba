"""Labelled samples, wherever they came from."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap, Packed
from digitpad.bitmap.bits import pack, unpack
from digitpad.datasets.in_memory import as_features, as_labels, as_pictures
from digitpad.datasets.limits import MAX_FILE_BYTES, check_names, check_samples
from digitpad.datasets.listing import natural_order
from digitpad.datasets.pictures import (
    Bits,
    LazyImages,
    Normalised,
    PackedBitmaps,
    Picture,
    Pictures,
    Pixels,
    as_bytes,
)
from digitpad.errors import InputError
from digitpad.progress import Progress, silent

if TYPE_CHECKING:
    from pandas import DataFrame

_BITMAPS = "bitmaps"
_FIRST_BATCH = 4
_LARGEST_BATCH = 2048
_BATCH_SECONDS = 0.3


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled samples, whose rows are images or plain feature vectors.

    Make one with `open_dataset`, `Dataset.of_images` or `Dataset.of_features`.

    Attributes
    ----------
    ids, labels : str arrays of shape (n_samples,)
    sources : str array of shape (n_samples,): `mnist`, `strokes`, `font`, `taught` or `set`
    writers : str array of shape (n_samples,), "" where unknown; None if none is known
    features : array of shape (n_samples, n_features), or None; if set, these are what is compared
    feature_names : a name for each column of `features`, or empty
    damaged : one line for each sample that could not be read, and so is not among the others
    notes : one line for each file that was left out, such as a test part without labels

    Examples
    --------
    >>> flowers = Dataset.of_features([[1.4, 0.2], [4.7, 1.4]], ["setosa", "versicolor"])
    >>> flowers.label_counts()
    {'setosa': 1, 'versicolor': 1}
    """

    ids: Array
    labels: Array
    sources: Array
    pictures: Pictures
    """One for each sample; none in a table."""
    features: Array | None = None
    feature_names: tuple[str, ...] = ()
    writers: Array | None = None
    name: str = "set"
    damaged: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    parts: "tuple[Dataset, Dataset] | None" = None
    """The training and the test part, if the set came with both."""
    derived: dict[str, Array] = field(default_factory=dict)
    """Arrays with a row a sample that are worked out already, such as one metric's vectors."""
    columns: tuple[str, ...] = ()
    """Every column of the table that it was read from, among them `label_name`."""
    label_name: str = "label"

    @classmethod
    def of(
        cls,
        ids: Sequence[str] | Array,
        labels: Sequence[str] | Array,
        pictures: Iterable[Picture],
        writers: Sequence[str] | Array | None = None,
        damaged: Iterable[str] = (),
    ) -> "Dataset":
        """From a reader's plain lists. An empty string stands for an unknown writer."""
        check_names(chain(ids, labels, () if writers is None else writers))
        return cls(
            np.array(ids, str),
            np.array(labels, str),
            np.broadcast_to("set", len(labels)),
            np.fromiter(pictures, object),
            writers=np.array(writers, str) if writers is not None and any(writers) else None,
            damaged=tuple(damaged),
        )

    @classmethod
    def of_pixels(
        cls,
        ids: Sequence[str],
        labels: Sequence[str] | Array,
        images: Array,
        writers: Sequence[str] | Array | None = None,
        damaged: Iterable[str] = (),
    ) -> "Dataset":
        """As `of`, for images of shape (n, h, w) or (n, h, w, 3) in any usual range."""
        return cls.of(ids, labels, map(Pixels, as_bytes(images)), writers, damaged)

    @classmethod
    def of_images(cls, images: Any, labels: Any, writers: Any = None) -> "Dataset":
        """From images in memory.

        Parameters
        ----------
        images : array of shape (n, height, width), (n, height, width, 3) or, for square images,
            (n, n_pixels); or a list of n paths, Pillow images or arrays of any sizes
        labels, writers : n values each, which become text; 7 and 7.0 are both "7"
        """
        pictures = as_pictures(images)
        return cls._numbered(len(pictures), labels, pictures, writers)

    @classmethod
    def of_features(
        cls, features: Any, labels: Any, feature_names: Iterable[str] = (), writers: Any = None
    ) -> "Dataset":
        """From a table of numbers, shape (n_samples, n_features). A data frame brings its names."""
        values, names = as_features(features, feature_names)
        dataset = cls._numbered(len(values), labels, [], writers)
        return replace(dataset, features=values, feature_names=names)

    @classmethod
    def of_bitmaps(cls, packed: Packed) -> "Dataset":
        """Unlabelled queries, from packed bitmaps that are normalised already."""
        unknown = np.zeros(len(packed), str)
        return cls(unknown, unknown, unknown, PackedBitmaps(packed))

    @classmethod
    def _numbered(cls, count: int, labels: Any, pictures: list[Picture], writers: Any) -> "Dataset":
        hands = None if writers is None else as_labels(writers, count, "writers")
        return cls.of(np.arange(count).astype(str), as_labels(labels, count), pictures, hands)

    @classmethod
    def join(cls, sets: Sequence["Dataset"]) -> "Dataset":
        """One after another. All must hold images, or all the same features."""
        if len(sets) == 1:
            return sets[0]
        check_samples(sum(map(len, sets)), "the set")
        for other in sets[1:]:
            sets[0].check_comparable(other)
        pictures: Pictures
        if all(isinstance(each.pictures, PackedBitmaps) for each in sets):
            pictures = PackedBitmaps(np.vstack([each.packed for each in sets]))
        else:
            pictures = np.fromiter(chain.from_iterable(each.pictures for each in sets), object)
        tables = [each.features for each in sets if each.features is not None]
        writers = np.concatenate(
            [np.zeros(len(each), str) if each.writers is None else each.writers for each in sets]
        )
        return cls(
            np.concatenate([each.ids for each in sets]),
            np.concatenate([each.labels for each in sets]),
            np.concatenate([each.sources for each in sets]),
            pictures,
            features=np.vstack(tables) if tables else None,
            feature_names=sets[0].feature_names,
            writers=writers if (writers != "").any() else None,
            name=sets[-1].name,
            columns=sets[0].columns,
            label_name=sets[0].label_name,
            damaged=tuple(line for each in sets for line in each.damaged),
        )

    @classmethod
    def of_parts(cls, train: "Dataset", test: "Dataset") -> "Dataset":
        """A set with a training and a test part."""
        return replace(cls.join([train, test]), parts=(train, test))

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        rows = "images" if self.features is None else f"rows of {self.features.shape[1]} features"
        return f"<Dataset {self.name!r}: {len(self):,} {rows}, {len(self.label_counts())} labels>"

    def _repr_html_(self) -> str:
        from digitpad.datasets.summary import as_html

        return as_html(self)

    def to_frame(self) -> "DataFrame":
        """A row a sample, indexed by id: a table's features, the label, and any writer and part."""
        from digitpad.datasets.summary import as_frame

        return as_frame(self)

    @property
    def train(self) -> "Dataset | None":
        """The training part; None for a set of one part."""
        return self.parts[0] if self.parts else None

    @property
    def test(self) -> "Dataset":
        """The test part, or all of a set of one part."""
        return self.parts[1] if self.parts else self

    @property
    def is_table(self) -> bool:
        """Whether the rows are plain feature vectors, and not images."""
        return self.features is not None and not len(self.pictures)

    @property
    def names(self) -> tuple[str, ...]:
        """`feature_names`, or "feature 1", "feature 2" and so on where none were given."""
        count = 0 if self.features is None else self.features.shape[1]
        return self.feature_names or tuple(f"feature {number + 1}" for number in range(count))

    @property
    def images(self) -> Sequence[Array]:
        """Each sample's own pixels: uint8, shape (height, width) or (height, width, 3)."""
        return LazyImages(self._pictures, lambda picture: picture.pixels())

    @property
    def packed(self) -> Packed:
        """`bitmaps()` in 128 bytes each."""
        return self._normalise(silent)

    def label_counts(self) -> dict[str, int]:
        """How many samples each label has, in the labels' natural order."""
        counts = Counter(self.labels.tolist())
        return {label: counts[label] for label in sorted(counts, key=natural_order)}

    def check_comparable(self, other: "Dataset") -> None:
        """Refuse images beside a table, or tables with different columns."""
        kinds = {
            None if each.features is None else (each.features.shape[1], each.feature_names)
            for each in (self, other)
        }
        if len(kinds) > 1:
            raise InputError(f"{self.name} and {other.name} do not have the same features")

    def take(self, rows: Array | Sequence[int] | slice) -> "Dataset":
        """The samples that a slice, row numbers or a mask choose, as a set of one part."""
        chosen = rows if isinstance(rows, slice) else np.arange(len(self))[rows]
        return replace(
            self,
            ids=self.ids[chosen],
            labels=self.labels[chosen],
            sources=self.sources[chosen],
            pictures=self.pictures if self.is_table else self.pictures[chosen],
            features=None if self.features is None else self.features[chosen],
            writers=None if self.writers is None else self.writers[chosen],
            parts=None,
            derived={key: values[chosen] for key, values in self.derived.items()},
        )

    def with_derived(self, key: str, values: Array) -> "Dataset":
        return replace(self, derived={**self.derived, key: values})

    def normalised(self, progress: Progress = silent) -> "Dataset":
        """The same samples as 32x32 bitmaps, without their own pixels."""
        if isinstance(self.pictures, PackedBitmaps):
            return self
        pictures = PackedBitmaps(self._normalise(progress))
        return replace(self, pictures=pictures, features=None, parts=None, derived={})

    def bitmaps(self, progress: Progress = silent) -> Bitmap:
        """Bool, shape (n_samples, 32, 32): each sample after the steps that a drawing takes."""
        return unpack(self._normalise(progress))

    def raw(self) -> Array:
        """Shape (n_samples, n_features): a table's values, uint8 pixels, or bits as 0 and 1."""
        if self.features is not None:
            return self.features
        if isinstance(self.pictures, PackedBitmaps):
            return np.unpackbits(self.packed, axis=1)
        shape = self.images[0].shape
        size = int(np.prod(shape))
        if len(self) * size > MAX_FILE_BYTES:
            raise InputError(
                f"these images' own pixels pass the limit of {MAX_FILE_BYTES // 10**6:,} MB"
            )
        values = np.empty((len(self), size), np.uint8)
        for row, image in enumerate(self.images):
            if image.shape != shape:
                raise InputError(
                    f"raw pixels need images of one size, but {self.ids[0]} is {_size(shape)} "
                    f"and {self.ids[row]} is {_size(image.shape)}"
                )
            values[row] = image.reshape(-1)
        if all(isinstance(picture, Bits) for picture in self._pictures):
            values //= 255
        return values

    @property
    def _pictures(self) -> Pictures:
        if self.is_table:
            raise InputError(f"{self.name}: is a table of features, but this needs images")
        return self.pictures

    def _normalise(self, progress: Progress) -> Packed:
        pictures = self._pictures
        if isinstance(pictures, PackedBitmaps):
            return pictures.packed
        if _BITMAPS not in self.derived:
            self.derived[_BITMAPS] = _normalise_all(pictures, progress)
        return self.derived[_BITMAPS]


def _normalise_all(pictures: Array, progress: Progress) -> Packed:
    from digitpad.bitmap.normalise import normalise_many  # listing a set does not wait for numba

    packed = np.empty((len(pictures), SIDE * SIDE // 8), np.uint8)
    start, batch = 0, _FIRST_BATCH
    while start < len(pictures):
        progress(start, len(pictures))
        began, fresh = time.monotonic(), []
        for row, picture in enumerate(pictures[start : start + batch], start):
            if isinstance(picture, Normalised):
                packed[row] = pack(picture.values)[0]
            else:
                fresh.append(row)
        packed[fresh] = pack(normalise_many(LazyImages(pictures[fresh], lambda each: each.ink())))
        start += batch
        # Large batches use every core, but a set of photos must still be quick to cancel.
        pace = _BATCH_SECONDS / max(time.monotonic() - began, 1e-3)
        batch = max(1, min(int(batch * pace), _LARGEST_BATCH))
    progress(len(pictures), len(pictures))
    return packed


def _size(shape: tuple[int, ...]) -> str:
    return f"{shape[1]}x{shape[0]} {'colour' if len(shape) == 3 else 'grey'}"
