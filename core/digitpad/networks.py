"""Runs the shipped ONNX networks, through OpenCV's `dnn` module."""

import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from digitpad.arrays import Array

# OpenCV 5 picks a matrix kernel by a net's first batch, and keeps it. The one for this many rows
# or fewer overruns the stack on a larger batch, a crash on Windows. So each size has its own net.
_THIN_ROWS = 12


class Network:
    """A `cv2.dnn.Net` keeps state between calls, so each thread loads a copy of its own."""

    def __init__(self, path: Path, outputs: Sequence[str]) -> None:
        self._path, self._outputs, self._local = path, list(outputs), threading.local()

    def __call__(self, inputs: Array) -> Sequence[Array]:
        """For float32 inputs of shape (n, channels, height, width)."""
        nets = vars(self._local)
        size = "thin" if len(inputs) <= _THIN_ROWS else "thick"
        if size not in nets:
            # From bytes, since OpenCV cannot open every path that Python can.
            nets[size] = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))
        nets[size].setInput(inputs)
        return [output.copy() for output in nets[size].forward(self._outputs)]
