import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np

from digitpad import Dataset
from digitpad.datasets.named import builtin
from digitpad.recognition import Settings, feature_index


def test_threads_that_ask_at_once_share_one_index(monkeypatch):
    exemplars, both = Dataset.of_bitmaps(np.eye(128, dtype=np.uint8)), threading.Barrier(2)

    def wait_for_the_other(dataset, geometry):
        with suppress(threading.BrokenBarrierError):
            both.wait(timeout=0.3)
        return dataset

    monkeypatch.setattr(feature_index, "with_cached_vectors", wait_for_the_other)
    with ThreadPoolExecutor(2) as threads:
        geometries = [Settings(metric="hamming")] * 2
        first, second = threads.map(feature_index.shared_index, [exemplars] * 2, geometries)
    assert first is second


def test_related_metrics_share_the_built_in_vectors_while_either_is_in_use():
    first, second = (
        feature_index.shared_index(builtin(), Settings(metric=name).geometry)
        for name in ("manhattan", "chebyshev")
    )
    assert first.vectors is second.vectors
