from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from digitpad.features.embedding import open_embedder
from digitpad_assets import FOLDER

BITMAPS = (np.random.default_rng(0).random((40, 1, 1, 32, 32)) < 0.3).astype(np.float32)


def test_threads_that_take_turns_share_one_copy(monkeypatch):
    load, loads = cv2.dnn.readNetFromONNX, []
    monkeypatch.setattr(cv2.dnn, "readNetFromONNX", lambda data: loads.append(1) or load(data))
    network = open_embedder(FOLDER / "embedding.onnx")
    for bitmap in BITMAPS[:3]:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(network, bitmap).result()
    assert len(loads) == 1


def test_threads_that_run_at_once_get_their_own_results():
    network = open_embedder(FOLDER / "embedding.onnx")
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(network, BITMAPS))
    np.testing.assert_array_equal(together, list(map(network, BITMAPS)))
