"""Rebuild the finder, the embedding, the exemplars and the calibration, in stages that resume."""

import argparse
import json
import os
from functools import partial
from pathlib import Path

import numpy as np
import torch

from digitpad import Recognizer
from digitpad.calibration import coefficients
from digitpad.datasets.named import builtin
from digitpad.recognition.confidence import FEW_SHOT
from digitpad_assets import FOLDER
from recipe import calibration, finder_calibration, symbols
from recipe.assembly import write_assets
from recipe.corpus import TRAINED_ON, Corpus
from recipe.embedding_training import EmbeddingLearner, bitmaps
from recipe.finder_training import FinderLearner, pictures
from recipe.found import found_by
from recipe.networks import export
from recipe.training import Stream, train

SEED = 2027
FINDER_STEPS = 14_000
EMBEDDING_STEPS = 10_000

ROOT = Path(__file__).parents[2]
_WORKERS = (
    (os.cpu_count() or 1) // 2 if not torch.cuda.is_available() else (os.cpu_count() or 2) - 2
)


def train_finder(work: Path, length: float) -> None:
    learner, steps = FinderLearner(), FINDER_STEPS * length
    stream = Stream(partial(pictures, Corpus.load(work)), SEED, _WORKERS, reuse=2, memory=2**28)
    train(learner, stream, lambda step: step / steps, work / "finder.pt")
    export(learner.network, FOLDER / "finder.onnx")


def train_embedding(work: Path, length: float) -> None:
    corpus = Corpus.load(work)
    learner, steps = EmbeddingLearner(symbols.count(corpus)), EMBEDDING_STEPS * length
    make = partial(bitmaps, corpus, found_by(FOLDER / "finder.onnx"))
    stream = Stream(make, SEED + 1, _WORKERS, reuse=3, memory=2**28)
    train(learner, stream, lambda step: step / steps, work / "embedding.pt")
    everything = Corpus.load(work, slice(None))
    write_assets(FOLDER, learner.network, everything, np.random.default_rng([SEED, 1]))


def calibrate(work: Path, length: float) -> None:
    """On MNIST's held-out images, and on fresh strokes and pictures."""
    unseen, rng = Corpus.load(work, slice(TRAINED_ON, None)), np.random.default_rng([SEED, 2])
    held_out = [f"mnist-{TRAINED_ON + row}" for row in range(len(unseen.images))]
    others = builtin().take(~np.isin(builtin().ids, held_out))
    # Each model's evidence comes from the ones before it, so each is saved before the next.
    _save(calibration.fit_metrics(others, unseen, rng))
    _save({FEW_SHOT: calibration.fit_few_shot(unseen, rng)})
    found = finder_calibration.candidates(unseen, rng)
    _save({"finder": finder_calibration.fit_presence(found)})
    _save({"finder": finder_calibration.fit_digits(found, Recognizer(taught=False, train=others))})


def _save(fitted: dict[str, calibration.Models]) -> None:
    table = coefficients()
    for subject, models in fitted.items():
        table.setdefault(subject, {}).update(models)
    rows = ",\n".join(f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in table.items())
    (FOLDER / "calibration.json").write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")


STAGES = {"finder": train_finder, "embedding": train_embedding, "calibration": calibrate}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe", description=__doc__)
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build" / "recipe", help="for checkpoints"
    )
    parser.add_argument(
        "--start", choices=STAGES, default="finder", help="keep the assets of earlier stages"
    )
    parser.add_argument("--length", type=float, default=1.0, help="multiplies the training steps")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    names = list(STAGES)
    for name in names[names.index(options.start) :]:
        STAGES[name](options.work, options.length)


if __name__ == "__main__":
    main()
