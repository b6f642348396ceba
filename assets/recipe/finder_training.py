"""What the finder learns from, and its losses."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from digitpad.arrays import Array
from digitpad.finder import maps
from digitpad.finder.maps import Kind
from recipe.corpus import Corpus
from recipe.networks import Finder
from recipe.pages import scenes
from recipe.pages.scenes import NONE, ROOMS, example, new_scene

_ROTA = ((0, 9), (2, 16), (1, 12), (4, 6), (3, 20), (1, 12))
"""Steps take turns: which room, and how many fresh pictures of it."""

_TURNED = 0.1  # the share of pictures that are not upright
_AREA_WEIGHTS = (1.0, 4.0, 3.0, 2.0, 2.5, 3.0, 1.0, 1.0)  # by kind: a point has few pixels


def pictures(corpus: Corpus, step: int, rng: Generator) -> Array:
    index, count = _ROTA[step % len(_ROTA)]
    room = ROOMS[index]
    turns = rng.integers(1, 4, count) if room[0] == room[1] else 2  # a wide room turns by half
    turns = np.where(rng.random(count) < _TURNED, turns, 0).tolist()
    return np.stack([example(new_scene(room, corpus, rng, turn), room) for turn in turns])


def _mean(loss: Tensor, weights: Tensor) -> Tensor:
    return (loss * weights).sum() / (weights.sum() + 1)


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels.long(), ignore_index=NONE, reduction="none")


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def _kind_loss(logits: Tensor, kinds: Tensor, upright: Tensor) -> Tensor:
    """A turned 3 is as good as an m, so a turned digit need only be some sort of letter."""
    either = torch.logaddexp(logits[:, Kind.DIGIT], logits[:, Kind.OTHER]) - logits.logsumexp(dim=1)
    is_letter = (kinds == Kind.DIGIT) | (kinds == Kind.OTHER)
    return upright * _cross_entropy(logits, kinds) - (1 - upright) * is_letter * either


class FinderLearner(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.network = Finder()
        self.register_buffer("area_weights", torch.tensor(_AREA_WEIGHTS), persistent=False)
        for layer in self.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.momentum = 0.01  # long enough to average over the rooms

    def forward(self, batch: Tensor) -> dict[str, Tensor]:
        truth = batch.float()
        inside = truth[:, scenes.INSIDE]
        pixels = self._pixels(truth).contiguous(memory_format=torch.channels_last)
        fine, coarse = (each.float() for each in self.network(pixels))
        upright = (batch[:, scenes.TURN] == 0).float()
        counts = inside * (1 - truth[:, scenes.IGNORED])
        owned = counts * (batch[:, scenes.KIND] != NONE)
        weights = owned * self.area_weights[batch[:, scenes.KIND].clamp(max=7).long()]
        offsets = (truth[:, scenes.OFFSETS] - 128) * (scenes.OFFSET_STEP / maps.OFFSET_UNIT)
        astray = functional.smooth_l1_loss(
            fine[:, maps.OFFSETS], offsets, reduction="none", beta=0.05
        )
        ink = _binary(fine[:, maps.INK], truth[:, scenes.INK] / 255).mean(dim=1)
        centre = _binary(fine[:, maps.CENTRE], truth[:, scenes.CENTRE] / 255)

        some = truth[:, :, ::2, ::2]
        area, seen = some[:, scenes.AREA], some[:, scenes.INSIDE]
        written = (area > 0).float()
        digits = (some[:, scenes.DIGIT] != NONE) * counts[:, ::2, ::2]
        size = (some[:, scenes.SIZE] - 128) * scenes.SIZE_STEP
        areas = _binary(coarse[:, maps.WRITING], (area == 1).float())
        areas = areas + _binary(coarse[:, maps.PRINT], (area == 2).float())
        askew = _cross_entropy(coarse[:, maps.TURN], some[:, scenes.TURN])
        plain = upright[:, ::2, ::2]
        return {
            # Upright and turned pictures weigh the same in all, so the map has no prior of its own.
            "turn": 0.6 * _mean(askew, digits * (1 - plain + _TURNED * plain)),
            "ink": 8 * _mean(ink, counts),
            "centre": 40 * _mean(centre, counts + (weights - owned) / 2),
            "offset": 3 * _mean(astray.mean(dim=1), weights),
            "kind": 1.5
            * _mean(_kind_loss(fine[:, maps.KIND], batch[:, scenes.KIND], upright), weights),
            "rule": _mean(_binary(fine[:, maps.RULE], truth[:, scenes.RULE] / 255), inside),
            "digit": _mean(
                _cross_entropy(coarse[:, maps.DIGIT], some[:, scenes.DIGIT]), digits * plain
            ),
            "area": _mean(areas, seen),
            "size": 0.7 * _mean((coarse[:, maps.SIZE] - size).abs(), written),
        }

    def _pixels(self, truth: Tensor) -> Tensor:
        """Fresh gain and noise, so that a picture is never seen twice the same."""
        pixels = functional.pixel_shuffle((truth[:, scenes.PIXELS] - 128) / 127, 2)
        inside = functional.interpolate(truth[:, scenes.INSIDE, None], scale_factor=2.0)
        chance = torch.rand(2, len(truth), 1, 1, 1, device=truth.device)
        noise = (
            torch.randn_like(inside) * pixels.std(dim=(2, 3), keepdim=True) * 0.3 * chance[0] ** 3
        )
        pixels = (pixels + noise * inside) * (0.85 + 0.3 * chance[1])
        return torch.cat([pixels, inside], dim=1)
