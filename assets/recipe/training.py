"""Train the network to put each digit, and all that is no digit, round a direction of its own."""

import time
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from digitpad.bitmap.bits import unpack
from recipe.network import WIDTH, new_network
from recipe.samples import NO_DIGIT, Samples, join

SHARPNESS = 10.0
PULL = 0.25  # draws each digit towards its direction, so that a stranger stands out by distance


def train(sources: Sequence[tuple[Samples, int]], steps: int, seed: int) -> nn.Sequential:
    """Each batch takes the given number of samples from each source."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = new_network().to(memory_format=torch.channels_last)
    directions = torch.eye(NO_DIGIT + 1, WIDTH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, total_steps=steps, pct_start=0.1, final_div_factor=300
    )
    started, recent = time.monotonic(), 0.0
    for step in range(1, steps + 1):
        batch = join([samples[rng.integers(len(samples), size=n)] for samples, n in sources])
        images = _jiggle(torch.from_numpy(unpack(batch.packed)).float()[:, None])
        digits = torch.from_numpy(batch.digits)
        cosines = functional.normalize(network(images)) @ directions.T
        astray = 1 - cosines.gather(1, digits[:, None])
        loss = functional.cross_entropy(SHARPNESS * cosines, digits) + PULL * astray.mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        recent += loss.item() / 500
        if step % 500 == 0:
            seconds = time.monotonic() - started
            print(f"step {step} of {steps}: loss {recent:.4f}, {seconds:.0f} s", flush=True)
            recent = 0.0
    return network.eval()


def _jiggle(images: torch.Tensor) -> torch.Tensor:
    """Bend most of the bitmaps a little, so that none is seen twice."""
    count = len(images)
    affine = torch.eye(2, 3) + 0.035 * torch.randn(count, 2, 3)
    bend = functional.interpolate(0.03 * torch.randn(count, 2, 5, 5), 32, mode="bilinear")
    grid = functional.affine_grid(affine, list(images.shape), align_corners=False)
    moved = functional.grid_sample(images, grid + bend.permute(0, 2, 3, 1), align_corners=False)
    redrawn = (moved > 0.35 + 0.3 * torch.rand(count, 1, 1, 1)).float()
    chosen = torch.where(torch.rand(count, 1, 1, 1) < 0.7, redrawn, images)
    return chosen.contiguous(memory_format=torch.channels_last)
