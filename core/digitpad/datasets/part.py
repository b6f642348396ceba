"""Labelled samples, whatever format they came from."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from digitpad.arrays import SIDE, Array, Bitmap, Ink
from digitpad.datasets.limits import MAX_FILE_BYTES, check_names, check_samples
from digitpad.datasets.listing import natural_order
from digitpad.datasets.pictures import Bits, Made, Normalised, Picture, Pixels, as_bytes
from digitpad.errors import InputError
from digitpad.progress import Progress, silent

_FIRST_BATCH = 4
_LARGEST_BATCH = 2048
_BATCH_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Part:
    names: Array
    labels: Array
    pictures: Sequence[Picture]
    writers: Array | None = None
    damaged: tuple[str, ...] = ()
    """One line for each sample that could not be read, and so is not among the others."""

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        labels: Sequence[str] | Array,
        pictures: Sequence[Picture],
        writers: Sequence[str] | Array | None = None,
        damaged: Iterable[str] = (),
    ) -> "Part":
        """Build a part from plain lists. An empty string stands for an unknown writer."""
        check_names(chain(names, labels, () if writers is None else writers))
        known = np.array(writers, str) if writers is not None and any(writers) else None
        return cls(np.array(names, str), np.array(labels, str), pictures, known, tuple(damaged))

    @classmethod
    def of_pixels(
        cls,
        names: Sequence[str],
        labels: Sequence[str] | Array,
        images: Array,
        writers: Sequence[str] | Array | None = None,
        damaged: Iterable[str] = (),
    ) -> "Part":
        """`images` has shape (n, h, w) or (n, h, w, 3), in any usual range."""
        return cls.of(names, labels, list(map(Pixels, as_bytes(images))), writers, damaged)

    @classmethod
    def join(cls, parts: Sequence["Part"]) -> "Part":
        if len(parts) == 1:
            return parts[0]
        check_samples(sum(map(len, parts)), "the set")
        writers = [[""] * len(part) if part.writers is None else part.writers for part in parts]
        return cls.of(
            list(chain.from_iterable(part.names for part in parts)),
            np.concatenate([part.labels for part in parts]),
            list(chain.from_iterable(part.pictures for part in parts)),
            list(chain.from_iterable(writers)),
            chain.from_iterable(part.damaged for part in parts),
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def images(self) -> Sequence[Array]:
        """Each sample's own pixels: uint8, shape (h, w) or (h, w, 3)."""
        return Made(self.pictures, lambda picture: picture.pixels())

    def label_counts(self) -> dict[str, int]:
        counts = Counter(self.labels.tolist())
        return {label: counts[label] for label in sorted(counts, key=natural_order)}

    def take(self, rows: Array | Sequence[int] | slice) -> "Part":
        chosen = np.arange(len(self))[rows]
        return Part(
            self.names[chosen],
            self.labels[chosen],
            [self.pictures[row] for row in chosen],
            None if self.writers is None else self.writers[chosen],
            self.damaged,
        )

    def bitmaps(self, progress: Progress = silent) -> Bitmap:
        """Shape (n, 32, 32): each sample after the same steps that a drawing takes."""
        # Opening and listing a set should not wait for numba.
        from digitpad.bitmap.normalise import normalise_many

        bitmaps = np.empty((len(self), SIDE, SIDE), bool)
        start, batch = 0, _FIRST_BATCH
        while start < len(self):
            progress(start, len(self))
            began, fresh = time.monotonic(), []
            for row, picture in enumerate(self.pictures[start : start + batch], start):
                if isinstance(picture, Normalised):
                    bitmaps[row] = picture.values
                else:
                    fresh.append(row)
            bitmaps[fresh] = normalise_many(Made([self.pictures[row] for row in fresh], _ink))
            start += batch
            # Large batches use every core, but a set of photos must still be quick to cancel.
            pace = _BATCH_SECONDS / max(time.monotonic() - began, 1e-3)
            batch = max(1, min(int(batch * pace), _LARGEST_BATCH))
        progress(len(self), len(self))
        return bitmaps

    def raw(self) -> Array:
        """Shape (n, d), uint8: each sample's own values, flattened. Bitmaps give 0 and 1."""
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
                    f"raw pixels need images of one size, but {self.names[0]} is {_size(shape)} "
                    f"and {self.names[row]} is {_size(image.shape)}"
                )
            values[row] = image.reshape(-1)
        if all(isinstance(picture, Bits) for picture in self.pictures):
            values //= 255
        return values


def _ink(picture: Picture) -> Ink:
    return picture.ink()


def _size(shape: tuple[int, ...]) -> str:
    return f"{shape[1]}x{shape[0]} {'colour' if len(shape) == 3 else 'grey'}"


@dataclass(frozen=True, eq=False)
class DataSet:
    name: str
    train: Part | None
    test: Part | None
    """A set with one part has it here."""
    notes: tuple[str, ...] = ()
    """One line for each file that was left out, such as a test part without labels."""

    @cached_property
    def whole(self) -> Part:
        return Part.join([part for part in (self.train, self.test) if part is not None])
