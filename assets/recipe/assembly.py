"""Choose the exemplars, finish the embedding, and write both to the package."""

import zlib
from pathlib import Path

import numpy as np

from digitpad.arrays import SIDE, Array, Packed
from digitpad.bitmap.bits import unpack
from digitpad.features.embedding import Weights, embed
from digitpad.features.smoothing import smooth
from digitpad.search.kmeans import assign_cells
from recipe.samples import Samples, join

EXEMPLARS = 90_000
FONT_EXEMPLARS = 3_000

OUTLINE_WIDTH = 48
OUTLINE_BLUR = 0.8
OUTLINE_SCALE = 6.3
RADIUS = 120.0

_CLEAR_FROM = 0.85  # the cosine to its digit's direction


def with_outline(network: Weights, packed: Packed) -> dict[str, Array]:
    """Add the principal components of the blurred bitmaps. The blur is folded into them."""
    each_pixel = np.packbits(np.eye(SIDE * SIDE, dtype=np.bool_), axis=1)
    blur = smooth(each_pixel, OUTLINE_BLUR) / np.float32(255)
    pixels = unpack(packed).reshape(len(packed), -1).astype(np.float32)
    mean = pixels.mean(axis=0)
    centred = (pixels - mean) @ blur
    _, axes = np.linalg.eigh(centred.T @ centred)
    outline = np.ascontiguousarray(blur @ axes[:, ::-1][:, :OUTLINE_WIDTH] * OUTLINE_SCALE)
    radius = np.array(RADIUS, np.float32)
    return {**network, "radius": radius, "outline": outline, "outline_bias": -mean @ outline}


def clear_rows(samples: Samples, weights: Weights) -> Array:
    """The distinct samples that plainly are their digit. An ambiguous exemplar misleads a vote."""
    cosines = embed(samples.packed, weights)[np.arange(len(samples)), samples.digits] / RADIUS
    _, distinct = np.unique(samples.packed, axis=0, return_index=True)
    return np.intersect1d(np.flatnonzero(cosines > _CLEAR_FROM), distinct)


def write_assets(
    folder: Path, mnist: Samples, strokes: Samples, font: Samples, weights: Weights
) -> None:
    mnist_rows, font_rows = clear_rows(mnist, weights), clear_rows(font, weights)[:FONT_EXEMPLARS]
    stroke_rows = clear_rows(strokes, weights)[: EXEMPLARS - len(mnist_rows) - len(font_rows)]
    sources = {"mnist": mnist[mnist_rows], "strokes": strokes[stroke_rows], "font": font[font_rows]}
    exemplars = join(list(sources.values()))
    # A generated exemplar is named by its content, so that an id never comes to mean another.
    ids = [f"mnist-{row}" for row in mnist_rows] + [
        f"{source}-{zlib.crc32(packed.tobytes()):08x}"
        for source in ("strokes", "font")
        for packed in sources[source].packed
    ]
    if len(set(ids)) < len(ids):
        raise SystemExit("two exemplars have one id; change the seed")
    vectors = embed(exemplars.packed, weights)
    sizes = [len(samples) for samples in sources.values()]
    np.save(folder / "vectors.npy", vectors)
    np.savez(folder / "embedding.npz", allow_pickle=False, **weights)
    np.savez_compressed(
        folder / "exemplars.npz",
        ids=np.array(ids, dtype=bytes),
        labels=exemplars.digits.astype("U1"),
        source_names=np.array(list(sources)),
        sources=np.repeat(np.arange(len(sources), dtype=np.uint8), sizes),
        packed=exemplars.packed,
        cells=assign_cells(vectors, rounds=20, sample=200),
    )
