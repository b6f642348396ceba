"""Finish the embedding, choose the exemplars, and write both to the package."""

import zlib
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from digitpad.arrays import SIDE, Array, Packed
from digitpad.bitmap.bits import unpack
from digitpad.features.embedding import OUTLINE_WIDTH, RADIUS, embed, open_embedder
from digitpad.features.smoothing import smooth
from digitpad.search.kmeans import assign_cells
from recipe import samples
from recipe.corpus import Corpus
from recipe.networks import export
from recipe.samples import Samples

EXEMPLARS = 90_000
FONT_EXEMPLARS = 3_000

OUTLINE_BLUR = 0.8
OUTLINE_SCALE = 6.3

_CLEAR_FROM = 0.85  # the cosine to its digit's axis


class _WithOutline(nn.Module):  # type: ignore[misc]
    """Adds the principal components of the blurred bitmaps. The blur is folded into them."""

    def __init__(self, network: nn.Module, packed: Packed) -> None:
        super().__init__()
        each_pixel = np.packbits(np.eye(SIDE * SIDE, dtype=np.bool_), axis=1)
        blur = smooth(each_pixel, OUTLINE_BLUR) / np.float32(255)
        pixels = unpack(packed).reshape(len(packed), -1).astype(np.float32)
        mean = pixels.mean(axis=0)
        centred = (pixels - mean) @ blur
        _, axes = np.linalg.eigh(centred.T @ centred)
        weights = blur @ axes[:, ::-1][:, :OUTLINE_WIDTH] * OUTLINE_SCALE
        self.network, self.outline = network, nn.Linear(SIDE * SIDE, OUTLINE_WIDTH)
        self.outline.weight.data = torch.tensor(weights.T.copy())
        self.outline.bias.data = torch.tensor(-mean @ weights)

    def forward(self, pixels: Tensor) -> Tensor:
        return torch.cat([self.network(pixels), self.outline(pixels.flatten(1))], dim=1)


def write_assets(folder: Path, network: nn.Module, corpus: Corpus, rng: Generator) -> None:
    """`corpus` holds all of MNIST's training part."""
    sources = {
        "mnist": Samples.of(corpus.images, corpus.digits),
        "font": samples.draw(samples.printed, FONT_EXEMPLARS * 9 // 8, corpus, rng),
        "strokes": samples.draw(samples.strokes, 44_000, corpus, rng),
    }
    some = np.vstack([sources["mnist"].packed[:20_000], sources["strokes"].packed[:10_000]])
    export(_WithOutline(network, some), folder / "embedding.onnx")
    embedder = open_embedder(folder / "embedding.onnx")

    chosen: list[Samples] = []
    ids: list[str] = []
    vectors = []
    for source, candidates in sources.items():
        described = embed(candidates.packed, embedder)
        room = FONT_EXEMPLARS if source == "font" else EXEMPLARS - len(ids)
        rows = _clear_rows(candidates, described)[:room]
        chosen.append(candidates[rows])
        vectors.append(described[rows])
        # A generated exemplar is named by its content, so that an id never comes to mean another.
        names = rows if source == "mnist" else (f"{zlib.crc32(p):08x}" for p in chosen[-1].packed)
        ids += (f"{source}-{name}" for name in names)
    if len(set(ids)) < EXEMPLARS:
        raise SystemExit("too few exemplars are clear and distinct; train for longer")
    exemplars = samples.join(chosen)
    np.save(folder / "vectors.npy", np.vstack(vectors))
    np.savez_compressed(
        folder / "exemplars.npz",
        ids=np.array(ids, dtype=bytes),
        labels=exemplars.classes.astype("U1"),
        source_names=np.array(list(sources)),
        sources=np.repeat(np.arange(len(sources), dtype=np.uint8), list(map(len, chosen))),
        packed=exemplars.packed,
        cells=assign_cells(np.vstack(vectors), rounds=20, sample=200),
    )


def _clear_rows(candidates: Samples, vectors: Array) -> Array:
    """The distinct samples that plainly are their digit. An ambiguous exemplar misleads a vote."""
    cosines = vectors[np.arange(len(candidates)), candidates.classes] / RADIUS
    _, distinct = np.unique(candidates.packed, axis=0, return_index=True)
    return np.intersect1d(np.flatnonzero(cosines > _CLEAR_FROM), distinct)
