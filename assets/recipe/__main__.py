"""Rebuild the exemplars, the embedding and the calibration. Every step is seeded."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch

from digitpad.arrays import Array
from digitpad.bitmap.bits import unpack
from digitpad.datasets.named import builtin
from digitpad_assets import FOLDER
from recipe import samples
from recipe.assembly import with_outline, write_assets
from recipe.calibration import calibrate
from recipe.mnist import load_mnist
from recipe.network import describe, export, new_network
from recipe.training import train

SEED = 2027
STEPS = 20_000
TRAINED_ON = 57_000
"""The rest of MNIST's training part is kept from the network, for validation and calibration."""

STAGES = ("training", "assembly", "calibration")
ROOT = Path(__file__).parents[2]


def train_network(images: Array, digits: Array) -> torch.nn.Sequential:
    rng = np.random.default_rng([SEED, 0])
    variants = [samples.warped(images, digits, rng) for _ in range(4)]
    sources = [
        (samples.plain(images, digits), 22),
        (samples.join(variants), 38),
        (samples.strokes(200_000, rng), 48),
        (samples.printed(12_000, rng), 4),
        (samples.no_digits(70_000, rng), 16),
    ]
    return train(sources, STEPS, SEED)


def assemble(network: torch.nn.Sequential, mnist: samples.Samples) -> None:
    rng = np.random.default_rng([SEED, 1])
    strokes, printed = samples.strokes(33_000, rng), samples.printed(3_500, rng)
    weights = with_outline(export(network), samples.join([mnist[:20_000], strokes[:10_000]]).packed)
    write_assets(FOLDER, mnist, strokes, printed, weights)
    # What PyTorch makes of a few bitmaps, for the test of the shipped evaluation.
    packed = samples.join([strokes[:30], samples.no_digits(10, rng)]).packed
    recorded = ROOT / "tests" / "features" / "recorded_vectors.npz"
    np.savez_compressed(recorded, packed=packed, vectors=describe(network, unpack(packed)))


def write_calibration(images: Array, digits: Array) -> None:
    """These images are unseen, and so are the strokes. Warped ones stand in for other hands."""
    rng = np.random.default_rng([SEED, 2])
    unseen = samples.join(
        [
            *(samples.plain(images, digits), samples.warped(images, digits, rng)),
            *(samples.strokes(5_000, rng), samples.no_digits(3_000, rng)),
        ]
    )
    held_out = [f"mnist-{TRAINED_ON + row}" for row in range(len(images))]
    others = builtin().take(~np.isin(builtin().ids, held_out))
    table = calibrate(others, unseen[rng.permutation(len(unseen))])
    rows = ",\n".join(f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in table.items())
    (FOLDER / "calibration.json").write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe", description=__doc__)
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "recipe")
    parser.add_argument(
        "--start",
        choices=STAGES,
        default=STAGES[0],
        help="assembly uses the network of the last run; calibration, the assets as they are",
    )
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    images, digits = load_mnist(options.work)

    stages, checkpoint = STAGES[STAGES.index(options.start) :], options.work / "network.pt"
    if "training" in stages:
        torch.save(train_network(images[:TRAINED_ON], digits[:TRAINED_ON]).state_dict(), checkpoint)
    if "assembly" in stages:
        network = new_network()
        network.load_state_dict(torch.load(checkpoint, weights_only=True))
        assemble(network, samples.plain(images, digits))
    write_calibration(images[TRAINED_ON:], digits[TRAINED_ON:])


if __name__ == "__main__":
    main()
