"""The benchmarks' inputs: the built-in exemplars, and MNIST's test part as queries."""

from functools import cache

from PIL import Image

from digitpad.bitmap.bits import pack
from digitpad.datasets.named import builtin
from digitpad.datasets.open import open_dataset
from digitpad.features.metrics import METRICS
from digitpad.recognition.settings import Settings

K = 5
QUERIES = 2000


@cache
def mnist(data):
    return open_dataset(data / "mnist")


@cache
def query_bitmaps(data):
    return pack(mnist(data).test.take(range(QUERIES)).bitmaps())


def vectors(data, metric):
    """The built-in exemplars and the queries, as the metric stores them."""
    exemplars = builtin().derived.get(metric)
    if exemplars is None:
        exemplars = METRICS[metric].vectors(builtin().packed, Settings.smoothing)
    return exemplars, METRICS[metric].vectors(query_bitmaps(data), Settings.smoothing)


def write_images(data, folder, count):
    """Save `count` test digits as PNG files, dark on light; past 10,000 they repeat."""
    images = mnist(data).test.images
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{number}.png" for number in range(count)]
    for number, path in enumerate(paths):
        if not path.exists():
            Image.fromarray(255 - images[number % len(images)]).save(path)
    return paths
