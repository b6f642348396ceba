"""How often each kind of picture gives the clean picture's answer, and what a huge photo costs.

python benchmarks/images.py [--pictures 200] [KIND ...]
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from digitpad.prediction import Verdict
from digitpad.recognition.recognizer import Recognizer
from timing.probes.memory import peak_megabytes

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.handwriting import digit_strokes
from support.scenes import BLANK_SCENES, SCENES, clean, uneven_light

PHONE_SIZE = (16320, 12240)
FIRST_SEED = 10_000
"""The tests use low seeds."""


def agreement(kind: str, count: int, recognizer: Recognizer) -> float:
    agreed = 0
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        rng = np.random.default_rng(seed)
        strokes = digit_strokes(str(seed % 10), rng)
        seen, wanted = recognizer.predict_many([SCENES[kind](strokes, rng), clean(strokes, rng)])
        agreed += seen.digit == wanted.digit
    return agreed / count


def blank_share(kind: str, count: int, recognizer: Recognizer) -> float:
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    pictures = (SCENES[kind]([], np.random.default_rng(seed)) for seed in seeds)
    return sum(seen.verdict is Verdict.BLANK for seen in recognizer.predict_many(pictures)) / count


def save_huge_photo(path: Path) -> None:
    rng = np.random.default_rng(0)
    photo = uneven_light(digit_strokes("3", rng), rng)
    photo.resize(PHONE_SIZE, Image.Resampling.BILINEAR).save(path, quality=90)


def predict_once(path: Path) -> tuple[str | None, float, float]:
    """The answer, the seconds that it took, and the whole process's peak memory in MB."""
    start = time.perf_counter()
    digit = Recognizer(taught=False).predict(path).digit
    return digit, time.perf_counter() - start, peak_megabytes()


def in_new_process(work: Callable[[Path], Any], path: Path) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, path).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(SCENES), help=", ".join(SCENES))
    parser.add_argument("--pictures", type=int, default=200, help="of each kind")
    options = parser.parse_args()
    # First, because a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder:
        in_new_process(save_huge_photo, Path(folder, "huge.jpg"))
        digit, seconds, peak = in_new_process(predict_once, Path(folder, "huge.jpg"))
    print(f"A 200-megapixel JPEG of a 3: read as {digit} in {seconds:.1f} s and {peak:.0f} MB.\n")
    recognizer = Recognizer(taught=False)
    print("| kind | same answer as the clean picture | `blank` without writing |\n|---|---|---|")
    for kind in options.kinds:
        same = agreement(kind, options.pictures, recognizer)
        blank = ""
        if kind in BLANK_SCENES:
            blank = f"{blank_share(kind, max(1, options.pictures // 2), recognizer):.0%}"
        print(f"| {kind.replace('_', ' ')} | {same:.1%} | {blank} |", flush=True)


if __name__ == "__main__":
    main()
