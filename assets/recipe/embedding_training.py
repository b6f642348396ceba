"""What the embedding learns from, and its losses: a normalised softmax over class proxies."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from digitpad.arrays import SIDE, Array
from digitpad.features.embedding import SHAPE_WIDTH
from recipe import samples
from recipe.corpus import Corpus
from recipe.networks import Embedder
from recipe.samples import NOTHING
from recipe.symbols import NAMED

LOGIT_SCALE = 16.0
DIGIT_LOGIT_SCALE = 9.0
CENTRE_LOSS_WEIGHT = 0.7  # draws a class round its proxy, so that a stranger stands out by distance

MIX = (
    (samples.plain, 6),
    (samples.warped, 17),
    (samples.retraced, 4),
    (samples.strokes, 24),
    (samples.printed, 5),
    (samples.symbol, 22),
    (samples.nothing, 3),
)
"""Fresh samples for each step. `FOUND` more are the finder's own output."""
FOUND = 15


def bitmaps(corpus: Corpus, found: samples.Source, step: int, rng: Generator) -> Array:
    """A row is a packed bitmap and two bytes of its class."""
    parts = [samples.draw(source, count, corpus, rng) for source, count in MIX]
    fresh = samples.join([*parts, samples.draw(found, FOUND, corpus, rng)])
    return np.column_stack([fresh.packed, *np.divmod(fresh.classes, 256)]).astype(np.uint8)


class EmbeddingLearner(nn.Module):  # type: ignore[misc]
    def __init__(self, symbols: int) -> None:
        super().__init__()
        self.network = Embedder()
        # The digits' proxies are the first ten axes. The symbols' lie in the other dimensions.
        self.proxies = nn.Parameter(0.1 * torch.randn(symbols, SHAPE_WIDTH - NOTHING))
        self.priors = nn.Parameter(torch.zeros(NOTHING + symbols))

    def forward(self, batch: Tensor) -> dict[str, Tensor]:
        shifts = torch.arange(7, -1, -1, device=batch.device)
        pixels = ((batch[:, :-2, None] >> shifts) & 1).reshape(-1, 1, SIDE, SIDE).float()
        classes = batch[:, -2].long() * 256 + batch[:, -1]
        with torch.autocast(batch.device.type, enabled=False):
            pixels = augment(pixels)
        outputs = self.network(pixels).float().tensor_split([SHAPE_WIDTH], dim=1)
        shapes, digits = map(functional.normalize, outputs)
        return {**self._losses(shapes, classes), "specialist": _digit_loss(digits, classes)}

    def _losses(self, vectors: Tensor, classes: Tensor) -> dict[str, Tensor]:
        with torch.autocast(vectors.device.type, enabled=False):
            to_symbols = vectors[:, NOTHING:] @ functional.normalize(self.proxies).T
            cosines = torch.cat([vectors[:, :NOTHING], to_symbols], dim=1)
            chances = functional.log_softmax(LOGIT_SCALE * cosines + self.priors, dim=1)
        column = (classes - (classes >= NOTHING).long())[:, None]
        named = CENTRE_LOSS_WEIGHT * (1 - cosines.gather(1, column)) - chances.gather(1, column)
        # A scribble need only be no digit.
        digitness = vectors[:, :NOTHING].square().sum(dim=1)
        unnamed = CENTRE_LOSS_WEIGHT * digitness - chances[:, NOTHING:].logsumexp(dim=1)
        # Even a digit that looks like a symbol should lie nearest to its own kind.
        among_digits = functional.cross_entropy(
            DIGIT_LOGIT_SCALE * vectors[:, :NOTHING],
            classes.clamp(max=NOTHING),
            ignore_index=NOTHING,
        )
        # Some rare symbols are the very image of a digit. Those yield to it.
        unlike_digits = 1.1 - chances[:, :NOTHING].detach().exp().sum(dim=1)
        weights = torch.where(classes > NOTHING, 0.5, 1.0)
        weights = torch.where(classes > NOTHING + len(NAMED), 0.35 * unlike_digits, weights)
        shapes = weights * torch.where(classes == NOTHING, unnamed, named[:, 0])
        return {"shapes": shapes.mean(), "digits": 1.5 * among_digits}


def _digit_loss(vectors: Tensor, classes: Tensor) -> Tensor:
    """The specialist has eleven axes: the digits', and one for everything else."""
    classes, cosines = classes.clamp(max=NOTHING), vectors[:, : NOTHING + 1]
    astray = 1 - cosines.gather(1, classes[:, None]).mean()
    return functional.cross_entropy(DIGIT_LOGIT_SCALE * cosines, classes) + 0.25 * astray


def augment(images: Tensor) -> Tensor:
    """Bend most of the bitmaps a little, so that none is seen twice."""
    count, device = len(images), images.device
    affine = torch.eye(2, 3, device=device) + 0.04 * torch.randn(count, 2, 3, device=device)
    knots = 0.035 * torch.randn(count, 2, 5, 5, device=device)
    bend = functional.interpolate(knots, SIDE, mode="bilinear").permute(0, 2, 3, 1)
    grid = functional.affine_grid(affine, list(images.shape), align_corners=False)
    moved = functional.grid_sample(images, grid + bend, align_corners=False)
    edge, chosen = torch.rand(2, count, 1, 1, 1, device=device)
    bent = torch.where(chosen < 0.8, (moved > 0.3 + 0.4 * edge).float(), images)
    return bent.contiguous(memory_format=torch.channels_last)
