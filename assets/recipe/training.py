"""One training loop for both networks: generated data, a replay buffer and checkpoints."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.utils.data import DataLoader

from digitpad.arrays import Array
from recipe.muon import Muon

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

_HAS_BFLOAT16 = DEVICE == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
_WARM_UP = 0.015
_FROZEN_FROM = 0.8  # batch statistics differ between kinds of picture, so the end does without
_REPORT_EVERY = 500


@dataclass(frozen=True)
class Stream:
    """`make(step, rng)` gives a step's fresh examples, as rows of bytes."""

    make: Callable[[int, Generator], Array]
    seed: int
    workers: int
    reuse: int
    """A batch is this many times as large; making an example takes longer than learning from it."""
    memory: int
    """Bytes of earlier examples to draw batches from, for each shape of example."""

    def __getitem__(self, step: int) -> Array:
        cv2.setNumThreads(1)
        return self.make(step, np.random.default_rng([self.seed, step]))

    def batches(self, first_step: int) -> Iterator[Tensor]:
        buffers: dict[tuple[int, ...], tuple[Tensor, int]] = {}
        ahead = {"prefetch_factor": 16, "multiprocessing_context": "fork"} if self.workers else {}
        steps = count(first_step)
        for fresh in DataLoader(self, None, sampler=steps, num_workers=self.workers, **ahead):
            shape = fresh.shape[1:]
            if shape not in buffers:
                rows = self.memory // fresh.numel() * len(fresh)
                buffers[shape] = torch.empty(rows, *shape, dtype=torch.uint8, device=DEVICE), 0
            buffer, made = buffers[shape]
            buffer[made % len(buffer) :][: len(fresh)].copy_(fresh, non_blocking=True)
            buffers[shape] = buffer, made + len(fresh)
            filled = min(made + len(fresh), len(buffer))
            yield buffer[torch.randint(filled, (self.reuse * len(fresh),), device=DEVICE)]


def train(
    learner: nn.Module,
    stream: Stream,
    schedule: Callable[[int], float],
    checkpoint: Path,
    peak_rate: float = 3e-3,
) -> None:
    """Minimise the sum of the losses, a dict by name, that `learner(batch)` returns.

    `schedule(step)` is the share of the training that is done. It resumes from the checkpoint.
    """
    torch.manual_seed(stream.seed)
    learner.to(DEVICE, memory_format=torch.channels_last).train()
    optimisers = _optimisers(learner)
    parts = {"learner": learner, "muon": optimisers[0], "adam": optimisers[1]}
    first_step, started, recent = 0, time.monotonic(), []
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        first_step = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    for step, batch in enumerate(stream.batches(first_step), first_step):
        done = schedule(step)
        if done >= 1 or step % _REPORT_EVERY == 0:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save({**state, "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
        if done >= 1:
            return
        if done >= _FROZEN_FROM and learner.training:
            learner.eval()
        with torch.autocast(DEVICE, torch.bfloat16, enabled=_HAS_BFLOAT16):
            losses = learner(batch)
        learner.zero_grad()
        terms = torch.stack(list(losses.values()))
        terms.sum().backward()
        nn.utils.clip_grad_norm_(learner.parameters(), 4.0)
        for optimiser in optimisers:
            for group in optimiser.param_groups:  # a linear warm-up, then a linear decay
                group["lr"] = peak_rate * min(done / _WARM_UP, 1 - done)
            optimiser.step()
        recent.append(terms.detach())
        if len(recent) == _REPORT_EVERY:
            means = zip(losses, torch.stack(recent).mean(dim=0).tolist(), strict=True)
            report = ", ".join(f"{name} {mean:.3f}" for name, mean in means)
            print(
                f"{done:.0%}, step {step}, {time.monotonic() - started:.0f} s: {report}", flush=True
            )
            recent = []


def _optimisers(learner: nn.Module) -> tuple[Muon, torch.optim.AdamW]:
    """Muon for the hidden convolutions, which are those without a bias, and AdamW for the rest."""
    layers = (each for each in learner.modules() if isinstance(each, nn.Conv2d))
    kernels = [each.weight for each in layers if each.bias is None and each.in_channels > 3]
    rest = [each for each in learner.parameters() if not any(each is kernel for kernel in kernels)]
    return Muon(kernels, 0.05), torch.optim.AdamW(
        rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True
    )
