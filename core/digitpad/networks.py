"""Runs the shipped ONNX networks, through OpenCV's `dnn` module."""

import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from digitpad.arrays import Array


class Network:
    """A `cv2.dnn.Net` keeps state between calls, so each thread loads a copy of its own."""

    def __init__(self, path: Path, outputs: Sequence[str]) -> None:
        self._path, self._outputs, self._local = path, list(outputs), threading.local()

    def __call__(self, inputs: Array) -> Sequence[Array]:
        """For float32 inputs of shape (n, channels, height, width)."""
        if not hasattr(self._local, "net"):
            # From bytes, since OpenCV cannot open every path that Python can.
            self._local.net = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))
        self._local.net.setInput(inputs)
        return [output.copy() for output in self._local.net.forward(self._outputs)]
