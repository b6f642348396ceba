"""A metric, a format and an experiment each take one new file and one table row."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.datasets.named import builtin
from digitpad.datasets.open import open_dataset
from digitpad.datasets.readers import READERS
from digitpad.features.metrics import METRICS, Metric
from digitpad.lab import experiments
from digitpad.lab.catalogue import EXPERIMENTS, Experiment, run_experiment
from support import files
from support.lab import digit_set

METRIC = """
from digitpad.bitmap.bits import unpack

def describe(packed):
    return unpack(packed).reshape(-1, 8, 4, 8, 4).sum(axis=(2, 4), dtype="u1").reshape(-1, 64)
"""
FORMAT = """
import numpy as np
from digitpad.datasets.dataset import Dataset
from digitpad.datasets.sections import Section

def find(listing):
    members = [member for member in listing.members if member.plain.suffix == ".one"]
    return [Section(member.inside, lambda _, one=member: read(one)) for member in members]

def read(member):
    label, *pixels = member.read()
    return Dataset.of_pixels([member.name], [str(label)], np.reshape(pixels, (1, 28, 28)))
"""
EXPERIMENT = """
from digitpad.lab.report import Report, Table

def run(study, progress):
    return Report(f"{len(study.train) + len(study.test)} samples", study.used(), Table((), ()))
"""


@pytest.fixture
def new_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(experiments, "__path__", [*experiments.__path__, str(tmp_path)])
    yield (tmp_path / "added.py").write_text
    for name in ("added", "digitpad.lab.experiments.added"):
        sys.modules.pop(name, None)


def test_a_metric(new_file, monkeypatch):
    new_file(METRIC)
    row = Metric("Zones", "Ink in 64 zones.", "pixels", "manhattan", __import__("added").describe)
    monkeypatch.setitem(METRICS, "zones", row)
    train = replace(builtin().take(slice(2000)), name="few")
    answer = Recognizer(metric="zones", train=train).predict(files.grey("7", side=96))
    assert (answer.digit, len(answer.neighbours)) == ("7", 5)
    assert 0.5 < answer.confidence < 1


def test_a_format(new_file, monkeypatch, tmp_path):
    new_file(FORMAT)
    monkeypatch.setitem(READERS, "one sample", __import__("added").find)
    pixels = files.grey("7", side=28)
    (tmp_path / "sample.one").write_bytes(b"\7" + pixels.tobytes())
    part = open_dataset(tmp_path / "sample.one")
    assert part.labels.tolist() == ["7"]
    assert np.array_equal(part.images[0], pixels)


def test_an_experiment(new_file, monkeypatch):
    new_file(EXPERIMENT)
    monkeypatch.setitem(EXPERIMENTS, "added", Experiment("Count", "Counts.", 0, ("builtin",)))
    assert run_experiment("added", digit_set()).headline == f"{len(digit_set())} samples"
