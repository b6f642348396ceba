"""A generated picture with its marks, and the maps that the finder should make of it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from digitpad.arrays import Array
from digitpad.finder import maps
from digitpad.finder.maps import Kind
from recipe.corpus import Corpus
from recipe.pages.camera import photograph
from recipe.pages.layouts import some_layout
from recipe.pages.sheet import Layer, Patch

ROOMS = ((64, 192), (48, 160), (64, 64), (48, 48), (128, 128))
"""The shapes of the batches. A picture may be smaller than its room."""

READABLE = (10.0, 80.0)
"""Digit heights in pixels. Of smaller and larger marks only the place and size are learned."""
TOO_LARGE = 105.0

# An example is bytes of shape (CHANNELS, h / 2, w / 2). Full-size maps take four channels each.
PIXELS, INSIDE, INK = slice(0, 8), 8, slice(9, 13)
CENTRE, OFFSETS, KIND, DIGIT, RULE, IGNORED = 13, slice(14, 18), 18, 19, 20, 21
AREA, SIZE = 22, 23
CHANNELS = 24
NONE = 255
OFFSET_STEP, SIZE_STEP = 0.4, 1 / 32
"""Signed values are stored as 128 + value / step."""


@dataclass(frozen=True)
class TrueMark:
    patch: Patch
    kind: Kind
    centre: Array


@dataclass(frozen=True)
class Scene:
    grey: Array
    marks: list[TrueMark]
    """From left to right."""
    patches: list[Patch]


def new_scene(room: tuple[int, int], corpus: Corpus, rng: Generator) -> Scene:
    layout = some_layout(room, corpus, rng)
    patches = layout.sheet.render(layout.linear, layout.corner, layout.shape, rng)
    grey = photograph(patches, layout.shape, layout.darkness, layout.size, rng)
    marks = []
    for patch in patches:
        kind = patch.item.kind
        if kind is None or patch.item.size > TOO_LARGE:
            continue
        moments = cv2.moments(np.ascontiguousarray(patch.pixels[0]))
        if moments["m00"] > 0.6:
            centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
            centre += patch.place[1].start, patch.place[0].start
            is_whole = patch.visible > (0.68 if kind in (Kind.DIGIT, Kind.OTHER) else 0.4)
            marks.append(TrueMark(patch, kind if is_whole else Kind.FRAGMENT, centre))
    marks.sort(key=lambda mark: mark.centre[0] + 0.3 * mark.centre[1])
    return Scene(grey, marks, patches)


def example(scene: Scene, room: tuple[int, int]) -> Array:
    """The network's input and its targets."""
    height, width = scene.grey.shape
    whole = np.zeros((CHANNELS, room[0] // 2, room[1] // 2), np.uint8)
    whole[PIXELS], whole[[KIND, DIGIT]] = 128, NONE
    out = whole[:, : height // 2, : width // 2]
    out[PIXELS] = _unshuffled(maps.level(scene.grey) * 127 + 128.5)
    out[INSIDE] = 1
    rules = np.zeros((height, width), np.float32)
    for patch in scene.patches:
        if patch.item.layer == Layer.RULES:
            np.maximum(rules[patch.place], patch.pixels[0], out=rules[patch.place])
        elif patch.item.layer == Layer.PRINT and patch.item.kind is None:
            _note_area(out, patch, 2)
    out[RULE] = _halved(rules) * 255
    for mark in scene.marks:
        _note_area(out, mark.patch, 1)
        if not READABLE[0] <= mark.patch.item.size <= READABLE[1]:
            out[IGNORED][_cells(mark.patch)] = 1
    if scene.marks:
        _note_marks(out, scene.marks)
    return whole


def _byte(value: Array | float) -> Array:
    byte: Array = np.clip(value + 128.5, 0, 255).astype(np.uint8)
    return byte


def _unshuffled(pixels: Array) -> Array:
    """Shape (c, h, w) to (4c, h / 2, w / 2)."""
    count, height, width = pixels.shape
    cells = pixels.reshape(count, height // 2, 2, width // 2, 2).transpose(0, 2, 4, 1, 3)
    return cells.reshape(4 * count, height // 2, width // 2)


def _halved(pixels: Array) -> Array:
    rows = np.maximum(pixels[..., ::2, :], pixels[..., 1::2, :])
    halved: Array = np.maximum(rows[..., ::2], rows[..., 1::2])
    return halved


def _cells(patch: Patch, inset: int = 0) -> tuple[slice, ...]:
    return tuple(
        slice((side.start + inset) // 2, (side.stop - inset + 1) // 2) for side in patch.place
    )


def _note_area(out: Array, patch: Patch, area: int) -> None:
    cells = _cells(patch, inset=1)
    out[AREA][cells] = area
    out[SIZE][cells] = _byte(np.log2(patch.item.size / maps.BEST_SIZE) / SIZE_STEP)


def _note_marks(out: Array, marks: list[TrueMark]) -> None:
    shape = out.shape[1:]
    covers = np.zeros((len(marks), 2 * shape[0], 2 * shape[1]), np.float32)
    for cover, mark in zip(covers, marks, strict=True):
        cover[mark.patch.place] = mark.patch.pixels[0]
    out[INK] = _unshuffled(covers.max(axis=0, keepdims=True) * 255)

    centres = np.array([mark.centre for mark in marks], np.float32)
    spreads = maps.centre_spread(np.array([[mark.patch.item.size] for mark in marks], np.float32))
    ys, xs = (np.arange(side, dtype=np.float32) * 2 + 0.5 for side in shape)
    down, across = (
        np.exp(-0.5 * ((axis - centres[:, [n]]) / spreads) ** 2) for n, axis in ((1, ys), (0, xs))
    )
    peaks = (down / down.max(axis=1, keepdims=True))[:, :, None] * (
        across / across.max(axis=1, keepdims=True)
    )[:, None]
    out[CENTRE] = peaks.max(axis=0) * 255

    # Where marks cross, the ink has two owners. Beside the ink, the nearest mark owns the cell.
    cells = _halved(covers)
    near = np.stack([cv2.blur(each, (3, 3)) for each in cells])
    claims = np.maximum(np.maximum(cells, 0.3 * near), 0.02 * (peaks > 0.5))
    owned, best, strong = claims.max(axis=0) > 0.01, claims.argmax(axis=0), cells > 0.45
    shared = strong.any(axis=0)
    first = np.where(shared, strong.argmax(axis=0), best)
    last = np.where(shared, len(marks) - 1 - strong[::-1].argmax(axis=0), best)
    offsets = [
        centres[owner, n] - axis
        for owner in (first, last)
        for n, axis in enumerate((xs, ys[:, None]))
    ]
    out[OFFSETS] = _byte(np.array(offsets) / OFFSET_STEP)
    digits = np.array(
        [mark.patch.item.label if mark.kind == Kind.DIGIT else NONE for mark in marks]
    )
    out[KIND] = np.where(owned, np.array([mark.kind for mark in marks])[best], NONE)
    out[DIGIT] = np.where(owned, digits[best], NONE)
