"""What the finder learns from, and its losses."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from digitpad.arrays import Array
from digitpad.finder import maps
from recipe.corpus import Corpus
from recipe.networks import Finder
from recipe.pages import scenes
from recipe.pages.scenes import NONE, ROOMS, example, new_scene

_TURNS = ((0, 9), (2, 16), (1, 12), (4, 6), (3, 20), (1, 12))
"""Steps take turns: which room, and how many fresh pictures of it."""

_AREA_WEIGHTS = (1.0, 4.0, 3.0, 2.0, 2.5, 3.0, 1.0, 1.0)  # by kind: a point has few pixels


def pictures(corpus: Corpus, step: int, rng: Generator) -> Array:
    index, count = _TURNS[step % len(_TURNS)]
    room = ROOMS[index]
    return np.stack([example(new_scene(room, corpus, rng), room) for _ in range(count)])


def _mean(loss: Tensor, weights: Tensor) -> Tensor:
    return (loss * weights).sum() / (weights.sum() + 1)


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels.long(), ignore_index=NONE, reduction="none")


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def _turned(planes: Tensor, inside: Tensor, turns: list[int]) -> Tensor:
    """The first few pictures, each turned anticlockwise by so many quarters.

    The padding stays below and to the right, or it would give the turn away.
    """
    step = planes.shape[-1] // inside.shape[-1]
    sides = step * torch.stack([inside[:, :, 0].sum(dim=1), inside[:, 0].sum(dim=1)], dim=1).int()
    result = torch.zeros_like(planes[: len(turns)])
    for n, (turn, (height, width)) in enumerate(zip(turns, sides.tolist(), strict=False)):
        picture = planes[n, ..., :height, :width].rot90(turn, (-2, -1))
        result[n, ..., : picture.shape[-2], : picture.shape[-1]] = picture
    return result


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
        pixels = self._pixels(truth)
        # Turned copies of a few pictures teach which way is up. A wide one only turns by half.
        copies = max(len(batch) // 8, 1)
        turns = [n % 3 + 1 if inside.shape[1] == inside.shape[2] else 2 for n in range(copies)]
        both = torch.cat([pixels, _turned(pixels, inside, turns)])
        outputs = self.network(both.contiguous(memory_format=torch.channels_last))
        (fine, _), (coarse, turned) = (each.float().split([len(batch), copies]) for each in outputs)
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
        logits = torch.cat([coarse[:copies], turned])[:, maps.TURN]
        labels = torch.tensor([0] * copies + turns, device=batch.device)[:, None, None]
        askew = _cross_entropy(logits, labels.expand(-1, *logits.shape[2:]))
        marked = _turned((truth[:, scenes.DIGIT] != NONE) * counts, inside, turns)[:, ::2, ::2]
        return {
            "turn": 1.2 * _mean(askew, torch.cat([digits[:copies], marked])),
            "ink": 8 * _mean(ink, counts),
            "centre": 40 * _mean(centre, counts + (weights - owned) / 2),
            "offset": 3 * _mean(astray.mean(dim=1), weights),
            "kind": 1.5 * _mean(_cross_entropy(fine[:, maps.KIND], batch[:, scenes.KIND]), weights),
            "rule": _mean(_binary(fine[:, maps.RULE], truth[:, scenes.RULE] / 255), inside),
            "digit": _mean(_cross_entropy(coarse[:, maps.DIGIT], some[:, scenes.DIGIT]), digits),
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
