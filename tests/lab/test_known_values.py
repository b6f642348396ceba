"""Figures that textbooks and other libraries give on the public sets."""

import pytest

from digitpad.datasets.open import open_dataset
from digitpad.lab.catalogue import run_experiment
from digitpad.lab.options import Options
from digitpad.recognition.settings import Settings


@pytest.fixture(scope="module")
def cifar(public_data):
    return open_dataset(public_data / "cifar10")


def on_raw_pixels(data, **settings):
    options = Options(Settings(vote="majority", **settings), features=("pixels",))
    return run_experiment("confusion", data, options).summary


@pytest.mark.parametrize(("metric", "right"), [("manhattan", 274), ("euclidean", 270)])
def test_cifar_on_colour_pixels(cifar, metric, right):
    result = on_raw_pixels(cifar, k=1, metric=metric)
    assert (result["samples"] - result["errors"], result["samples"]) == (right, 1000)


def test_cifar_on_combined_features(cifar):
    report = run_experiment("compare", cifar, Options(features=("hog", "histogram", "words")))
    assert min(record["error_rate"] for record in report.records()) < 0.5


def test_mnist_on_grey_pixels(public_data):
    result = on_raw_pixels(public_data / "mnist", k=3, metric="euclidean")
    assert result["samples"] == 10_000
    assert 0.028 <= result["error_rate"] <= 0.030
