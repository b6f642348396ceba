"""One sample's image, which can give its own pixels or take the path to a bitmap."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, overload

import numpy as np

from digitpad.arrays import Array, Ink, Packed
from digitpad.bitmap.bits import unpack
from digitpad.errors import InputError


class Picture(Protocol):
    def pixels(self) -> Array:
        """uint8, shape (h, w) or (h, w, 3)."""

    def ink(self) -> Ink: ...


@dataclass(frozen=True, slots=True)
class Pixels:
    """Grey or colour values, of unknown polarity."""

    values: Array

    def pixels(self) -> Array:
        return self.values

    def ink(self) -> Ink:
        from digitpad.finder.writing import to_ink  # the empty pad does not wait for it

        return to_ink(self.values)


class Extracted(Pixels):
    """Ink that has been told from its paper already."""

    __slots__ = ()

    def ink(self) -> Ink:
        return self.values


@dataclass(frozen=True, slots=True)
class Bits:
    """Booleans, True for ink."""

    values: Array

    def pixels(self) -> Array:
        return self.values * np.uint8(255)

    def ink(self) -> Ink:
        return self.pixels()


class Normalised(Bits):
    """A bitmap that digitpad saved. Normalising it again would change it."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class PackedBitmaps:
    """Many `Normalised` pictures in 128 bytes each, indexed like an array of them."""

    packed: Packed

    def __len__(self) -> int:
        return len(self.packed)

    def __iter__(self) -> Iterator[Picture]:
        return (Normalised(unpack(row)) for row in self.packed)

    def __getitem__(self, rows: Any) -> Any:
        packed = self.packed[rows]
        return PackedBitmaps(packed) if packed.ndim == 2 else Normalised(unpack(packed))


type Pictures = Array | PackedBitmaps
"""An object array of `Picture`, or its compact twin."""


class LazyImages(Sequence[Array]):
    """Pictures' pixels or inks, made as they are asked for: a set of photos would fill memory."""

    def __init__(self, pictures: Pictures, make: Callable[[Picture], Array]) -> None:
        self._pictures = pictures
        self._make = make

    def __len__(self) -> int:
        return len(self._pictures)

    @overload
    def __getitem__(self, row: int) -> Array: ...
    @overload
    def __getitem__(self, row: slice) -> "LazyImages": ...
    def __getitem__(self, row: int | slice) -> "Array | LazyImages":
        if isinstance(row, slice):
            return LazyImages(self._pictures[row], self._make)
        return self._make(self._pictures[row])


def as_bytes(values: Array) -> Array:
    """Bring pixels from any usual range (0 to 1, -1 to 1, 0 to 16, 0 to 65,535) to uint8."""
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    if low >= 0 and 16 < high <= 255 and values.dtype.kind in "iu":
        return values.astype(np.uint8, copy=False)
    if low < 0 or high > 255:
        scale = 255 / (high - low)
    else:
        scale = 255 if high <= 1 else 15 if high <= 16 else 1
    scaled = np.empty(values.shape, np.uint8)
    for row, image in enumerate(values):
        scaled[row] = np.rint((image.astype(np.float64) - low) * scale)
    return scaled


def image_shape(size: int) -> tuple[int, ...] | None:
    """The square grey or colour image that has `size` values, if there is one."""
    side, colour_side = math.isqrt(size), math.isqrt(size // 3)
    if side > 1 and side * side == size:
        return side, side
    if colour_side > 1 and 3 * colour_side * colour_side == size:
        return colour_side, colour_side, 3
    return None


def as_images(values: Array, name: str) -> Array:
    """Bring flattened, channel-first or one-channel images to shape (n, h, w) or (n, h, w, 3)."""
    if values.ndim == 2 and (shape := image_shape(values.shape[1])):
        return values.reshape(len(values), *shape)
    if values.ndim == 4 and values.shape[1] in (1, 3) and values.shape[3] not in (1, 3):
        values = values.transpose(0, 2, 3, 1)
    if values.ndim == 4 and values.shape[3] == 1:
        return values[..., 0]
    if values.ndim == 3 or (values.ndim == 4 and values.shape[3] == 3):
        return values
    raise InputError(f"{name} has shape {values.shape}; expected (samples, height, width)")
